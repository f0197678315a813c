import {
  area,
  bottom,
  centre,
  contains,
  encloses,
  gap,
  grow,
  intersection,
  overlaps,
  overlapX,
  overlapY,
  right,
  sameRow,
  union,
  whole,
  type Region,
} from '../../core/geometry.ts';
import type { ControlRole } from '../../language/target.ts';
import { inkOf } from '../ink.ts';
import { hasDivider } from '../shapes.ts';
import { chromaOf, meanInkOf } from './colours.ts';
import { isInput, isToggle, type Control } from './control.ts';
import { levelBetween } from './grid.ts';
import { ONE_LINE_UNITS } from './inputs.ts';
import { ScreenModel } from './screen.ts';

/** A text that may name a control. */
export interface Label {
  box: Region;
  /** A colon points at what follows it. */
  hasColon?: boolean;
}

export interface Link {
  control: Control;
  label: Region;
  side: 'inside' | 'left' | 'right' | 'above';
  /** In units: the lower, the more surely a person would take the label for the control's. */
  cost: number;
}

// A unit is the height of the label's text, or of the screen's usual text if that is more.
const TEXT = { minAspect: 1.2, sharedShare: 0.33, maxUnits: 1.3 }; // Anything squarer is an icon. A heading reaches no further.
const AFTER_TOGGLE = { reachUnits: 4, nearUnits: 2, clearlyRatio: 1.4 }; // From a checkbox to its label.
const LEFT = { nearUnits: 3, cheaper: 8, farUnits: 22, mostUnits: 45, offLevelUnits: 1.25, buttonUnits: 2.5 }; // A switch can be any way off.
const ABOVE = { gapUnits: 2.2, helpUnits: 9, headingRatio: 1.35, alignedUnits: 1.1, indentUnits: 3, helpShare: 0.92 }; // Help text may be between.
const INSIDE = { indentUnits: 3.5, smallShare: 0.95, floatingHeights: 3 }; // With room for an icon. A floating label is smaller than the value.
const AFTER_FIELD_UNITS = 1.6; // To a unit of measure, or the text of its button.
const COSTS = { left: 0.6, above: 0.5, placeholder: 1.5, help: 1, weak: 6 }; // On top of the distance.
export const PALE_SHARE = 0.7; // Of the usual contrast. A placeholder has less.
const ALERT_CHROMA = 70; // Text in a stronger colour is a message or a link, and no rival for a label.
const BARE_FIELD_UNITS = 8; // Of free room after a placeholder that has no box.
const RING_PX = 6; // Above a field, for its border and focus ring. A rule further up ends the label's row.
const TIE_UNITS = 0.15; // Two controls this equally placed are both meant.

