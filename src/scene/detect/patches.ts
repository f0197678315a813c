import { formatRegion, grow, type Region } from '../../core/geometry.ts';
import { colourAt, GROUND_PX, surroundingsOf } from '../../image/colours.ts';
import { colourDistance, pixelsOf, type Frame } from '../../image/frame.ts';
import { pixelKey } from '../../image/tiles.ts';
import type { Proposal } from './proposals.ts';

/** Along one axis of a patch: the cells outside the box on each side, those inside, and those kept to scale at each end. */
interface Axis {
  margin: number;
  inside: number;
  end: number;
}

const DOWN: Axis = { margin: 4, inside: 16, end: 6 };
const ACROSS: Axis = { margin: 8, inside: 48, end: 19 };
export const PATCH = { width: 2 * ACROSS.margin + ACROSS.inside, height: 2 * DOWN.margin + DOWN.inside, channels: 3 };
export const PATCH_BYTES = PATCH.width * PATCH.height * PATCH.channels;

// The height that the inside of a patch stands for, in units of the screen's usual text.
const SPAN_UNITS = { text: 1.9, least: 0.9, most: 2.8 };
const MOST_SAMPLES = 4; // Along each side of a cell.

/** The pixels that a cell of the patch stands for, each way. */
function stepOf({ box, sources }: Proposal, unit: number): number {
  const least = sources.length === 1 && sources[0] === 'text' ? SPAN_UNITS.text : SPAN_UNITS.least;
  return Math.min(Math.max(box.height, least * unit), SPAN_UNITS.most * unit) / DOWN.inside;
}

/** Proposals with the same key have the same patch. It is much quicker to make than the patch. */
export function patchKeyOf(frame: Frame, proposal: Proposal, unit: number): string {
  const { box } = proposal;
  const step = stepOf(proposal, unit);
  const reach = ({ margin, inside }: Axis, length: number): number =>
    Math.ceil(margin * step + Math.max(0, inside * step - length) / 2) + 1;
  return `${step} ${placeKeyOf(frame, box, grow(box, reach(ACROSS, box.width), reach(DOWN, box.height)))}`;
}

export const iconKeyOf = (frame: Frame, box: Region): string => placeKeyOf(frame, box, grow(box, GROUND_PX + 1));

const placeKeyOf = (frame: Frame, box: Region, seen: Region): string =>
  `${frame.width} ${frame.height} ${formatRegion(box)} ${pixelKey(frame, seen)}`;

/** What a network sees of a proposal: its ends and surroundings to scale, and its middle squeezed, in RGB. */
export function patchOf(frame: Frame, proposal: Proposal, unit: number): Uint8Array {
  const { box } = proposal;
  const step = stepOf(proposal, unit);
  const columns = samplesAlong(ACROSS, box.x, box.width, step, frame.width);
  const rows = samplesAlong(DOWN, box.y, box.height, step, frame.height);
  const pixels = pixelsOf(frame);
  const patch = new Uint8Array(PATCH_BYTES);
  let at = 0;
  for (const ys of rows)
    for (const xs of columns) {
      // Red and blue are summed in one number, sixteen bits apart.
      let redAndBlue = 0;
      let green = 0;
      for (const y of ys)
        for (const x of xs) {
          const pixel = pixels[y * frame.width + x]!;
          redAndBlue += pixel & 0xff00ff;
          green += pixel & 0xff00;
        }
      const count = xs.length * ys.length;
      patch[at++] = (redAndBlue & 0xffff) / count;
      patch[at++] = (green >>> 8) / count;
      patch[at++] = (redAndBlue >>> 16) / count;
    }
  return patch;
}

/** For each cell, the rows or columns of the screen that it is the mean of. */
function samplesAlong(
  { margin, inside, end }: Axis,
  start: number,
  length: number,
  step: number,
  limit: number,
): number[][] {
  const excess = length - inside * step;
  const squeezed = (cell: number): number => Math.min(1, Math.max(0, (cell - end) / (inside - 2 * end)));
  const edgeOf = (cell: number): number => start + cell * step + excess * (excess > 0 ? squeezed(cell) : 1 / 2);
  return Array.from({ length: inside + 2 * margin }, (_, index) => {
    const from = edgeOf(index - margin);
    const size = edgeOf(index - margin + 1) - from;
    const count = Math.min(MOST_SAMPLES, Math.ceil(size));
    const samples: number[] = [];
    for (let sample = 1 / 2; sample < count; sample++)
      samples.push(Math.min(limit - 1, Math.max(0, Math.floor(from + (size * sample) / count))));
    return samples;
  });
}

export const ICON_SIDE = 24;
const ICON_MARGIN_SHARE = 0.1; // Of an icon's longer side, all round.
const ICON_SAMPLES = 3; // Along each side of a cell.

/** What a network sees of an icon: how far each part is from the ground, from 0 to 1, in a square around it. */
export function iconPatchOf(frame: Frame, box: Region): Float32Array {
  const ground = surroundingsOf(frame, box);
  const step = (Math.max(box.width, box.height) * (1 + 2 * ICON_MARGIN_SHARE)) / ICON_SIDE;
  const left = box.x + (box.width - step * ICON_SIDE) / 2;
  const top = box.y + (box.height - step * ICON_SIDE) / 2;
  const patch = new Float32Array(ICON_SIDE * ICON_SIDE);
  const placeOf = (start: number, sample: number): number =>
    Math.floor(start + ((sample + 1 / 2) * step) / ICON_SAMPLES);
  for (let row = 0; row < ICON_SIDE * ICON_SAMPLES; row++) {
    const y = placeOf(top, row);
    if (y < box.y || y >= box.y + box.height) continue;
    const cells = Math.floor(row / ICON_SAMPLES) * ICON_SIDE;
    for (let column = 0; column < ICON_SIDE * ICON_SAMPLES; column++) {
      const x = placeOf(left, column);
      if (x >= box.x && x < box.x + box.width)
        patch[cells + Math.floor(column / ICON_SAMPLES)]! += colourDistance(colourAt(frame, x, y), ground);
    }
  }
  const strongest = patch.reduce((most, level) => Math.max(most, level), 1);
  return patch.map((level) => level / strongest);
}
