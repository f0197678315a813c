import { DeskhandError } from '../core/errors.ts';
import {
  area,
  centre,
  contains,
  grow,
  intersection,
  overlaps,
  union,
  type Point,
  type Region,
} from '../core/geometry.ts';
import type { FormAction } from '../language/step.ts';
import type { Piece } from '../language/variables.ts';
import { changesBetween, hadEffect } from '../verify/effect.ts';
import { sightingsOf } from '../verify/text-checks.ts';
import type { Frame } from '../vision/frame.ts';
import { inkOf } from '../vision/ink.ts';
import { inputsOn } from '../vision/targets/fields.ts';
import { describeAmbiguity } from '../vision/targets/locate.ts';
import type { View } from '../vision/targets/narrow.ts';
import { bestOf } from '../vision/text/choose.ts';
import type { ReadLine, TextMatch } from '../vision/text/reader.ts';
import type { Requirement } from './checks/requirement.ts';
import type { StepContext } from './context.ts';
import { refuse, type Intent } from './gate/gate.ts';
import { deliver, inFront } from './input-actions.ts';
import { closestTo, findTarget, hasMovedAt, type Aim } from './targets.ts';
import { miss, waitFor } from './wait.ts';

/** A list that has opened without the option may have to be scrolled to it. */
const LIST_MS = 1500;
const VALUE_CONTRAST = 160;

export async function performOnForm(
  context: StepContext,
  action: FormAction,
  requirement?: Requirement,
): Promise<void> {
  while (await context.clearWay?.());
  const { attempt, scope } = context;
  if (action.kind === 'menu') return walkMenu(context, action.items.map(scope.fill), requirement);
  const { point, sight, box } = await findTarget(context, action.target);
  const field = action.target.label === undefined || !box ? fieldAround(sight.frame, point) : box;
  await requirement?.confirm();
  await deliver(context, { kind: 'click', at: point }, sight);
  if (action.kind === 'fill') await replaceContent(context, field, scope.pieces(action.text));
  else await pick(context, field, scope.fill(action.option), sight.frame);
  // To the checks that follow, all of it is one action.
  if (attempt.moment && !context.aside) Object.assign(attempt.moment, { before: sight.frame, justBefore: sight.frame });
}

function fieldAround(frame: Frame, point: Point): Region {
  const [box] = inputsOn(frame, 12)
    .filter((each) => contains(each, point))
    .sort((a, b) => area(a) - area(b));
  return box ?? { x: 0, y: point.y - 16, width: frame.width, height: 32 };
}

async function send(context: StepContext, intent: Intent): Promise<void> {
  await deliver(context, intent, await inFront(context));
}

async function replaceContent(context: StepContext, field: Region, pieces: Piece[]): Promise<void> {
  const text = pieces.map((piece) => (piece.kind === 'secret' ? '' : piece.text)).join('');
  const isSecret = pieces.some(({ kind }) => kind === 'secret');
  await send(context, { kind: 'press', chord: { modifiers: ['mod'], key: 'a' } });
  await send(context, { kind: 'press', chord: { modifiers: [], key: 'backspace' } });
  const empty = await inFront(context);
  if (isSecret || text) await deliver(context, { kind: 'type', pieces, enter: 'enter' }, empty);
  await readBack(context, field, isSecret ? 'the secret' : JSON.stringify(text), async (view) => {
    if (isSecret) return changesBetween(empty.frame, view.frame).some((region) => overlaps(region, field));
    // A placeholder is paler than a value.
    return text.trim()
      ? showsAlone(view, text)
      : (await linesOf(view)).every(({ box }) => inkOf(view.frame, box).contrast < VALUE_CONTRAST);
  });
}

async function pick(context: StepContext, field: Region, option: string, closed: Frame): Promise<void> {
  const inList = (view: View): Promise<TextMatch[]> => newItems(view, option, closed, field);
  let item = await awaitItem(context, inList, Math.min(LIST_MS, context.timeoutMs));
  if (!item) {
    if (!hadEffect(closed, context.desktop.screen.last, context.attempt.touched)) await noItem(context, option);
    await send(context, { kind: 'type', pieces: [{ kind: 'value', text: option }], enter: 'enter' });
    item = (await awaitItem(context, inList, context.timeoutMs)) ?? (await noItem(context, option));
  }
  await clickItem(context, item);
  await readBack(
    context,
    field,
    JSON.stringify(option),
    async (view) => (await sightingsOf(view, { text: option }, {})).length > 0 || showsAlone(view, option),
  );
}

