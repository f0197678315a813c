import { area, centre, gap, grow, intersection, overlaps, right, sameRow, type Region } from '../../core/geometry.ts';
import { inkOf } from '../../image/ink.ts';
import type { ControlRole } from '../../language/target.ts';
import { isToggle, type Control } from './control.ts';
import {
  ABOVE,
  AFTER_TOGGLE,
  BARE_FIELD_UNITS,
  COSTS,
  isAlert,
  isPlaceholder,
  LEFT,
  linkOf,
  TEXT,
  wordsOf,
  type Label,
  type Link,
} from './links.ts';
import type { ScreenModel } from './screen.ts';

const OTHER_TEXT_UNITS = 2.5; // An icon before a label is narrower.
const TIE_UNITS = 0.15; // Two controls this equally placed are both meant.

/** The control that a text names, or several if a person could not tell either. */
export function controlsNamedBy(model: ScreenModel, label: Label, roles?: readonly ControlRole[]): Link[] {
  const text = textAround(model, label.box);
  const followsOtherText = label.isLabel && label.box.x - text.x > OTHER_TEXT_UNITS * model.unit;
  const box = followsOtherText ? { ...text, x: label.box.x, width: right(text) - label.box.x } : text;
  const all = model.controls().flatMap((control) => linkOf(model, { ...label, box }, control) ?? []);
  const links = all.filter((link) => !hasRival(model, link, label.hasColon));
  const sure = links.filter(({ cost }) => cost < COSTS.weak);
  // A label that surely names a checkbox does not also name some field further off, unless that follows it.
  const fitting = (sure.length > 0 ? links.filter((link) => sure.includes(link) || link.side === 'left') : links)
    .filter(
      ({ control }) => !roles || roles.includes(control.role) || (control.role === 'button' && roles.includes('field')),
    )
    .sort((a, b) => a.cost - b.cost);
  if (all.length === 0 && (roles?.includes('field') ?? true)) return bareField(model, box);
  return fitting.filter(({ cost }) => cost <= fitting[0]!.cost + TIE_UNITS);
}

/** The texts that name a control, the likeliest first. */
export function labelsOf(model: ScreenModel, control: Control): Link[] {
  const cost = (link: Link): number =>
    link.cost + (isAlert(model, link.label) && link.side !== 'right' ? COSTS.weak : 0);
  return wordsOf(model)
    .flatMap((box) => linkOf(model, { box }, control) ?? [])
    .filter((link) => !hasRival(model, link, false))
    .sort((a, b) => cost(a) - cost(b));
}

/** The whole text that the matched words are part of. */
function textAround(model: ScreenModel, box: Region): Region {
  const shared = (text: Region): number => area(intersection(text, box));
  const [text] = model
    .texts()
    .filter((each) => overlaps(each, box))
    .sort((a, b) => shared(b) - shared(a));
  return text && shared(text) > TEXT.sharedShare * area(box) ? text : box;
}

/** Whether the control has a label of its own that is not this one. */
function hasRival(model: ScreenModel, link: Link, hasColon?: boolean): boolean {
  const { control, label, side } = link;
  if (side === 'inside') return false;
  const rivals = wordsOf(model)
    .filter((box) => !overlaps(box, label) && gap(box, control.box) < LEFT.farUnits * model.unit)
    .flatMap((box) => linkOf(model, { box }, control) ?? []);
  const on = (wanted: Link['side']): Link | undefined =>
    rivals.filter((rival) => rival.side === wanted).sort((a, b) => a.cost - b.cost)[0];
  const distanceOf = (each: Link): number => gap(each.label, control.box) / model.unit;
  if (isToggle(control)) {
    if (side === 'above') return !!(on('right') ?? on('left'));
    const other = on(side === 'left' ? 'right' : 'left');
    if (!other) return false;
    const [before, after] = side === 'left' ? [link, other] : [other, link];
    return labelsComeFirst(model, control, distanceOf(before), distanceOf(after)) !== (side === 'left');
  }
  if (side === 'right') return false;
  if (side === 'above') {
    const left = on('left');
    return (
      !!left && distanceOf(left) < LEFT.nearUnits && Math.abs(label.x - control.box.x) > ABOVE.alignedUnits * model.unit
    );
  }
  const isHelp = (text: Region): boolean =>
    text.width > 2 * label.width &&
    inkOf(model.frame, text).contrast < ABOVE.helpShare * inkOf(model.frame, label).contrast;
  const own = rivals.find(
    (rival) =>
      (rival.side === 'above' || rival.cost === 0) &&
      rival.cost < 2 * COSTS.above + COSTS.help &&
      !isAlert(model, rival.label) &&
      !isHelp(rival.label) &&
      !followsToggle(model, rival.label),
  );
  return !!own && !hasColon && distanceOf(link) > LEFT.nearUnits;
}

const followsToggle = (model: ScreenModel, label: Region): boolean =>
  model.controls().some((control) => isToggle(control) && linkOf(model, { box: label }, control)?.side === 'right');

/** In "Yes ○ No ○" each label comes before its control. Only the end of the row tells that from "○ Yes ○ No". */
function labelsComeFirst(model: ScreenModel, toggle: Control, before: number, after: number): boolean {
  const row = model
    .controls()
    .filter(
      (other) =>
        isToggle(other) && sameRow(other.box, toggle.box) && gap(other.box, toggle.box) < LEFT.farUnits * model.unit,
    );
  const { box } = row.sort((a, b) => a.box.x - b.box.x).at(-1)!;
  const endsInText = wordsOf(model).some(
    (text) => sameRow(text, box) && text.x > box.x && gap(text, box) < AFTER_TOGGLE.nearUnits * model.unit,
  );
  return after > AFTER_TOGGLE.nearUnits ? before * AFTER_TOGGLE.clearlyRatio < after : !endsInText;
}

/** A field with neither border nor fill shows only its placeholder. */
function bareField(model: ScreenModel, label: Region): Link[] {
  const box = { ...grow(label, 2, Math.round(model.unit / 3)), width: label.width + BARE_FIELD_UNITS * model.unit };
  const isFree = model.texts().every((text) => overlaps(text, label) || !overlaps(text, box));
  if (
    !isFree ||
    !isPlaceholder(model, label) ||
    isAlert(model, label) ||
    model.controlAt(centre(label))?.role === 'button'
  )
    return [];
  return [{ control: { role: 'field', box, isDoubtful: true }, label, side: 'inside', cost: 2 * COSTS.weak }];
}

export const isWeak = ({ cost }: Link): boolean => cost >= COSTS.weak;
