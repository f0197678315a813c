import { bottom, encloses, grow, overlapX, right, sameRow, type Region } from '../../core/geometry.ts';
import { brightnessOf, chromaOf, colourAt, fillOf, surroundingsOf } from '../../image/colours.ts';
import { colourDistance, crop, pixelsOf, type Frame } from '../../image/frame.ts';
import type { Shape } from '../../image/shapes.ts';
import type { Control, ToggleState } from './control.ts';
import { cornerRadiusOf, rowsOf } from './outline.ts';
import { isDash, isTick, signIn } from './signs.ts';

// A unit is the height of the screen's usual text.
const SIZE = { minPx: 11, minUnits: 0.62, maxUnits: 2.3, minSwitchUnits: 0.95, maxSwitchUnits: 3.2, skewShare: 0.12 }; // Of a checkbox or switch.
const CLEAR = { px: 2, share: 0.14 }; // Beside it. An O has the next letter closer by.
const ROUND_SHARE = 0.39; // Of its height, as the radius of its corners. A checkbox has less.
const DISC_CORNER_SHARE = 0.53; // Of each corner, which a disc covers a third of and a checkbox over two thirds.
const INSIDE_SHARES = [0.14, 0.2, 0.27]; // Of its side, which its border, shadow and focus ring can take.
const EMPTY = { chroma: 45, levels: 125, white: 235 }; // A square of a stronger colour is a swatch or a bullet.
const DOT = { levels: 24, evenShare: 0.35, radii: [0.18, 0.23, 0.28, 0.33, 0.38], core: 0.095, inside: 0.26 }; // Of its height.
const SWITCH = { minAspect: 1.4, maxAspect: 2.7, trackShare: 0.45, trackLevels: 22, cornerShare: 0.08 }; // A key's shaft is thinner.
const KNOB = { minShare: 0.2, levels: 7, clearlyRatio: 1.5, edgePx: 1.2, shiftShares: [0, 0.08, -0.08, 0.16] }; // Of its height.
const KNOB_ANGLES = [-0.9, -0.6, -0.3, 0, 0.3, 0.6, 0.9]; // In radians, on the side that faces the track.
const RING_ANGLES = Array.from({ length: 8 }, (_, step) => (step * Math.PI) / 4);

/** Checkboxes, radio buttons and switches, and round icons with a tick. `shapes` are those of one sensitivity. */
export function findToggles(frame: Frame, shapes: readonly Shape[], unit: number): Control[] {
  const isSized = ({ height }: Region): boolean =>
    height >= Math.max(SIZE.minPx, SIZE.minUnits * unit) && height <= SIZE.maxSwitchUnits * unit;
  return shapes.filter(isSized).flatMap((shape): Control[] => {
    const { width, height } = shape;
    const box = { x: shape.x + 1, y: shape.y + 1, width: width - 1, height: height - 1 };
    const isSquare = Math.abs(width - height) <= Math.max(1, SIZE.skewShare * height) && height <= SIZE.maxUnits * unit;
    const found = isSquare
      ? asCheckboxOrRadio(frame, shape, box)
      : height >= SIZE.minSwitchUnits * unit
        ? asSwitch(frame, shape, box)
        : undefined;
    return found && standsClear(shape, shapes) ? [{ ...found, box }] : [];
  });
}

function standsClear(shape: Shape, shapes: readonly Shape[]): boolean {
  const reach = Math.max(CLEAR.px, CLEAR.share * shape.height);
  const isLetterBeside = (other: Shape): boolean =>
    other.height > shape.height / 2 &&
    other.height < 2 * shape.height &&
    sameRow(other, shape) &&
    overlapX(other, shape) > -reach &&
    overlapX(other, shape) < shape.width / 2 &&
    !encloses(shape, other);
  return !shapes.some(isLetterBeside);
}

type Kind = Pick<Control, 'role' | 'state'>;

function asCheckboxOrRadio(frame: Frame, shape: Shape, box: Region): Kind | undefined {
  const radius = cornerRadiusOf(shape);
  if (radius === undefined) return undefined;
  const isRound = radius >= ROUND_SHARE * shape.height;
  const insides = INSIDE_SHARES.map((share) => grow(box, -Math.round(share * box.height)));
  const fill = fillOf(frame, insides[0]!);
  const signs = insides.map((inside) => signIn(frame, inside, fill));
  if (signs.some((sign) => sign && isTick(sign)))
    return { role: isRound || hasEmptyCorners(frame, box, fill) ? 'icon' : 'checkbox', state: 'checked' };
  const isPlain =
    chromaOf(fill) < EMPTY.chroma &&
    (colourDistance(fill, surroundingsOf(frame, box)) < EMPTY.levels || brightnessOf(fill) > EMPTY.white);
  if (isRound) {
    const state = dotOf(frame, box);
    return state && (state === 'checked' || isPlain) ? { role: 'radio', state } : undefined;
  }
  // With a sign in its middle, it is an icon.
  if (!signs[1] || !signs[0]) return isPlain ? { role: 'checkbox', state: 'unchecked' } : undefined;
  return !isPlain && isDash(signs[1]) ? { role: 'checkbox', state: 'mixed' } : undefined;
}

