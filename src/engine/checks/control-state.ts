import { centre, contains, formatPoint, grow, overlaps, right, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { CARET_PX } from '../../image/ink.ts';
import type { StateKind } from '../../language/checks.ts';
import { isSure, type ReadLine, type View } from '../../reader/reader.ts';
import { isInput, isToggle, TOGGLES, type Control } from '../../scene/controls/control.ts';
import { controlsNamedBy } from '../../scene/controls/labels.ts';
import { sceneOf } from '../../scene/scene.ts';
import { signIn } from '../../scene/controls/signs.ts';
import { EMPTY_SEGMENTS, textIn, valueAreaOf } from '../../scene/controls/values.ts';
import { lookAt } from '../../scene/targets/greyed.ts';
import type { Found, Place } from '../../scene/targets/location.ts';
import { showsOption, showsWhole } from '../../scene/text/read-back.ts';
import { findLookalikes, findText, type Objection } from '../../scene/text/search.ts';

/** A field has only pale text, which is a placeholder or the value of a field that is disabled. */
export interface PaleText {
  kind: 'unknown';
  reason: string;
  region: Region;
  pale: ReadLine[];
  field: Control;
}

export type ControlAnswer = { kind: 'holds' } | Objection | PaleText;

const HOLDS: ControlAnswer = { kind: 'holds' };
const INSET_PX = 5; // Past a border, its focus ring and its rounded corners.
const ICON_HEIGHTS = 2; // Of a field's height. At its end there is room for two icons.
const OVERFLOW_HEIGHTS = 0.5; // A text that ends this near its field's edge may go on behind it.

/** The checkbox, radio button or switch that was found, or that stands where a text, picture or cell was. */
export function toggleOf({ frame }: View, found: Place): Control | undefined {
  if (found.control?.state) return found.control;
  const scene = sceneOf(frame);
  const inside = scene
    .controls()
    .filter(({ state, box }) => state && (contains(grow(found.box, 2), centre(box)) || contains(box, found.point)));
  const named = (): Control[] =>
    found.isCell || found.control ? [] : controlsNamedBy(scene, found, TOGGLES).map(({ control }) => control);
  const [toggle, other] = inside.length > 0 ? inside : named();
  return other ? undefined : toggle;
}

export function compareState(view: View, found: Place, wanted: StateKind): ControlAnswer {
  const at = formatPoint(found.point);
  if (wanted === 'enabled' || wanted === 'disabled') {
    const enabling = lookAt(view.frame, found).enabling;
    if (enabling === 'unknown')
      return {
        kind: 'unknown',
        reason: `The control at ${at} looks neither plainly enabled nor plainly greyed out.`,
        region: found.box,
      };
    return enabling === wanted ? HOLDS : { kind: 'fails', reason: `The control at ${at} is ${enabling}.` };
  }
  if (wanted === 'selected') return compareSelection(view, found);
  const toggle = toggleOf(view, found);
  if (!toggle) return { kind: 'unknown', reason: `There is no checkbox, radio button or switch at ${at}.` };
  if (toggle.state === 'unknown') return { kind: 'unknown', reason: describeUnclear(toggle), region: toggle.box };
  return toggle.state === wanted
    ? HOLDS
    : { kind: 'fails', reason: `The ${toggle.role} at ${formatPoint(centre(toggle.box))} is ${toggle.state}.` };
}

export const describeUnclear = ({ role, box }: Control): string =>
  `The ${role} at ${formatPoint(centre(box))} looks neither plainly on nor plainly off.`;

/** A radio button is the chosen one of its group when it is on. */
function compareSelection(view: View, found: Place): ControlAnswer {
  const look = lookAt(view.frame, found);
  if ('role' in look && look.role === 'radio') return compareState(view, { ...found, control: look }, 'checked');
  const isTab = 'role' in look && look.role === 'tab';
  const { selection } = isTab ? look : sceneOf(view.frame).lookOf(found.box);
  const subject = `The ${isTab ? 'tab' : 'item'} at ${formatPoint(found.point)}`;
  if (selection === 'unknown')
    return {
      kind: 'unknown',
      reason: `${subject} looks neither plainly chosen nor plainly like the others.`,
      region: found.box,
    };
  return selection === 'selected' ? HOLDS : { kind: 'fails', reason: `${subject} is not the chosen one.` };
}

/** Whether a field, list or cell holds `wanted` and nothing else. */
export async function compareValue(
  view: View,
  found: Place & Pick<Found, 'match'>,
  wanted: string,
): Promise<ControlAnswer> {
  const scene = sceneOf(view.frame);
  const control = found.control ?? (found.isCell ? undefined : scene.controlAt(found.point));
  if (!found.isCell && (!control || isToggle(control)))
    return { kind: 'unknown', reason: `There is no field, drop-down list or cell at ${formatPoint(found.point)}.` };
  const area = control ? valueAreaOf(scene, control) : found.box;
  const { lines: all, placeholders } = await textIn(view, area, control);
  // A floating label stands in the field until that has a value.
  const label = found.control && found.match?.whole.includes('text') ? found.match.box : undefined;
  const lines = all.filter(({ box }) => !(label && overlaps(label, box)));
  const pale = placeholders.filter(({ box, text }) => !(label && overlaps(label, box)) && !EMPTY_SEGMENTS.test(text));
  const isWorkingList = control?.role === 'dropdown' && control.enabling === 'enabled';
  if (lines.length === 0 && pale.length > 0 && !isWorkingList) {
    const isOther =
      wanted.trim() && (await findLookalikes({ ...view, bounds: area }, { text: wanted, exact: true })).length === 0;
    if (isOther) return { kind: 'fails', reason: 'It shows only a pale text, and that is another.' };
    const reason = 'Its text is pale, and could be a placeholder or the value of a disabled field.';
    return { kind: 'unknown', reason, region: area, pale, field: control! };
  }
  if (all.length === 0 && placeholders.length === 0 && hasInk(view.frame, area, control))
    return { kind: wanted.trim() ? 'unknown' : 'fails', reason: 'It is not empty, but cannot be read.', region: area };
  const read = lines.map(({ text }) => text).join(' ');
  const shows =
    lines.length === 0
      ? 'It is empty.'
      : read
        ? `It reads ${JSON.stringify(read)}.`
        : 'It is not empty, but cannot be read.';
  if (lines.length === 0 || !wanted.trim())
    return lines.length === 0 && !wanted.trim() ? HOLDS : { kind: 'fails', reason: shows };
  const isCut =
    control?.role === 'field' &&
    lines.some(({ box }) => right(area) - right(box) < OVERFLOW_HEIGHTS * box.height && box.width > area.width / 2);
  if (isCut || /(\.\.\.|…)$/.test(read) !== /(\.\.\.|…)$/.test(wanted))
    return { kind: 'unknown', reason: `${shows} That may be only a part of it.`, region: area };
  const inside = { ...view, bounds: area };
  const matches = await findText(inside, { text: wanted });
  const isAll = matches.some((match) => lines.every(({ box }) => match.lines.some((line) => overlaps(line, box))));
  if (
    isAll &&
    (await (control?.arrow ? showsOption(inside, wanted) : showsWhole(inside, wanted))) &&
    hasSameSigns(read, wanted)
  )
    return HOLDS;
  return { kind: lines.every(isSure) && read !== wanted ? 'fails' : 'unknown', reason: shows, region: area };
}

/** Empty means no ink. Only a caret, and the icons at the end of a field, are no content. */
function hasInk(frame: Frame, area: Region, control: Control | undefined): boolean {
  const inside = grow(area, -Math.min(INSET_PX, area.height >> 2));
  const isWide = area.width > 2 * ICON_HEIGHTS * area.height;
  const iconsPx = control && isInput(control) && isWide ? ICON_HEIGHTS * area.height : 0;
  const sign = signIn(frame, { ...inside, width: inside.width - iconsPx });
  return !!sign && sign.width > CARET_PX && sign.height > 1;
}

/** `see` overlooks a currency or percent sign that the check leaves out. A value does not. */
const hasSameSigns = (read: string, wanted: string): boolean =>
  /[\p{Sc}%]/u.test(wanted) || !/^\p{Sc}\s?\d|\d\s?[\p{Sc}%]$/u.test(read);
