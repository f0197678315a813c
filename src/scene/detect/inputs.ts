import { centre, contains, encloses, grow, right, sameRow, type Region } from '../../core/geometry.ts';
import { chromaOf, fillOf } from '../../image/colours.ts';
import { colourDistance, type Frame } from '../../image/frame.ts';
import { ONE_LINE_UNITS, type Control } from '../controls/control.ts';
import type { Picture } from '../parts.ts';

// A unit is the height of the screen's usual text.
const ARROW = { probability: 0.8, reachUnits: 2.8, offCentreUnits: 0.35 }; // A spin box has its arrow lower down.
const ODD_FILL = { levels: 8, chroma: 28 }; // Of 255. A field with an error or the focus has a colour.
const STACKED_SHARE = 0.55; // Of a box's height. Two lower ones fit in it.
const PANEL_UNITS = 6; // A list with one chip in it is lower.
const LIST_UNITS = 5; // A narrower box is a button.
const MID_GREY = 0x808080;

/** A field that ends in an icon that means "down" is a list. */
export function asListIfArrowed(control: Control, pictures: readonly Picture[], unit: number): Control {
  const { role, box } = control;
  const isArrow = ({ box: own, meanings }: Picture): boolean =>
    contains(box, centre(own)) &&
    (meanings.down ?? 0) >= ARROW.probability &&
    right(box) - own.x < ARROW.reachUnits * unit &&
    Math.abs(centre(own).y - centre(box).y) <= ARROW.offCentreUnits * unit;
  const arrow = role === 'field' ? pictures.find(isArrow)?.box : undefined;
  return arrow ? { ...control, role: 'dropdown', arrow } : control;
}

/** A panel with one list in it can be taken for a tall list. Several chips make a list tall, but a single box does not. */
export function withoutPanel(control: Control, enclosures: readonly Region[], unit: number): Control {
  const { role, box, arrow } = control;
  if (role !== 'dropdown' || box.height < PANEL_UNITS * unit) return control;
  const [own, other] = enclosures.filter(
    (each) => encloses(grow(box, -1), each) && each.height < ONE_LINE_UNITS * unit && each.width > LIST_UNITS * unit,
  );
  if (!own || other) return control;
  const side = Math.min(own.height, 2 * unit);
  return { ...control, box: own, arrow: arrow && { ...own, x: right(own) - side, width: side } };
}

/**
 * Some themes grey only a disabled field's fill, and the networks are often unsure of that.
 * A grey that most other fields lack turns "enabled" into "unknown", and "unknown" into "disabled".
 */
export function heldAgainstPeers(frame: Frame, control: Control, all: readonly Control[]): Control {
  if (control.role !== 'field') return control;
  const fill = fillOf(frame, control.box);
  const peers = all.filter((each) => each !== control && each.role === 'field' && each.enabling === 'enabled');
  const unlike = peers.filter(({ box }) => colourDistance(fillOf(frame, box), fill) >= ODD_FILL.levels);
  const greyness = (colour: number): number => -colourDistance(colour, MID_GREY);
  const isOdd =
    chromaOf(fill) < ODD_FILL.chroma &&
    unlike.filter(({ box }) => greyness(fillOf(frame, box)) < greyness(fill)).length > Math.max(1, peers.length / 2);
  return isOdd ? { ...control, enabling: control.enabling === 'enabled' ? 'unknown' : 'disabled' } : control;
}

/** Two lists that touch can be taken for one. Each box of such a stack is a control, with the label that is level with it. */
export function unstacked(
  control: Control,
  enclosures: readonly Region[],
  texts: readonly Region[],
  unit: number,
): Control[] {
  const { role, box } = control;
  const parts = enclosures.filter(
    (each) => encloses(grow(box, 2), each) && each.width > box.width - unit && each.height < STACKED_SHARE * box.height,
  );
  if (
    role !== 'dropdown' ||
    parts.length < 2 ||
    !parts.every((part) => texts.some((text) => contains(part, centre(text))))
  )
    return [control];
  return parts.map((part) => {
    const side = Math.min(part.height, 2 * unit);
    const labels = control.labels.filter(({ text }) => sameRow(texts[text]!, part));
    return { ...control, box: part, arrow: { ...part, x: right(part) - side, width: side }, labels };
  });
}