async function walkMenu(context: StepContext, items: string[], requirement?: Requirement): Promise<void> {
  const { moment } = context.attempt;
  let closed = moment?.action === 'rightClick' ? moment.before : undefined;
  // Only the last click does anything that cannot be undone, but an open menu may cover what is required.
  await requirement?.confirm();
  for (const text of items) {
    const before = closed;
    const find = async (view: View): Promise<TextMatch[]> =>
      // A menu bar is above whatever else has the same word.
      before ? newItems(view, text, before) : bestOf(await matchesOf(view, text), 'any strength').slice(0, 1);
    const item = (await awaitItem(context, find, context.timeoutMs)) ?? (await noItem(context, text));
    await clickItem(context, item);
    closed = item.sight.frame;
  }
}

const matchesOf = ({ reader, frame, bounds, progress }: View, text: string): Promise<TextMatch[]> =>
  reader.find(frame, text, { strictness: 'label', within: bounds }, progress);

/** Those in what has opened since `closed`. "Save" must not settle for "Save As", so each is a whole label. */
async function newItems(view: View, text: string, closed: Frame, except?: Region): Promise<TextMatch[]> {
  const opened = changesBetween(closed, view.frame);
  if (opened.length === 0) return [];
  const matches = await matchesOf({ ...view, bounds: intersection(view.bounds, grow(opened.reduce(union), 4)) }, text);
  const items: TextMatch[] = [];
  for (const match of matches.filter(({ box, whole }) => whole && !(except && contains(except, centre(box)))))
    if ((await matchesOf({ ...view, frame: closed, bounds: grow(match.box, 2) }, text)).length === 0) items.push(match);
  return bestOf(items);
}

async function awaitItem(
  context: StepContext,
  find: (view: View) => Promise<TextMatch[]>,
  ms: number,
): Promise<Aim | undefined> {
  const answer = await waitFor<{ kind: 'hit'; point: Point }>({ ...context, clearWay: undefined }, ms, async (look) => {
    const points = (await find(look)).map(({ box }) => centre(box));
    if (points.length > 1)
      throw new DeskhandError('TARGET_AMBIGUOUS', `${describeAmbiguity(points)} For that, use "click".`);
    const [point] = points;
    if (!point) return miss();
    return (
      (hasMovedAt(look, context.desktop.screen.last, point) ? look.unlessStill(0) : undefined) ?? { kind: 'hit', point }
    );
  });
  if (answer.sight.obstacle) refuse('window', answer.sight.obstacle);
  return answer.kind === 'hit' ? answer : undefined;
}

function clickItem(context: StepContext, { point, sight }: Aim): Promise<void> {
  context.record.targets.push({ by: 'reader', point });
  return deliver(context, { kind: 'click', at: point }, sight);
}

/** No TargetNotFound: input may have gone out already, so the step must not be tried again. */
async function noItem(context: StepContext, text: string): Promise<never> {
  const hint = await closestTo(context, await inFront(context), text);
  throw new DeskhandError('TARGET_NOT_FOUND', `No menu or list shows the item ${JSON.stringify(text)}. ${hint}`.trim());
}

async function readBack(
  context: StepContext,
  field: Region,
  wanted: string,
  holds: (view: View) => Promise<boolean>,
): Promise<void> {
  const answer = await waitFor(context, context.timeoutMs, async (look) =>
    (await holds({ ...look, bounds: field })) ? { kind: 'hit' as const } : miss(),
  );
  if (answer.sight.obstacle) refuse('window', answer.sight.obstacle);
  if (answer.kind === 'hit') return;
  const read = (await linesOf({ ...answer.sight, bounds: field })).map(({ text }) => text).join(' ');
  const shown =
    read && !context.secrets.resemble(read) ? `It reads ${JSON.stringify(read)}.` : 'Nothing in it can be read.';
  throw new DeskhandError(
    'CHECK_FAILED',
    `The field does not show ${wanted}. ${shown}\nFor a field that hides or reformats its content, use "click" and "type".`,
  );
}

async function linesOf({ reader, frame, bounds, progress }: View): Promise<ReadLine[]> {
  return (await reader.read(frame, bounds, progress)).filter(({ box }) => contains(bounds, centre(box)));
}

/** With nothing left of the old content. Of a text that is too long for its field, all that shows must be part of it. */
async function showsAlone(view: View, text: string): Promise<boolean> {
  if ((await sightingsOf(view, { text, exact: true }, {})).length > 0) return true;
  const line = (await linesOf(view)).find(({ box }) => box.width > 0.75 * view.bounds.width);
  const bare = (words: string): string => words.replace(/\s/g, '').replace(/[I|]/g, 'l');
  const read = bare(line?.text ?? '');
  // A letter at either edge may be cut in two.
  return read.length > 8 && read.length < bare(text).length && bare(text).includes(read.slice(2, -2));
}