/** In so few pixels, only their shades tell a disc from a rounded square. */
function hasEmptyCorners(frame: Frame, box: Region, fill: number): boolean {
  const around = surroundingsOf(frame, box);
  const side = Math.round(box.height / 4);
  const corners = [box.x, right(box) - side].flatMap((x) =>
    [box.y, bottom(box) - side].map((y) => crop(frame, { x, y, width: side, height: side })),
  );
  const levels = corners.flatMap((corner) => Array.from(pixelsOf(corner), (pixel) => colourDistance(pixel, around)));
  const full = colourDistance(fill, around);
  return full >= DOT.levels && levels.reduce((sum, level) => sum + level) < DISC_CORNER_SHARE * full * levels.length;
}

/** A radio button is the same all the way round, at every distance from its centre. */
function dotOf(frame: Frame, { x, y, width, height }: Region): ToggleState | undefined {
  const ring = (share: number): number[] =>
    RING_ANGLES.map((angle) =>
      colourAt(
        frame,
        x + width / 2 + share * height * Math.cos(angle),
        y + height / 2 + share * height * Math.sin(angle),
      ),
    );
  const [core] = ring(0);
  const offsets = (share: number): number[] => ring(share).map((colour) => colourDistance(colour, core!));
  if ([DOT.core, DOT.radii[0]!, DOT.inside].every((share) => Math.max(...offsets(share)) < DOT.levels)) {
    // A large dot fills all that, and has a gap and then the ring around it.
    const outwards = Array.from({ length: Math.ceil(width / 2) }, (_, step) =>
      colourAt(frame, x + width / 2 + step, y + height / 2),
    );
    const levels = outwards.map((colour) => colourDistance(colour, core!));
    const gap = levels.findIndex((level) => level >= 2 * DOT.levels);
    const isDot = colourDistance(core!, surroundingsOf(frame, { x, y, width, height })) >= 2 * DOT.levels;
    return isDot && gap >= 0 && levels.slice(gap).some((level) => level < levels[gap]! / 2) ? 'checked' : 'unchecked';
  }
  const contrast = Math.max(...DOT.radii.map((share) => Math.min(...offsets(share))));
  // A grey ring with a hole is a gear.
  const isHole =
    colourDistance(core!, surroundingsOf(frame, { x, y, width, height })) < DOT.levels &&
    ring(DOT.radii[3]!).every((colour) => chromaOf(colour) < EMPTY.chroma);
  return !isHole && contrast >= DOT.levels && Math.max(...offsets(DOT.core)) <= DOT.evenShare * contrast
    ? 'checked'
    : undefined;
}

function asSwitch(frame: Frame, shape: Shape, box: Region): Kind | undefined {
  const { width, height } = shape;
  if (width < SWITCH.minAspect * height || width > SWITCH.maxAspect * height) return undefined;
  const rows = rowsOf(shape);
  const isRounded = [rows[0]!, rows.at(-1)!].every(
    ({ start, end }) => Math.min(start, width - end) >= SWITCH.cornerShare * height,
  );
  const spanning = rows.filter(({ start, end }) => start <= height / 2 && end >= width - height / 2);
  if (!isRounded || spanning.length < SWITCH.trackShare * height) return undefined;
  const left = knobLevels(frame, box, 1);
  const other = knobLevels(frame, box, -1);
  if (Math.max(left, other) < Math.max(KNOB.levels, KNOB.clearlyRatio * Math.min(left, other))) return undefined;
  return { role: 'switch', state: other > left ? 'checked' : 'unchecked' };
}

/** How sharply a disc stands out at one end, with an empty track in the direction `towards`. */
function knobLevels(frame: Frame, box: Region, towards: 1 | -1): number {
  const { width, height } = box;
  const at = (along: number, down: number): number =>
    colourAt(frame, towards > 0 ? box.x + along : right(box) - along, box.y + height / 2 + down);
  const edgeAt = (middle: number, radius: number, angle: number): number => {
    const [inner, outer] = [radius - KNOB.edgePx, radius + KNOB.edgePx].map((reach) =>
      at(middle + reach * Math.cos(angle), reach * Math.sin(angle)),
    );
    const on = at(middle + radius * Math.cos(angle), radius * Math.sin(angle));
    return Math.max(colourDistance(inner!, outer!), colourDistance(inner!, on));
  };
  const isTrackFrom = (start: number): boolean => {
    const end = width - Math.max(3, height / 4);
    const along = Array.from({ length: Math.max(0, Math.ceil(end - start)) }, (_, step) => start + step);
    const isEven = (spot: number): boolean =>
      [-1, 0, 1].every((row) => colourDistance(at(spot, (row * height) / 8), at(end, 0)) < SWITCH.trackLevels);
    return along.length >= 2 && along.every(isEven);
  };
  let best = 0;
  for (const middle of KNOB.shiftShares.map((share) => height * (1 / 2 + share)))
    for (let radius = KNOB.minShare * height; radius <= height / 2; radius += 1 / 2) {
      const weakest = Math.min(...KNOB_ANGLES.map((angle) => edgeAt(middle, radius, angle)));
      if (weakest > best && isTrackFrom(middle + radius + Math.max(2, height / 8))) best = weakest;
    }
  return best;
}
