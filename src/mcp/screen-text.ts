import { bottom, centre, formatPoint, overlaps, readingOrder, sameRow, union, type Region } from '../core/geometry.ts';
import type { Frame } from '../image/frame.ts';
import { writeTarget } from '../language/target.ts';
import type { View } from '../reader/reader.ts';
import { changesBetween } from '../scene/changes/effect.ts';
import { addressBarOf } from '../scene/page/loading.ts';
import { textsOn } from '../scene/targets/describe.ts';
import { inventoryOf, type Item } from '../scene/targets/inventory.ts';
import { fromApp } from './reply.ts';

const PAGE_TOKENS = 1300; // By the estimate below, which leaves room for the lines around the list.
const MAX_VALUE_CHARACTERS = 80; // Of what a field holds.
const MAX_CHANGED_LINES = 20; // Of each kind, after one step.
const ROW_HEIGHTS = 4; // Of an item. What is higher stands beside several rows.
// Tokenizers differ, so this errs high: a few letters, three digits or a short run of signs count as one.
const TOKEN = /[A-Z]?[a-z]{1,6}|[A-Z]{1,3}|\d{1,3}|[!-/:-@[-`{-~]{2,3}|[^ ]/g;

type IsPrivate = (text: string) => boolean;

const tokensIn = (text: string): number => text.match(TOKEN)?.length ?? 0;

function describeItem({ role, text, state, enabled, selected, value = '', box, target }: Item): string {
  const written = JSON.stringify(writeTarget(target));
  const content = JSON.stringify(
    value.length > MAX_VALUE_CHARACTERS ? `${value.slice(0, MAX_VALUE_CHARACTERS)}…` : value,
  );
  if (role === 'icon') return `${written} at ${formatPoint(centre(box))}`;
  if (role === 'text' || role === 'dialog')
    return [role === 'dialog' && role, written, target.text !== text && `= ${JSON.stringify(text)}`]
      .filter(Boolean)
      .join(' ');

  const shownState = state !== 'enabled' && state !== 'disabled' && state;
  return [role, written, value && `= ${content}`, shownState, enabled === false && 'disabled', selected && 'selected']
    .filter(Boolean)
    .join(' ');
}

/** Leaves out a browser's own icons, and a label that its control gives. */
function withoutNoise(items: readonly Item[], address: Region | undefined): Item[] {
  const isOfBrowser = ({ role, box }: Item): boolean => role === 'icon' && !!address && box.y < bottom(address);
  const kept = items.filter((item) => !isOfBrowser(item));
  const isLabel = ({ role, text, box }: Item): boolean =>
    role === 'text' &&
    kept.some((other) => other.target.label === text.replace(/[\s:*]+$/, '') && sameRow(other.box, box));
  return kept.filter((item) => !isLabel(item));
}

/** A line for each row of the screen. The icons come last, since they have no names and are the first to be left for another page. */
function linesOf(items: readonly Item[]): string[] {
  const rows: Item[][] = [];
  for (const item of items.filter(({ role }) => role !== 'icon')) {
    const [first] = rows.at(-1) ?? [];
    if (first && sameRow(first.box, item.box) && first.box.height < ROW_HEIGHTS * item.box.height)
      rows.at(-1)!.push(item);
    else rows.push([item]);
  }
  return [
    ...rows.map((row) => row.map(describeItem).join(' | ')),
    ...items.filter(({ role }) => role === 'icon').map(describeItem),
  ];
}

function pagesOf(lines: readonly string[]): string[][] {
  const pages: string[][] = [];
  let tokens = Infinity;
  for (const line of lines) {
    const own = tokensIn(`${line}\n`);
    if (tokens + own > PAGE_TOKENS) {
      pages.push([]);
      tokens = 0;
    }
    pages.at(-1)!.push(line);
    tokens += own;
  }
  return pages;
}

/** One page of what `inspect` lists, counted from 1. */
export async function describeScreen(view: View, isPrivate: IsPrivate, page = 1): Promise<string[]> {
  const pages = pagesOf(linesOf(withoutNoise(await inventoryOf(view, isPrivate), await addressBarOf(view))));
  const { width, height } = view.frame;
  const rest = pages.slice(page).flat();
  const what = rest.every((line) => line.startsWith('{"role":"icon"')) ? 'icons' : 'lines';
  if (pages.length === 0)
    return [
      `The screen, ${width}x${height}, shows no text or control. To start an app, run a step with "open" or "launch".`,
    ];
  if (page > pages.length) return [`The list of this screen ends with page ${pages.length}.`];
  return [
    `Screen ${width}x${height}, row by row. Each JSON value is a target, and what follows "=" is its content.`,
    fromApp(pages[page - 1]!),
    ...(rest.length > 0 ? [`${rest.length} more ${what}: call "screen" with page ${page + 1}.`] : []),
  ];
}

/** The texts that came and went. One that has only moved is neither. */
export async function describeChange(before: Frame, after: View, isPrivate: IsPrivate): Promise<string> {
  const changes = changesBetween(before, after.frame);
  if (changes.length === 0) return 'The screen did not change.';
  const textsIn = async (frame: Frame): Promise<string[]> =>
    (await textsOn({ ...after, frame, bounds: changes.reduce(union) }, isPrivate))
      .filter(({ box }) => changes.some((change) => overlaps(change, box)))
      .sort((a, b) => readingOrder(a.box, b.box))
      .map(({ text }) => text);
  const old = await textsIn(before);
  const now = await textsIn(after.frame);
  const list = (name: string, texts: string[], others: string[]): string[] => {
    const own = [...new Set(texts)].filter((text) => !others.includes(text));
    const more = own.length > MAX_CHANGED_LINES ? ` and ${own.length - MAX_CHANGED_LINES} more` : '';
    return own.length > 0 ? [`${name}: ${JSON.stringify(own.slice(0, MAX_CHANGED_LINES))}${more}`] : [];
  };
  const lines = [...list('Appeared', now, old), ...list('Gone', old, now)];
  return lines.length > 0 ? fromApp(lines) : 'The screen changed, but no text came or went.';
}
