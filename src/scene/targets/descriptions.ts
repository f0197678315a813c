import {
  around,
  centre,
  contains,
  encloses,
  gap,
  grow,
  overlaps,
  overlapX,
  sameRow,
  union,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import type { ControlRole, Target } from '../../language/target.ts';
import { lineText } from '../../reader/placed-words.ts';
import type { ReadLine, View } from '../../reader/reader.ts';
import { isInput } from '../controls/control.ts';
import { sceneOf } from '../scene.ts';
import { sheetOf } from '../controls/sheet.ts';
import { nameOfIcon } from './by-icon.ts';
import { isLink } from './by-text.ts';
import { namesOf, placings, textsOn } from './describe.ts';
import { headingOver } from './heading.ts';
import type { Hit } from './hit.ts';
import { rankInRow, rowOf } from './relations.ts';

const TRIED = { labels: 2, landmarks: 3, nth: 12 }; // Each try is a search.
const MOST_WORDS = { label: 6, text: 4 }; // A longer line is help, or a sentence of which only a part was meant.
const NEXT_ROW_HEIGHTS = 4; // Of a cell's text, to the one above or below it.
const KEY_SHARE = 0.5; // Of a cell. With less of it a variable's value, the cell only mentions that.

/** What is known of a click, besides its frame. */
export interface Clues {
  /** How much of a text is the value of a variable that the goal names. */
  shareOfValues: (text: string) => number;
  /** Whether the goal has this word itself. */
  isInGoal?: (word: string) => boolean;
  /** Texts that must not be written down. */
  isPrivate: (text: string) => boolean;
  /** Whether keys followed. Undefined if that is not known. */
  isTypedInto?: boolean;
  /** The click has shown that it is no checkbox or radio button, however much it looks like one. */
  isNoToggle?: boolean;
  /** Those that the step's action can work on. */
  roles?: readonly ControlRole[];
  /** The same page before it was scrolled, oldest first. */
  unscrolled?: readonly View[];
}

/** A target, and the box that it must find. */
export interface Description {
  target: Target;
  box: Region;
}

/** Ways to name what was hit, as a person would, the best first. None has been tried. */
export async function* descriptionsOf(
  view: View,
  hit: Hit,
  point: Point,
  texts: readonly ReadLine[],
  clues: Clues,
): AsyncGenerator<Description, void> {
  const { box } = hit;
  const isSteady = ({ text, box: own }: ReadLine): boolean =>
    clues.shareOfValues(text) === 0 && !isContent(view.frame, own, box);
  const steady = texts.filter(isSteady);
  if (hit.kind === 'blank') return yield* byOffset(point, steady, sceneOf(view.frame).unit);
  const ways = waysOf(view, hit, point, texts, clues);
  const isLabelled = hit.kind === 'control' && isInput(hit.control) && ways[0]?.target.label !== undefined;
  const isKey = (line: ReadLine): boolean => clues.shareOfValues(line.text) >= KEY_SHARE;
  const isOwnKey = hit.kind === 'text' && ways.some(({ target }) => clues.shareOfValues(target.text!) > 0);
  const row = rowOf(view.frame, box);
  const keys = texts
    .filter(
      (line) =>
        isKey(line) && row.includes(line.box) && !overlaps(line.box, box) && !isContent(view.frame, line.box, box),
    )
    .sort((a, b) => clues.shareOfValues(b.text) - clues.shareOfValues(a.text));
  // Even a control that is alone today belongs to its row: tomorrow the only row may be someone else's.
  if (keys[0] && !isLabelled && !isOwnKey) {
    const key = { row: keys[0].text, ...(await keyColumnOf(view, keys[0].box, texts, clues)), exact: true };
    // A checkbox beside its only text has that as its label.
    const inRow =
      key.keyColumn || hit.kind !== 'control' ? ways.filter(({ target }) => target.label === undefined) : ways;
    const column = await headingOf(view, box, texts, clues);
    for (const { target, box: own } of inRow)
      for (const more of target.label ? [] : [{}, ...(column ? [{ column }] : []), ...counting()])
        yield { target: { ...target, ...key, ...more }, box: own };
    for (const way of inRow.filter(({ target }) => target.label))
      yield { ...way, target: { ...way.target, exact: true } };
    return;
  }
  for (const way of ways) {
    const { target } = way;
    const isValue = clues.shareOfValues(target.text ?? target.label ?? '') > 0;
    const isWhole = isValue && (hit.kind !== 'text' || target.text === hit.line.text);
    const { keyColumn } =
      isWhole && hit.kind === 'text' ? await keyColumnOf(view, box, texts, clues) : { keyColumn: undefined };
    const own = {
      ...target,
      ...(keyColumn && (/^\d+$/.test(keyColumn) ? { keyColumn } : { column: keyColumn })),
      ...(isWhole && { exact: true }),
    };
    if (hit.kind === 'icon' || hit.kind === 'cell' || hit.kind === 'text' || !target.role)
      yield { ...way, target: own };
    const beside = texts.filter((line) => !overlaps(line.box, box)).sort((a, b) => gap(a.box, box) - gap(b.box, box));
    for (const { text } of isValue ? [] : beside.slice(0, TRIED.landmarks).filter(isKey))
      yield { ...way, target: { ...own, near: text, exact: true } };
    for (const place of placings(
      view.frame,
      { box, control: hit.kind === 'control' ? hit.control : undefined },
      steady,
      own,
    ))
      // Another value is at another place among its twins.
      if (
        Object.keys(place).length > 0 &&
        !(place.nth && (isValue || place.nth > TRIED.nth)) &&
        !(isValue && (place.row ?? place.near ?? place.leftOf ?? place.rightOf))
      )
        yield { ...way, target: { ...own, ...place } };
  }
}

function waysOf(
  view: View,
  hit: Exclude<Hit, { kind: 'blank' }>,
  point: Point,
  texts: readonly ReadLine[],
  clues: Clues,
): Description[] {
  const { box } = hit;
  if (hit.kind === 'cell') return [{ target: { row: hit.row, column: hit.column }, box }];
  if (hit.kind === 'icon') {
    const icon = nameOfIcon(sceneOf(view.frame), box);
    return [...(icon ? [{ icon }] : []), { role: 'icon' as const }].map((target) => ({ target, box }));
  }
  if (hit.kind === 'text') return partsOf(view.frame, hit.line, point, clues);
  const isHelp = (label: string): boolean => isInput(hit.control) && label.split(' ').length > MOST_WORDS.label;
  const labels = namesOf(view, hit, texts)
    .filter((label) => !isHelp(label))
    .slice(0, TRIED.labels);
  return [...labels.map((label) => ({ label })), { role: hit.control.role }].map((target) => ({ target, box }));
}

/** In a long line, such as a sentence with a link in it, the text is found again but the point would be lost. */
function partsOf(frame: Frame, { text, box, words }: ReadLine, point: Point, clues: Clues): Description[] {
  const spanOf = (from: number, to: number): Description => ({
    target: { text: lineText(words.slice(from, to)) },
    box: words
      .slice(from, to)
      .map((word) => word.box)
      .reduce(union),
  });
  const whole = { target: { text }, box };
  if (clues.shareOfValues(text) === 1) return [whole];
  // A count or a serial number after a name changes, unless it is what the goal asks for.
  const number = words.length > 1 ? /^[#(]?(\d+)\)?$/.exec(words.at(-1)!.text)?.[1] : undefined;
  const name =
    number && clues.shareOfValues(text) === 0 && !clues.isInGoal?.(number) ? [spanOf(0, words.length - 1)] : [];
  if (!contains(grow(box, 0, box.height), point)) return [...name, whole];

  const at = words.indexOf(words.toSorted((a, b) => gap(a.box, around(point)) - gap(b.box, around(point)))[0]!);
  const spans = words.flatMap((_, from) =>
    words.flatMap((__, last) => (from <= at && at <= last ? spanOf(from, last + 1) : [])),
  );
  const bare = (span: Description): Description => ({
    ...span,
    target: { text: span.target.text!.replace(/^[^\p{L}\p{N}]+|[.,;:!?"]+$/gu, '') },
  });
  const value = [...spans, ...spans.map(bare)].find(({ target }) => clues.shareOfValues(target.text!) === 1);
  const links = spans.filter((span) => words.every((word) => !encloses(span.box, word.box) || isLink(frame, word.box)));
  const link = links.toSorted((a, b) => b.box.width - a.box.width)[0];
  const part = link && link.target.text !== text ? (value ?? link) : undefined;
  if (part) return [{ ...part, target: { ...part.target, role: 'link' } }, part];
  const isSentence = words.length > MOST_WORDS.text;
  if (value) return isSentence ? [value] : [whole, value];
  return [...name, ...(isSentence ? [spanOf(Math.max(0, at - 1), at + 2), spanOf(at, at + 1)] : []), whole];
}

/** What is in a field was typed there, and is no name for what stands beside it. */
function isContent(frame: Frame, text: Region, target: Region): boolean {
  const holder = sceneOf(frame).controlAt(centre(text));
  return !!holder && isInput(holder) && !holder.isDoubtful && (holder.box === target || !encloses(holder.box, target));
}

async function headingOf(
  view: View,
  cell: Region,
  texts: readonly ReadLine[],
  clues: Clues,
): Promise<string | undefined> {
  const [letter] =
    [...((await sheetOf(view))?.columns ?? [])].find(([, box]) => overlapX(box, cell) > cell.width / 2) ?? [];
  const own = letter ?? headingOver(view.frame, cell, texts)?.text;
  const [start] = clues.unscrolled ?? [];
  if (own !== undefined || !start) return own && clues.shareOfValues(own) === 0 ? own : undefined;
  const before = await textsOn(start, clues.isPrivate);
  const lowest = before.filter(({ box }) => Math.abs(box.x - cell.x) <= 2).at(-1);
  return lowest && headingOver(start.frame, lowest.box, before)?.text;
}

/** A row with one text needs none. */
async function keyColumnOf(
  view: View,
  cell: Region,
  texts: readonly ReadLine[],
  clues: Clues,
): Promise<{ keyColumn?: string }> {
  const keyColumn = await headingOf(view, cell, texts, clues);
  if (keyColumn) return { keyColumn };
  const isUnder = (own: Region, line: ReadLine): boolean =>
    Math.abs(line.box.x - own.x) <= 2 && !sameRow(line.box, own) && gap(line.box, own) < NEXT_ROW_HEIGHTS * own.height;
  const columns = rowOf(view.frame, cell).filter((own) => texts.some((line) => isUnder(own, line)));
  return columns.length > 1 && columns.includes(cell) ? { keyColumn: `${rankInRow(view.frame, cell)}` } : {};
}

function* counting(): Generator<Target> {
  for (let nth = 1; nth <= TRIED.nth; nth++) yield { nth };
}

/** For a blank place, such as an empty editor. The offset is written down, so that a reader sees what is clicked. */
function* byOffset(point: Point, texts: readonly ReadLine[], textHeight: number): Generator<Description, void> {
  const names = texts.filter(({ text }) => /^\p{L}[\p{L} ]{2,}$/u.test(text));
  for (const { text, box } of names
    .sort((a, b) => gap(a.box, around(point)) - gap(b.box, around(point)))
    .slice(0, TRIED.landmarks))
    yield {
      target: { text, offset: { x: point.x - centre(box).x, y: point.y - centre(box).y }, textHeight },
      box: around(point, box.height),
    };
}
