import {
  around,
  centre,
  contains,
  gap,
  grow,
  mergeRegions,
  overlaps,
  overlapX,
  type Region,
} from '../../core/geometry.ts';
import { formatChord } from '../../core/keys.ts';
import type { Action } from '../../language/actions.ts';
import type { View } from '../../reader/reader.ts';
import { changesBetween, effectOf, isUnchangedAt } from '../../scene/changes/effect.ts';
import { chipOf, nameOnChip, showsChoice } from '../../scene/controls/chips.ts';
import { INPUTS, isInput, TOGGLES, type Control } from '../../scene/controls/control.ts';
import { controlsNamedBy } from '../../scene/controls/labels.ts';
import { blankPointIn } from '../../scene/controls/likely-field.ts';
import { percentAt, thumbOn, trackIn } from '../../scene/controls/slider.ts';
import { sceneOf } from '../../scene/scene.ts';
import { textIn, valueAreaOf } from '../../scene/controls/values.ts';
import type { Clues } from '../../scene/targets/clues.ts';
import { textsOn } from '../../scene/targets/describe.ts';
import { hitAt, textsAround } from '../../scene/targets/hit.ts';
import { showsWholeAsTyped } from '../../scene/text/last-caret.ts';
import { cluesFor } from '../navigator/point.ts';
import type { Done, Shown } from './demonstration.ts';
import { Describer } from './describer.ts';

/** The step that several actions make, and how many they are. */
export interface Folded {
  action?: Action;
  used: number;
  /** A scroll past something that the next target would find too. */
  passesTwin?: true;
}

type Fold = (describer: Describer, log: readonly Shown[], unscrolled: View[]) => Promise<Folded | undefined>;

/** A step of a form, such as `fill` or `select`, if the frames show that its read-back would have held. */
export const formStep: Fold = async (...given) =>
  (await asSelect(...given)) ??
  (await asFill(...given)) ??
  (await asDeselect(...given)) ??
  (await asSlide(...given)) ??
  asToggle(...given);

const isSelectAll = ({ action }: Done): boolean =>
  action.kind === 'press' && action.chord.key === 'a' && /^(mod|ctrl|cmd)$/.test(action.chord.modifiers.join());
/** A key that people empty a field with. */
export const isClearing = (done: Done): boolean =>
  isSelectAll(done) ||
  (done.action.kind === 'press' && /^(shift\+)?(backspace|delete|home|end)$/.test(formatChord(done.action.chord)));

export const takesTyping = (later: readonly Done[]): boolean =>
  later.find((each) => !isClearing(each))?.action.kind === 'type';

async function cluesOfInput({ box }: Control, filled: View, unscrolled: View[]): Promise<Partial<Clues>> {
  const lines = await textsOn({ ...filled, bounds: box });
  return { unscrolled, isTypedInto: true, roles: INPUTS, textsOnceFilled: lines.map(({ text }) => text) };
}

const asFill: Fold = async (describer, [click, ...later], unscrolled) => {
  const at = later.findIndex((each) => !isClearing(each));
  const typing = later[at];
  const { seen, points, action } = click!;
  if (
    !/^(click|doubleClick|tripleClick)$/.test(action.kind) ||
    typing?.action.kind !== 'type' ||
    /[\n\t]/.test(typing.action.text)
  )
    return undefined;
  const scene = sceneOf(seen.frame);
  const hit = await hitAt(seen, points[0]!, await textsAround(seen, points[0]!), true, INPUTS);
  if (hit.kind !== 'control' || !isInput(hit.control)) return undefined;
  const area = valueAreaOf(scene, hit.control);
  const { variables } = describer.context.scope;
  const { text } = typing.action;
  // The whole of the field must be what was typed. Anything else was an addition to it, or is hidden.
  const isReplaced =
    variables.secretsIn(text).length > 0
      ? action.kind === 'tripleClick' ||
        later.slice(0, at).some(isSelectAll) ||
        (await textIn(seen, area, hit.control)).lines.length === 0
      : await showsWholeAsTyped({ ...typing.after, bounds: area }, variables.fill(text));
  if (!isReplaced) return undefined;
  const clues = await cluesOfInput(hit.control, typing.after, unscrolled);
  const { target } = await describer.describe(seen, points[0]!, clues);
  return { action: { kind: 'fill', target, text: describer.typed(text) }, used: at + 2 };
};

