import {
  bottom,
  centre,
  encloses,
  gap,
  grow,
  overlaps,
  overlapX,
  union,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import type { ActionOf } from '../../language/actions.ts';
import { changesBetween, effectOf } from '../../verify/effect.ts';
import { showsOption, stretchShown } from '../../verify/read-back.ts';
import { differences } from '../../vision/difference.ts';
import type { Frame } from '../../vision/frame.ts';
import { ONE_LINE_UNITS } from '../../vision/model/inputs.ts';
import { modelOf } from '../../vision/model/screen.ts';
import { textIn } from '../../vision/model/values.ts';
import type { View } from '../../vision/text/reader.ts';
import type { Context, StepHooks } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import type { Observation } from '../screen/perceive.ts';
import { fails, HOLDS, inFront, waitFor, withoutDismissing, type Finding } from '../screen/wait.ts';
import { scrollThrough } from '../step/auto-scroll.ts';
import { asOneAction, findField, readBack, REVERT_MS, type Field } from './field.ts';
import { clickItem, newItems, noItem, type FindItems } from './lists.ts';

const LIST_MS = 800; // An open list that does not show the option by then has to be searched.
const SEARCH_MS = 2500; // For a list that asks its server.
const LIST_TURNS = 80; // Of the wheel. A longer list has a search field.
const MIN_LIST_UNITS = 1.5; // Of text height. A smaller change beside the control is its focus ring.

export async function selectOption(context: Context, action: ActionOf<'select'>, hooks: StepHooks): Promise<void> {
  const option = context.scope.variables.fill(action.option);
  const field = await findField(context, action.target);
  const { seen, control, area } = field;
  const [closed, shown] = [seen.frame, await textIn(seen, area, control)];
  if (shown.lines.length > 0 && (await showsOption({ ...seen, bounds: area }, option)))
    return void context.scope.record.notes.push('It was selected already.');
  await hooks.confirm?.();
  await deliver(context, { kind: 'click', at: control?.arrow ? centre(control.arrow) : field.point }, seen);
  const listOn = ({ frame, animations }: Observation): Region | undefined => {
    const near = changesBetween(closed, frame, animations).filter(
      (change) => gap(change, field.box) < 2 * field.box.height,
    );
    const list = near.length > 0 ? near.reduce(union) : undefined;
    return list && list.height > field.box.height + MIN_LIST_UNITS * modelOf(closed).unit ? list : undefined;
  };
  const opened = await waitFor(withoutDismissing(context), (poll): Finding => (listOn(poll) ? HOLDS : fails()), {
    timeoutMs: Math.min(SEARCH_MS, context.scope.timeoutMs),
  });
  // What is typed shows in a search field, and is not the option.
  let typedIn: Region | undefined;
  const inList: FindItems = (view) => newItems(view, option, closed, typedIn);
  const type = async (text: string): Promise<Frame | undefined> => {
    const before = await inFront(context);
    await deliver(context, { kind: 'type', pieces: [{ kind: 'value', text }], enter: 'enter' }, before);
    typedIn ??= searchFieldOf(await inFront(context), before, field, opened.seen);
    return clickItem(context, inList, typedIn ? SEARCH_MS : LIST_MS);
  };
  const byScrolling = async (): Promise<Frame | undefined> => {
    const list = listOn(await inFront(context));
    const shows = async (view: View): Promise<boolean> => (await inList(view)).length > 0;
    const outcome =
      list &&
      (await scrollThrough(context, { shows, turnsLeft: LIST_TURNS, pointOn: () => middleOf(list, field.box) }));
    return clickItem(context, inList, outcome === 'found' ? undefined : LIST_MS);
  };
  // In a list that cannot be searched, a space would pick whatever is highlighted.
  const [word = ''] = option.split(' ');
  const mayType =
    opened.kind === 'holds' ||
    effectOf(closed, opened.seen.frame, context.attempt.frames.points) === 'changed' ||
    control?.role === 'field';
  const clicked =
    (await clickItem(context, inList, LIST_MS)) ??
    (mayType ? await type(word) : undefined) ??
    (typedIn && word !== option ? await type(option.slice(word.length)) : undefined) ??
    (await byScrolling());
  if (!clicked) await noItem(context, option);
  // A list that is too narrow for the option shows its start.
  await readBack(
    context,
    field,
    { wanted: JSON.stringify(option), stillMs: REVERT_MS },
    async (view) => (await showsOption(view, option)) || !!(await stretchShown(view, option, 0)),
  );
  asOneAction(context, closed);
}

/** The field in which typing showed: the control itself, or one at the top of its list. */
function searchFieldOf(now: Observation, before: Observation, field: Field, opened: Observation): Region | undefined {
  const { unit } = modelOf(now.frame);
  const [first] = differences(before.frame, now.frame, {})
    .filter((change) => gap(change, field.box) < 2 * field.box.height)
    .sort((a, b) => gap(a, field.box) - gap(b, field.box));
  const own = modelOf(opened.frame)
    .controls()
    .find(
      ({ role, box, isDoubtful }) =>
        role === 'field' &&
        !isDoubtful &&
        box.height < ONE_LINE_UNITS * unit &&
        !overlaps(box, field.box) &&
        gap(box, field.box) < unit &&
        overlapX(box, field.box) > box.width / 2 &&
        !modelOf(field.seen.frame).controlAt(centre(box)),
    );
  const isCovered = !modelOf(now.frame)
    .controls()
    .some(({ box }) => encloses(grow(box, 4), field.area) && encloses(grow(field.box, 4), box));
  return own?.box ?? (first && overlaps(first, field.area) && !isCovered ? field.box : undefined);
}

/** On the larger side of the control, which the list may cover. */
function middleOf(list: Region, control: Region): Point {
  const [above, below] = [control.y - list.y, bottom(list) - bottom(control)];
  const x = Math.round(Math.max(list.x, control.x) + Math.min(list.width, control.width) / 2);
  return { x, y: Math.round(below >= above ? bottom(list) - below / 2 : list.y + above / 2) };
}