/** The control that a text names, or several if a person could not tell either. */
export function controlsNamedBy(model: ScreenModel, label: Label, roles?: readonly ControlRole[]): Link[] {
  const box = textAround(model, label.box);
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

export const isPlaceholder = (model: ScreenModel, text: Region): boolean =>
  inkOf(model.frame, text).contrast < PALE_SHARE * model.contrast();

/** The small label at the top of a field, or on its border, over the value. */
export function floatingLabelOf(model: ScreenModel, { box }: Control): Region | undefined {
  const [first, second] = wordsOf(model)
    .filter((text) => overlaps(box, text) && text.x >= box.x && text.x - box.x < INSIDE.indentUnits * model.unit)
    .sort((a, b) => a.y - b.y);
  if (!first || first.y < box.y) return first;
  const isHigh =
    bottom(first) <= centre(box).y + 2 &&
    box.height <= ONE_LINE_UNITS * model.unit &&
    box.height > INSIDE.floatingHeights * first.height;
  const isLesser = second
    ? inkOf(model.frame, first).contrast < ABOVE.helpShare * inkOf(model.frame, second).contrast ||
      isAlert(model, first)
    : first.height < INSIDE.smallShare * model.unit && isPlaceholder(model, first);
  return isHigh && isLesser ? first : undefined;
}

const wordsOf = (model: ScreenModel): Region[] =>
  model.texts().filter(({ width, height }) => width > TEXT.minAspect * height);
const isAlert = ({ frame }: ScreenModel, text: Region): boolean => chromaOf(meanInkOf(frame, text)) > ALERT_CHROMA;

/** The whole text that the matched words are part of. */
function textAround(model: ScreenModel, box: Region): Region {
  const shared = (text: Region): number => area(intersection(text, box));
  const [text] = model
    .texts()
    .filter((each) => overlaps(each, box))
    .sort((a, b) => shared(b) - shared(a));
  return text && shared(text) > TEXT.sharedShare * area(box) ? text : box;
}

function linkOf(model: ScreenModel, { box: label, hasColon }: Label, control: Control): Link | undefined {
  const { box, role } = control;
  if (role === 'icon') return undefined;
  const unit = Math.max(model.unit, Math.min(label.height, TEXT.maxUnits * model.unit));
  const link = (side: Link['side'], cost: number | undefined): Link | undefined =>
    cost === undefined || (control.isDoubtful && cost > LEFT.nearUnits) || (control.isStacked && side !== 'inside')
      ? undefined
      : { control, label, side, cost };
  if (overlaps(box, label) && label.x >= box.x - 2 && !isToggle(control))
    return link('inside', insideCost(model, label, control, unit));
  const holder = (): Control | undefined => {
    const held = model.controlAt(centre(label));
    return held &&
      (!held.isDoubtful || (held.role === 'field' && isPlaceholder(model, label))) &&
      !isToggle(held) &&
      !encloses(held.box, box)
      ? held
      : undefined;
  };
  const off = Math.abs(centre(label).y - centre(box).y) / unit;
  if (label.x >= right(box) - 2 && (sameRow(label, box) || off < 1)) {
    const distance = (label.x - right(box)) / unit;
    if (distance > AFTER_TOGGLE.reachUnits || !isClear(model, box, label)) return undefined;
    if (isToggle(control))
      return holder() ? undefined : link('right', distance / 4 + off + (hasColon ? COSTS.weak / 2 : 0));
    return link(
      'right',
      role === 'field' && distance < AFTER_FIELD_UNITS && holder()?.role !== 'field'
        ? COSTS.weak + distance
        : undefined,
    );
  }
  if (
    box.x >= right(label) - 2 &&
    (overlapY(label, box) >= label.height / 2 || (isToggle(control) && off < LEFT.offLevelUnits))
  ) {
    const distance = (box.x - right(label)) / unit;
    if (
      distance > (role === 'button' ? LEFT.buttonUnits : isToggle(control) ? Infinity : LEFT.mostUnits) ||
      holder() ||
      !isClear(model, label, box)
    )
      return undefined;
    const fromEnds = [label.y - box.y, bottom(box) - bottom(label), off * unit];
    if (Math.min(...fromEnds) > 2 * unit) return undefined;
    const slant = isToggle(control) ? off : 0;
    return link(
      'left',
      COSTS.left + slant + Math.min(distance, LEFT.farUnits) / LEFT.cheaper + (role === 'button' ? COSTS.weak : 0),
    );
  }
  return role === 'button' || box.y < bottom(label) - 2 || box.y - bottom(label) > ABOVE.helpUnits * unit || holder()
    ? undefined
    : link('above', aboveCost(model, label, control, unit));
}

function insideCost(model: ScreenModel, label: Region, control: Control, unit: number): number | undefined {
  const { box } = control;
  if (!isInput(control))
    return isPlaceholder(model, label) && box.width > BARE_FIELD_UNITS * unit + label.width ? COSTS.weak : undefined;
  const floating = floatingLabelOf(model, control);
  if (floating && overlaps(floating, label)) return 0;
  const others = wordsOf(model).filter((text) => encloses(box, text) && !overlaps(text, label));
  if (label.x - box.x > INSIDE.indentUnits * unit || others.some((text) => text.y < label.y - unit / 2))
    return undefined;
  if (isPlaceholder(model, label)) return COSTS.placeholder;
  return others.length === 0 || box.height <= ONE_LINE_UNITS * unit ? COSTS.weak : undefined;
}

function aboveCost(model: ScreenModel, label: Region, control: Control, unit: number): number | undefined {
  const { box } = control;
  const indent = (label.x - box.x) / unit;
  if (overlapX(box, label) <= 0 || indent > ABOVE.indentUnits || indent < -ABOVE.alignedUnits * 2) return undefined;
  const between = { ...union(label, box), y: bottom(label), height: box.y - bottom(label) };
  if (
    model
      .controls()
      .some(
        (other) =>
          other !== control && !other.isDoubtful && other.role !== 'icon' && contains(between, centre(other.box)),
      )
  )
    return undefined;
  const isRuledOff =
    box.y - bottom(label) > unit / 2 &&
    levelBetween(model.frame, box, bottom(label) + 1, box.y - Math.max(RING_PX, unit / 2)) !== undefined;
  if (isRuledOff && !isToggle(control)) return undefined;
  const help = wordsOf(model).filter(
    (text) => centre(text).y > between.y && centre(text).y < box.y && overlapX(text, label) > 0,
  );
  const isHelp = (text: Region, under = label): boolean =>
    inkOf(model.frame, text).contrast < ABOVE.helpShare * inkOf(model.frame, under).contrast ||
    isAlert(model, text) !== isAlert(model, under);
  const isItselfHelp = wordsOf(model).some(
    (upper) =>
      Math.abs(upper.x - label.x) <= 2 &&
      upper.y < label.y &&
      gap(upper, label) < unit &&
      upper.height < ABOVE.headingRatio * label.height &&
      label.width > 2 * upper.width &&
      isHelp(label, upper),
  );
  const distance = (box.y - Math.max(bottom(label), ...help.map(bottom))) / unit;
  if (distance > ABOVE.gapUnits || !help.every((text) => isHelp(text))) return undefined;
  return (
    COSTS.above +
    Math.max(0, distance) / 2 +
    Math.abs(indent) / 2 +
    (isItselfHelp ? 2 : Math.min(1, help.length)) * COSTS.help
  );
}

/** No text, control or side of a panel stands between the two. */
function isClear(model: ScreenModel, first: Region, second: Region): boolean {
  const level = first.height < second.height ? first : second;
  const between = { ...level, x: right(first) + 1, width: second.x - right(first) - 2 };
  const isBetween = (box: Region): boolean =>
    box.x >= between.x - 1 && right(box) <= right(between) + 2 && sameRow(box, between);
  if (wordsOf(model).some((text) => isBetween(text) && text.width > 2 * text.height)) return false;
  if (model.controls().some(({ role, box, isDoubtful }) => role !== 'icon' && !isDoubtful && isBetween(box)))
    return false;
  const inner = { ...grow(between, 0, 3 * model.unit), width: between.width - RING_PX };
  return inner.width <= 0 || !hasDivider(model.frame, intersection(inner, whole(model.frame)));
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
  const own = rivals.find(
    (rival) =>
      (rival.side === 'above' || rival.cost === 0) &&
      rival.cost < 2 * COSTS.above + COSTS.help &&
      !isAlert(model, rival.label) &&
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