/** A list, or a field that suggests, whose option is clicked after any typing or scrolling. */
const asSelect: Fold = async (describer, [click, ...later], unscrolled) => {
  const at = later.findIndex(
    (each) =>
      each.action.kind !== 'scroll' &&
      !isClearing(each) &&
      !(each.action.kind === 'type' && !/[\n\t]/.test(each.action.text)),
  );
  const choice = later[at];
  const { seen, points, action } = click!;
  const control = sceneOf(seen.frame).controlAt(points[0]!);
  if (action.kind !== 'click' || choice?.action.kind !== 'click' || !control || !isInput(control)) return undefined;
  const isPrivate = cluesFor(describer.context, describer.values).isPrivate;
  const item = await hitAt(
    choice.seen,
    choice.points[0]!,
    await textsAround(choice.seen, choice.points[0]!, isPrivate),
    false,
  );
  const bounds = valueAreaOf(sceneOf(seen.frame), control);
  if (item.kind !== 'text' || !(await showsChoice({ ...choice.after, bounds }, item.line.text))) return undefined;
  if (await showsChoice({ ...seen, bounds }, item.line.text)) return undefined;
  // What was typed into a search field may be the name of a row, which is no option.
  if (control.role === 'field' && !isSuggestion(control.box, item.box, click!, choice)) return undefined;
  const { target } = await describer.describe(seen, points[0]!, await cluesOfInput(control, choice.after, unscrolled));
  return { action: { kind: 'select', target, option: describer.shown(item.line.text) }, used: at + 2 };
};

/** Whether `item` came in a list right by the field, and went with the click on it. */
function isSuggestion(field: Region, item: Region, opening: Shown, choice: Shown): boolean {
  const isByField = (list: Region): boolean => overlaps(list, item) && gap(list, field) < field.height;
  const went = changesBetween(choice.seen.frame, choice.after.frame, choice.after.animations);
  const hasCome = !isUnchangedAt(item, opening.seen.frame, choice.seen.frame);
  return overlapX(item, field) > 0 && hasCome && mergeRegions(went, field.height).some(isByField);
}

/** A click on the cross of a chip. */
const asDeselect: Fold = async (describer, [click], unscrolled) => {
  const { seen, after, points, action } = click!;
  const scene = sceneOf(seen.frame);
  const list = scene.controls().find((control) => isInput(control) && contains(control.box, points[0]!));
  const blank = list && action.kind === 'click' && blankPointIn(scene, list.box);
  if (!blank) return undefined;
  const bounds = valueAreaOf(scene, list);
  for (const option of (await textIn(seen, bounds, list)).lines.map(({ text }) => nameOnChip(text)).filter(Boolean)) {
    const { cross } = (await chipOf({ ...seen, bounds }, option)) ?? {};
    if (!cross || !contains(around(cross, scene.unit / 2), points[0]!) || (await chipOf({ ...after, bounds }, option)))
      continue;
    const { target } = await describer.describe(seen, blank, { unscrolled, isTypedInto: true, roles: INPUTS });
    return { action: { kind: 'deselect', target, option: describer.shown(option) }, used: 1 };
  }
  return undefined;
};

/** A drag or a click that has moved a slider's thumb. */
const asSlide: Fold = async (describer, [first], unscrolled) => {
  const { seen, after, points } = first!;
  const { unit } = sceneOf(seen.frame);
  const slider = sceneOf(seen.frame)
    .controls()
    .find(({ role, box }) => role === 'slider' && contains(grow(box, unit / 2), points[0]!));
  const track = slider && trackIn(seen.frame, slider.box, unit);
  const thumb = track && thumbOn(after.frame, track, unit);
  if (!thumb || thumb.middle === thumbOn(seen.frame, track, unit)?.middle) return undefined;
  const { target } = await describer.describe(seen, centre(slider.box), { unscrolled, roles: ['slider'] });
  return { action: { kind: 'slide', target, percent: percentAt(track, thumb) }, used: 1 };
};

const asToggle: Fold = async (describer, [click], unscrolled) => {
  const { seen, after, points, action } = click!;
  if (action.kind !== 'click') return undefined;
  const scene = sceneOf(seen.frame);
  const hit = await hitAt(seen, points[0]!, await textsAround(seen, points[0]!), false);
  const [toggle] =
    hit.kind === 'control'
      ? [hit.control]
      : hit.kind === 'text'
        ? controlsNamedBy(scene, hit, TOGGLES).map(({ control }) => control)
        : [];
  const state = toggle?.state && sceneOf(after.frame).controlAt(centre(toggle.box))?.state;
  const wasOn =
    toggle?.role === 'radio' && state === 'checked' && effectOf(seen.frame, after.frame, points) === 'unchanged';
  if (!toggle || !state || (state === toggle.state && !wasOn) || state === 'mixed' || state === 'unknown')
    return undefined;
  const { target } = await describer.describe(seen, centre(toggle.box), { unscrolled, roles: TOGGLES });
  return { action: { kind: state === 'checked' ? 'check' : 'uncheck', target }, used: 1 };
};
