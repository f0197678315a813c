import { bottom, grow, type Region } from '../../core/geometry.ts';
import { cachedFor } from '../../image/frame-cache.ts';
import { pixelsOf, type Frame } from '../../image/frame.ts';
import { inkDistance } from '../../image/ink.ts';
import { findSurfaces } from '../controls/surfaces.ts';

const LEAST_PX = { width: 40, height: 20 }; // A smaller surface hides no word.
const SHADOW_ROWS = [2, 4, 7]; // Below a panel, where its shadow fades.
const SHADOW_SAMPLES = 12; // Along its width.
const SHADOW_SHARE = 0.6; // Of the samples. The others may fall on text.

const panels = new WeakMap<Frame, Region[]>();

/** Panels by their insides. A shadow, or a line that runs up to a panel, joins its outline to other edges. */
export function flatPanelsOf(frame: Frame): Region[] {
  const find = (): Region[] =>
    findSurfaces(frame)
      .filter(({ width, height }) => width >= LEAST_PX.width && height >= LEAST_PX.height)
      .map(({ x, y, width, height }) => grow({ x, y, width, height }, 1));
  if (!panels.has(frame)) panels.set(frame, cachedFor(frame, 'flat panels', find));
  return panels.get(frame)!;
}

/** Whether the ground gets lighter and lighter below `panel`. */
export function hasShadow(frame: Frame, panel: Region): boolean {
  const pixels = pixelsOf(frame);
  const fadesAt = (sample: number): boolean => {
    const x = Math.round(panel.x + (panel.width * (sample + 1)) / (SHADOW_SAMPLES + 1));
    const levels = SHADOW_ROWS.map((row) => inkDistance(pixels[(bottom(panel) + row) * frame.width + x] ?? 0, 0));
    return levels.every((level, at) => at === 0 || level > levels[at - 1]!);
  };
  const samples = Array.from({ length: SHADOW_SAMPLES }, (_, sample) => sample);
  return samples.filter(fadesAt).length >= SHADOW_SHARE * SHADOW_SAMPLES;
}
