import { DeskhandError } from '../../core/errors.ts';
import {
  bottom,
  centre,
  contains,
  encloses,
  formatPoint,
  gap,
  sameRow,
  grow,
  overlaps,
  overlapX,
  union,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import type { ActionOf } from '../../language/actions.ts';
import { layoutOf } from '../../reader/layout.ts';
import { digestOf } from '../../reader/line-ink.ts';
import { linesIn, type View } from '../../reader/reader.ts';
import { changesBetween, effectOf, shareOf } from '../../scene/changes/effect.ts';
import { chipOf, showsChoice } from '../../scene/controls/chips.ts';
import { blankPointIn } from '../../scene/controls/likely-field.ts';
import { arrowBeside } from '../../scene/controls/list-arrow.ts';
import { LISTS, ONE_LINE_UNITS } from '../../scene/controls/control.ts';
import { sceneOf } from '../../scene/scene.ts';
import { textIn } from '../../scene/controls/values.ts';
import { showsOption, stretchShown } from '../../scene/text/read-back.ts';
import { findLookalikes } from '../../scene/text/search.ts';
import type { Context, StepHooks } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import type { Observation } from '../screen/observation.ts';

import { fails, HOLDS, inFront, waitFor, withoutDismissing, type Finding } from '../screen/wait.ts';
import { restsOn } from '../step/aim.ts';
import { boundsOfSearch, scrollThrough } from '../step/auto-scroll.ts';
import { watchChoice } from '../watch/choice.ts';
import { asOneAction, findField, objectionToValue, readBack, whereMoved, type Field } from './field.ts';
import { press } from './keys.ts';
import { clickItem, newItems, noItem, type FindItems } from './lists.ts';

const LIST_MS = 800; // An open list that does not show the option by then has to be searched.
const SEARCH_MS = 2500; // For a list that asks its server.

const CARET_RISE_PX = 4; // By which a caret makes its line taller.
const LIST_SHARE = 0.02; // Of the screen. A change this large may be a list that opens away from its control.
const MIN_LIST_UNITS = 1.5; // Of text height. A smaller change beside the control is its focus ring.

export async function selectOption(context: Context, action: ActionOf<'select'>, hooks: StepHooks): Promise<void> {
  const option = context.scope.variables.fill(action.option);
  let field = await findField(context, action.target, LISTS);
  const { frame } = field.seen;
  const contentOf = async (view: View): Promise<string> =>
    (await textIn(view, view.bounds, field.control)).lines.map(({ text }) => text).join(' ');
  const inField = (): View => ({ ...field.seen, bounds: field.area });
  const { lines } = await textIn(inField(), field.area, field.control);
  if (lines.length > 0 && (await showsChoice(inField(), option))) {
    const isOneRow = lines.every(({ box }) => sameRow(box, lines[0]!.box));
    if (isOneRow || (await chipOf(inField(), option))?.cross)
      return void context.scope.record.notes.push('It was selected already.');
    const problem = `The list at ${formatPoint(field.point)} shows several lines, so there is no telling which is its choice.`;
    throw new DeskhandError('CHECK_FAILED', `${problem} Use "click".`);
  }
  await hooks.confirm?.();
  // In "Paris, France" a click chooses Paris. In "Paris, Rome" it takes Paris away, and a second one adds it again.
  const isListed = !!(await chipOf(inField(), option))?.isListed;
  if (isListed) {
    await closeIfOpen(context, field, await pickFromList(context, field, option));
    field = await findField(context, action.target, LISTS);
  }
  const old = await contentOf(inField());
  const list =
    isListed && (await showsChoice(inField(), option)) ? undefined : await pickFromList(context, field, option);
  const isAdded = async (view: View): Promise<boolean> => {
    const now = await contentOf(view);
    return (
      !!old && now !== old && old.split(/[,;] */).every((each) => now.includes(each)) && !!(await chipOf(view, option))
    );
  };
  // A list that is too narrow for the option shows its start.
  const shows = async (view: View): Promise<boolean> =>
    (await showsChoice(view, option)) || (await isAdded(view)) || !!(await stretchShown(view, option, 0));
  const wanted = JSON.stringify(option);
  await readBack(context, field, { wanted }, shows);
  await closeIfOpen(context, field, list);
  await watchChoice(context, (stillMs) => objectionToValue(context, field, { wanted, stillMs }, shows));
  context.attempt.frames.noteChoice(option);
  asOneAction(context, frame);
}

/** A list that takes several stays open after a choice, and would swallow the next click. */
export async function closeIfOpen(context: Context, field: Field, open: Frame | undefined): Promise<void> {
  if (!open) return;
  const quiet = withoutDismissing(context);
  const closed = field.seen.frame;
  const isOpen = ({ frame }: Observation): boolean => {
    const list = listBetween(field, open);
    // A text of the form looks another way once its field has lost the focus.
    const stoodThere = ({ x, y }: Region): boolean =>
      layoutOf(closed).lines.some((old) => old.x === x && Math.abs(old.y - y) <= CARET_RISE_PX);
    const items = list
      ? layoutOf(open).lines.filter((line) => encloses(list, line) && !overlaps(line, field.box) && !stoodThere(line))
      : [];
    const digestsOf = (each: Frame): string[] =>
      layoutOf(each)
        .lines.filter((line) => overlaps(line, grow(list!, 0, field.box.height)) && !overlaps(line, field.box))
        .map((line) => digestOf(each, line));
    const own = items.map((line) => digestOf(open, line)).filter((digest) => !digestsOf(closed).includes(digest));
    return own.length > 0 && own.filter((digest) => digestsOf(frame).includes(digest)).length >= own.length / 2;
  };
  const staysOpen = async (): Promise<boolean> =>
    (await waitFor(quiet, (poll): Finding => (isOpen(poll) ? fails() : HOLDS), { timeoutMs: LIST_MS })).kind !==
    'holds';
  if (!(await staysOpen())) return;
  // Escape may close the dialog around the list too, so the click that opened it is tried first, unless the list covers that.
  const now = await inFront(quiet);
  const opener = openerOf(field);
  const at = { ...opener, y: opener.y + ((await whereMoved(quiet, now, field))?.down ?? 0) };
  const scene = sceneOf(now.frame);
  const isCovered =
    scene.layers().some(({ kind, box }) => kind === 'menu' && contains(box, at)) ||
    scene.words().some((word) => contains(grow(word, 2 * scene.unit, 2), at) && !field.control?.arrow);
  if (!isCovered) await deliver(quiet, { kind: 'click', at }, now);
  if (isCovered || (await staysOpen())) await press(quiet, 'escape');
}

/** A click on a chip could take it away. */
function openerOf({ seen, control, area, point }: Field): Point {
  const scene = sceneOf(seen.frame);
  const arrow = control && (control.arrow ?? (control.role === 'field' ? arrowBeside(scene, control.box) : undefined));
  if (arrow) return centre(arrow);
  return (control?.role === 'field' && blankPointIn(scene, area, point)) || point;
}

function listBetween({ box, seen }: Field, frame: Frame, animations: readonly Region[] = []): Region | undefined {
  const near = changesBetween(seen.frame, frame, animations).filter((change) => gap(change, box) < 2 * box.height);
  const list = near.length > 0 ? near.reduce(union) : undefined;
  return list && list.height > box.height + MIN_LIST_UNITS * sceneOf(seen.frame).unit ? list : undefined;
}

/** Opens the list and clicks the option. Returns the frame of that click, unless typing has chosen the option. */
export async function pickFromList(context: Context, field: Field, option: string): Promise<Frame | undefined> {
  const { seen, control, area } = field;
  const closed = seen.frame;
  await deliver(context, { kind: 'click', at: openerOf(field) }, seen, restsOn(field));
  const listOn = ({ frame, animations }: Observation): Region | undefined => listBetween(field, frame, animations);
  const opened = await waitFor(withoutDismissing(context), (poll): Finding => (listOn(poll) ? HOLDS : fails()), {
    timeoutMs: Math.min(SEARCH_MS, context.scope.timeoutMs),
  });
  // What is typed shows in a search field, and is not the option.
  let echoes: Region[] = [];
  let isSearchable = false;
  let typed = '';
  const inList: FindItems = (view) => newItems(view, option, closed, echoes);
  const type = async (text: string): Promise<Frame | undefined> => {
    const before = await inFront(context);
    const own = searchFieldOf(before.frame, field);
    echoes = own ? [field.box, own] : [field.box];
    await deliver(context, { kind: 'type', pieces: [{ kind: 'value', text }], enter: 'enter' }, before);
    typed += text;
    const after = await inFront(context);
    const showsTyping = async (view: View): Promise<boolean> =>
      (await findLookalikes({ ...view, bounds: own ?? field.area }, { text, exact: !own })).length > 0;
    isSearchable ||= (await showsTyping(after)) && !(await showsTyping(before));
    return clickItem(context, inList, isSearchable ? SEARCH_MS : LIST_MS);
  };
  const byScrolling = async (): Promise<Frame | undefined> => {
    const list = listOn(await inFront(context));
    const shows = async (view: View): Promise<boolean> => (await inList(view)).length > 0;
    const outcome =
      list &&
      (await scrollThrough(context, { shows, ...boundsOfSearch(context), pointOn: () => middleOf(list, field.box) }));
    return clickItem(context, inList, outcome === 'found' ? undefined : LIST_MS);
  };
  // In a list that cannot be searched, a space would pick whatever is highlighted.
  const [word = ''] = option.split(' ');
  // If the click has only changed another field a little, the keys would go there.
  const changes = changesBetween(closed, opened.seen.frame, opened.seen.animations);
  const elsewhere = shareOf(changes, closed) > LIST_SHARE ? [] : changes.filter((each) => !overlaps(each, field.box));
  const hasReacted = effectOf(closed, opened.seen.frame, context.attempt.frames.points, elsewhere) === 'changed';
  const mayType = opened.kind === 'holds' || hasReacted || control?.role === 'field';
  const clicked =
    (await clickItem(context, inList, LIST_MS)) ??
    (mayType ? await type(word) : undefined) ??
    (isSearchable && word !== option ? await type(option.slice(word.length)) : undefined) ??
    (await byScrolling());
  // Typing can choose it too, in a list that then closes.
  const isChosen = async (now: Observation): Promise<boolean> =>
    !listOn(now) && !isSearchable && showsOption({ ...now, bounds: area }, option);
  if (clicked || (await isChosen(await inFront(context)))) return clicked;
  const failure = await noItem(context, option);
  // What was typed in search of the option must not stay in a field.
  if (typed && (await holds(await inFront(context), field, typed)) && !(await holds(seen, field, typed)))
    for (let left = [...typed].length; left > 0; left--) await press(context, 'backspace');
  throw failure;
}

const holds = async (view: View, { area }: Field, text: string): Promise<boolean> =>
  (await linesIn(view, area)).some((line) => line.text.toLowerCase().includes(text.toLowerCase()));

/** The field at the top of an open list. */
function searchFieldOf(frame: Frame, { box: control, seen }: Field): Region | undefined {
  const scene = sceneOf(frame);
  const isBeside = (box: Region): boolean =>
    !overlaps(box, grow(control, -2)) && gap(box, control) < 2 * scene.unit && overlapX(box, control) > box.width / 2;
  const isNew = (box: Region): boolean =>
    !sceneOf(seen.frame)
      .controls()
      .some((old) => encloses(grow(old.box, 2), box) && encloses(grow(box, 2), old.box));
  return scene
    .controls()
    .find(
      ({ role, box, isDoubtful }) =>
        role === 'field' && !isDoubtful && box.height < ONE_LINE_UNITS * scene.unit && isBeside(box) && isNew(box),
    )?.box;
}

/** On the larger side of the control, which the list may cover. */
function middleOf(list: Region, control: Region): Point {
  const above = control.y - list.y;
  const below = bottom(list) - bottom(control);
  const x = Math.round(Math.max(list.x, control.x) + Math.min(list.width, control.width) / 2);
  return { x, y: Math.round(below >= above ? bottom(list) - below / 2 : list.y + above / 2) };
}
