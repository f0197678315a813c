import { centre, contains, formatPoint, grow, overlaps, right } from '../../core/geometry.ts';
import type { StateKind } from '../../language/checks.ts';
import { isSure, type View } from '../../reader/reader.ts';
import { isInput, isToggle, TOGGLES, type Control } from '../../scene/controls/control.ts';
import { enablingOf, enablingOfText, type Enabling } from '../../scene/controls/enabled.ts';
import { controlsNamedBy, isWeak } from '../../scene/controls/labels.ts';
import { modelOf } from '../../scene/controls/screen.ts';
import { textIn, valueAreaOf } from '../../scene/controls/values.ts';
import type { Found, Place } from '../../scene/targets/location.ts';
import { showsOption, showsWhole } from '../../scene/text/read-back.ts';
import { findText, type Objection } from '../../scene/text/search.ts';

export type ControlAnswer = { kind: 'holds' } | Objection;

const HOLDS: ControlAnswer = { kind: 'holds' };
const OVERFLOW_HEIGHTS = 0.5; // A text that ends this near its field's edge may go on behind it.

/** The checkbox, radio button or switch that was found, or that stands where a text, picture or cell was. */
export function toggleOf({ frame }: View, found: Place): Control | undefined {
  if (found.control?.state) return found.control;
  const model = modelOf(frame);
  const inside = model
    .controls()
    .filter(({ state, box }) => state && (contains(grow(found.box, 2), centre(box)) || contains(box, found.point)));
  const named = (): Control[] =>
    found.isCell || found.control ? [] : controlsNamedBy(model, found, TOGGLES).map(({ control }) => control);
  const [toggle, other] = inside.length > 0 ? inside : named();
  return other ? undefined : toggle;
}

export function compareState(view: View, found: Place, wanted: StateKind): ControlAnswer {
  const at = formatPoint(found.point);
  if (wanted === 'enabled' || wanted === 'disabled') {
    const enabling = enablingAt(view, found);
    if (enabling === 'unknown')
      return {
        kind: 'unknown',
        reason: `The control at ${at} looks neither plainly enabled nor plainly greyed out.`,
        region: found.box,
      };
    return enabling === wanted ? HOLDS : { kind: 'fails', reason: `The control at ${at} is ${enabling}.` };
  }
  const toggle = toggleOf(view, found);
  if (!toggle) return { kind: 'unknown', reason: `There is no checkbox, radio button or switch at ${at}.` };
  return toggle.state === wanted
    ? HOLDS
    : { kind: 'fails', reason: `The ${toggle.role} at ${formatPoint(centre(toggle.box))} is ${toggle.state}.` };
}

/** A text stands for the button that it is on, or else for the control that it names. */
function enablingAt({ frame }: View, found: Place): Enabling {
  const model = modelOf(frame);
  const holder = found.control ?? model.controlAt(found.point);
  if (holder && !holder.isDoubtful && (found.control || isInput(holder) || isToggle(holder)))
    return enablingOf(model, holder);
  if (holder?.role === 'icon') return enablingOf(model, holder);
  const [link, other] = holder?.role === 'button' ? [] : controlsNamedBy(model, found).filter((each) => !isWeak(each));
  return link && !other ? enablingOf(model, link.control) : enablingOfText(model, found.box);
}

/** Whether a field, list or cell holds `wanted` and nothing else. */
export async function compareValue(
  view: View,
  found: Place & Pick<Found, 'match'>,
  wanted: string,
): Promise<ControlAnswer> {
  const model = modelOf(view.frame);
  const control = found.control ?? (found.isCell ? undefined : model.controlAt(found.point));
  if (!found.isCell && (!control || isToggle(control)))
    return { kind: 'unknown', reason: `There is no field, drop-down list or cell at ${formatPoint(found.point)}.` };
  const area = control ? valueAreaOf(model, control) : found.box;
  const { lines: all, placeholders } = await textIn(view, area, control);
  // A floating label stands in the field until that has a value.
  const label = found.control && found.match?.whole.includes('text') ? found.match.box : undefined;
  const lines = all.filter(({ box }) => !(label && overlaps(label, box)));
  if (lines.length === 0 && placeholders.length > 0 && enablingOf(model, control!) === 'unknown')
    return {
      kind: 'unknown',
      reason: 'Its text is pale, and could be a placeholder or the value of a disabled field.',
      region: area,
    };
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

/** `see` overlooks a currency or percent sign that the check leaves out. A value does not. */
const hasSameSigns = (read: string, wanted: string): boolean =>
  /[\p{Sc}%]/u.test(wanted) || !/^\p{Sc}\s?\d|\d\s?[\p{Sc}%]$/u.test(read);
