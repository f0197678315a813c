import {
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
import { chromaOf, meanInkOf } from '../../image/colours.ts';
import { inkOf } from '../../image/ink.ts';
import { hasDivider } from '../../image/shapes.ts';
import { isInput, isToggle, type Control } from './control.ts';
import { levelBetween } from './grid.ts';
import { ONE_LINE_UNITS } from './inputs.ts';
import type { ScreenModel } from './screen.ts';

/** A text that may name a control. */
export interface Label {
  box: Region;
  /** A colon points at what follows it. */
  hasColon?: boolean;
  /** The text is a label of its own, so other words that the layout has joined to it name something else. */
  isLabel?: boolean;
}

export interface Link {
  control: Control;
  label: Region;
  side: 'inside' | 'left' | 'right' | 'above';
  /** In units: the lower, the more surely a person would take the label for the control's. */
  cost: number;
}

// A unit is the height of the label's text, or of the screen's usual text if that is more.
export const TEXT = { minAspect: 1.2, sharedShare: 0.33, maxUnits: 1.3 }; // Anything squarer is an icon. A heading reaches no further.
export const AFTER_TOGGLE = { reachUnits: 4, nearUnits: 2, clearlyRatio: 1.4 }; // From a checkbox to its label.
export const LEFT = { nearUnits: 3, cheaper: 8, farUnits: 22, mostUnits: 45, offLevelUnits: 1.25, buttonUnits: 2.5 }; // A switch can be any way off.
export const ABOVE = {
  gapUnits: 2.2,
  helpUnits: 9,
  headingRatio: 1.35,
  alignedUnits: 1.1,
  indentUnits: 3,
  helpShare: 0.92,
}; // Help text may be between.
const INSIDE = { indentUnits: 3.5, smallShare: 0.95, floatingHeights: 3 }; // With room for an icon. A floating label is smaller than the value.
const AFTER_FIELD_UNITS = 1.6; // To a unit of measure, or the text of its button.
export const COSTS = { left: 0.6, above: 0.5, placeholder: 1.5, help: 1, weak: 6 }; // On top of the distance.
export const PALE_SHARE = 0.7; // Of the usual contrast. A placeholder has less.
const ALERT_CHROMA = 70; // Text in a stronger colour is a message or a link, and no rival for a label.
export const BARE_FIELD_UNITS = 8; // Of free room after a placeholder that has no box.
const RING_PX = 6; // Above a field, for its border and focus ring. A rule further up ends the label's row.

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

export const wordsOf = (model: ScreenModel): Region[] =>
  model.texts().filter(({ width, height }) => width > TEXT.minAspect * height);
export const isAlert = ({ frame }: ScreenModel, text: Region): boolean =>
  chromaOf(meanInkOf(frame, text)) > ALERT_CHROMA;

export function linkOf(model: ScreenModel, { box: label, hasColon }: Label, control: Control): Link | undefined {
  const { box, role } = control;
  if (role === 'icon') return undefined;
  const unit = Math.max(model.unit, Math.min(label.height, TEXT.maxUnits * model.unit));
  const link = (side: Link['side'], cost: number | undefined): Link | undefined =>
    cost === undefined || (control.isDoubtful && cost > LEFT.nearUnits) || (control.isStacked && side !== 'inside')
      ? undefined
      : { control, label, side, cost };
  if (overlaps(box, label) && label.x >= box.x - 2 && label.x < right(box) - 2 && !isToggle(control))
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
  // An editor's label is level with its toolbar.
  const isOverToolbar =
    box.height > ONE_LINE_UNITS * unit &&
    label.y < box.y &&
    box.y - label.y < 2 * unit &&
    box.x - right(label) < 2 * unit;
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
    (overlapY(label, box) >= label.height / 2 || isOverToolbar || (isToggle(control) && off < LEFT.offLevelUnits))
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
      COSTS.left +
        slant +
        Math.min(distance, role === 'switch' ? LEFT.nearUnits : LEFT.farUnits) / LEFT.cheaper +
        (role === 'button' ? COSTS.weak : 0),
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
  const isAligned = overlapX(box, label) > 0 && indent <= ABOVE.indentUnits && indent >= -ABOVE.alignedUnits * 2;
  if (!isAligned && !followsIcons(model, label, control, unit)) return undefined;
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
    Math.min(ABOVE.indentUnits, Math.abs(indent)) / 2 +
    (isItselfHelp ? 2 : Math.min(1, help.length)) * COSTS.help
  );
}

/** A group of controls can begin with buttons that have no text. The label above it then names the first input. */
function followsIcons(model: ScreenModel, label: Region, control: Control, unit: number): boolean {
  const { box } = control;
  if (!isInput(control) || box.x < label.x || box.x - label.x > BARE_FIELD_UNITS * unit) return false;
  const isBefore = (other: Region): boolean => sameRow(other, box) && other.x < box.x && right(other) > label.x;
  const before = model.controls().filter((other) => !other.isDoubtful && isBefore(other.box));
  return (
    before.some((other) => Math.abs(other.box.x - label.x) < unit) &&
    before.every((other) => !isToggle(other) && other.box.width < 2 * other.box.height) &&
    wordsOf(model).every((text) => !isBefore(text) || before.some((other) => overlaps(other.box, text)))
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
