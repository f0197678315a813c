import { DeskhandError } from '../../core/errors.ts';
import { centre, contains, grow, intersection, union, type Point, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import type { ActionOf } from '../../language/actions.ts';
import { bestOf } from '../../reader/choose.ts';
import { layoutOf } from '../../reader/layout.ts';
import { digestOf } from '../../reader/line-ink.ts';
import type { TextMatch, View } from '../../reader/reader.ts';
import { changesBetween } from '../../scene/changes/effect.ts';
import { sceneOf } from '../../scene/scene.ts';
import { describeAmbiguity } from '../../scene/targets/location.ts';
import type { Context, StepHooks } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import { requireWindow } from '../gate/gate.ts';
import { hasMoved } from '../screen/moved.ts';
import {
  fails,
  HOLDS,
  inFront,
  waitFor,
  withoutDismissing,
  type Finding,
  type Holds,
  type Poll,
} from '../screen/wait.ts';
import { boundsOfSearch, scrollThrough } from '../step/auto-scroll.ts';
import { closestTo } from '../step/not-found.ts';

const OPEN_MS = 1500; // A menu that does not show its item by then has to be searched.

export type FindItems = (view: View) => Promise<TextMatch[]>;

export async function menu(context: Context, { items }: ActionOf<'menu'>, { confirm }: StepHooks): Promise<void> {
  const { proof, frames } = context.attempt;
  let closed = proof.action?.kind === 'rightClick' ? frames.before?.action : undefined;
  // Only the last click does anything that cannot be undone, but an open menu may cover what is required.
  await confirm?.();
  for (const text of items.map(context.scope.variables.fill)) {
    // A menu bar is above whatever else has the same word.
    const find: FindItems = async (view) =>
      closed ? newItems(view, text, closed) : bestOf(await matchesOf(view, text), 'any strength').slice(0, 1);
    const opener: Point | undefined = closed && frames.points.at(-1);
    closed =
      (opener && ((await clickItem(context, find, OPEN_MS)) ?? (await scrollMenu(context, find, opener)))) ??
      (await clickItem(context, find));
    if (!closed) throw await noItem(context, text);
  }
}

/** A long menu, and a sidebar whose group has opened, go on below their fold. */
async function scrollMenu(context: Context, find: FindItems, opener: Point): Promise<undefined> {
  const pointOn = ({ frame }: View): Point => {
    const menu = sceneOf(frame)
      .layers()
      .find(({ kind }) => kind === 'menu');
    return menu ? centre(menu.box) : opener;
  };
  const shows = async (view: View): Promise<boolean> => (await find(view)).length > 0;
  if (context.scope.autoScroll) await scrollThrough(context, { shows, pointOn, ...boundsOfSearch(context) });
  return undefined;
}

const matchesOf = async ({ reader, frame, bounds, progress }: View, text: string): Promise<TextMatch[]> =>
  (await reader.find(frame, text, { strictness: 'label', within: bounds }, progress)).matches;

const isInMenu = (frame: Frame, text: Region): boolean =>
  sceneOf(frame)
    .layers()
    .some(({ kind, box }) => kind === 'menu' && contains(box, centre(text)));

/** Those in what has opened since `closed`. "Save" must not settle for "Save As", so each is a whole label. */
export async function newItems(
  view: View,
  text: string,
  closed: Frame,
  except: readonly Region[] = [],
): Promise<TextMatch[]> {
  const opened = changesBetween(closed, view.frame);
  if (opened.length === 0) return [];
  const matches = await matchesOf({ ...view, bounds: intersection(view.bounds, grow(opened.reduce(union), 4)) }, text);
  const items: TextMatch[] = [];
  for (const match of matches.filter(({ box, whole }) => whole && !except.some((each) => contains(each, centre(box)))))
    if (
      (await matchesOf({ ...view, frame: closed, bounds: grow(match.box, 2) }, text)).length === 0 ||
      // A list can open over another text of the same name.
      (isInMenu(view.frame, match.box) && !isInMenu(closed, match.box))
    )
      items.push(match);
  // As the list opened, the page may have scrolled a text of the same name to another place.
  const hasMovedHere = ({ lines: [line] }: TextMatch): boolean =>
    layoutOf(closed).lines.some((old) => old.x === line!.x && digestOf(closed, old) === digestOf(view.frame, line!));
  const fresh = items.length > 1 ? items.filter((item) => !hasMovedHere(item)) : [];
  return bestOf(fresh.length > 0 ? fresh : items);
}

/** Returns the frame on which it clicked, or nothing if the item did not come. */
export async function clickItem(context: Context, find: FindItems, timeoutMs?: number): Promise<Frame | undefined> {
  const judge = async (poll: Poll): Promise<Finding<Holds & { at: Point }>> => {
    const points = (await find(poll)).map(({ box }) => centre(box));
    if (points.length > 1) {
      context.scope.record.rivals = points;
      throw new DeskhandError('TARGET_AMBIGUOUS', `${describeAmbiguity(points)} For that, use "click".`);
    }
    if (!points[0]) return fails();
    const moved = hasMoved(poll, context.services.desktop.screen.last, points[0]);
    return (moved ? poll.remainingStillness(0) : undefined) ?? { ...HOLDS, at: points[0] };
  };
  const item = await waitFor(withoutDismissing(context), judge, { timeoutMs });
  requireWindow(item.seen);
  if (item.kind !== 'holds') return undefined;
  context.attempt.trace.aimedAt(context.scope.record, { by: 'reader', point: item.at }, item.seen.frame);
  await deliver(context, { kind: 'click', at: item.at }, item.seen);
  return item.seen.frame;
}

/** It is no TargetNotFound, because input may have gone out already and the step must not be tried again. */
export async function noItem(context: Context, text: string): Promise<DeskhandError> {
  const hint = await closestTo(context, await inFront(context), text);
  return new DeskhandError(
    'TARGET_NOT_FOUND',
    `No menu or list shows the item ${JSON.stringify(text)}. ${hint}`.trim(),
  );
}
