import {
  area,
  bottom,
  encloses,
  grow,
  overlaps,
  overlapY,
  right,
  smallest,
  union,
  whole,
  type Region,
} from '../../core/geometry.ts';
import { pageTopOf } from '../../image/browser-window.ts';
import { brightnessOf, colourAt, fillOf, surroundingsOf } from '../../image/colours.ts';
import { colourDistance, type Frame } from '../../image/frame.ts';
import { inkOf } from '../../image/ink.ts';
import type { Control } from './control.ts';
import type { Surroundings } from './inputs.ts';

// A unit is the height of the screen's usual text.
const SIZE = { minWidthUnits: 12, minHeightUnits: 5, maxShare: 0.85, marginPx: 4 }; // It stands clear of the screen's edges.
const BACKDROP = { contrastShare: 0.72, minLines: 2, linesShare: 0.85, levels: 6 }; // Text behind it keeps this much at most.
const CUT = { lines: 3, sides: 2, fromPx: 7, lengthPx: 14, levels: 14 }; // Lines that run into its sides from behind.
const BAR = { maxUnits: 7, borderPx: 4 }; // A title or a row of buttons, on a surface of its own.

/** The dialog in front: a panel with a backdrop around it, or with buttons and things that it cuts off. */
export function findDialog(
  { frame, unit, texts }: Surroundings,
  panels: readonly Region[],
  controls: readonly Control[],
): Region | undefined {
  const clear = grow(whole(frame), -SIZE.marginPx);
  const candidates = panels
    .filter(({ width, height }) => width >= SIZE.minWidthUnits * unit && height >= SIZE.minHeightUnits * unit)
    .map((panel) => withBars(panel, panels, unit))
    .filter((panel) => encloses(clear, panel) && area(panel) < SIZE.maxShare * area(frame));
  if (candidates.length === 0) return undefined;
  const lines = texts
    .filter((box) => box.y > pageTopOf(frame) && box.width > 2 * box.height)
    .map((box) => ({ box, contrast: inkOf(frame, box).contrast }));
  const hasBackdrop = (panel: Region): boolean => {
    const [inside, outside] = [true, false].map((wanted) => lines.filter(({ box }) => overlaps(panel, box) === wanted));
    const usual = inside!.map(({ contrast }) => contrast).sort((a, b) => a - b)[inside!.length >> 1] ?? 0;
    const dimmed = outside!.filter(({ contrast }) => contrast < BACKDROP.contrastShare * usual);
    const isDarker =
      brightnessOf(surroundingsOf(frame, grow(panel, unit))) < brightnessOf(fillOf(frame, panel)) - BACKDROP.levels;
    return isDarker && dimmed.length >= Math.max(BACKDROP.minLines, BACKDROP.linesShare * outside!.length);
  };
  const isWindow = (panel: Region): boolean =>
    controls.some(({ role, box }) => role === 'button' && encloses(panel, box)) && cutsOff(frame, panel);
  return candidates.filter(hasBackdrop).sort((a, b) => area(b) - area(a))[0] ?? smallest(candidates.filter(isWindow));
}

/** With the surfaces of the same width right above and below it. */
function withBars(panel: Region, all: readonly Region[], unit: number): Region {
  const next = all.find(
    (other) =>
      Math.abs(other.x - panel.x) <= 2 &&
      Math.abs(other.width - panel.width) <= BAR.borderPx &&
      overlapY(other, panel) > -BAR.borderPx &&
      !encloses(grow(panel, 2), other) &&
      other.height < BAR.maxUnits * unit,
  );
  return next ? withBars(union(panel, next), all, unit) : panel;
}

function cutsOff(frame: Frame, panel: Region): boolean {
  const steps = Array.from({ length: CUT.lengthPx }, (_, step) => CUT.fromPx + step);
  const count = (length: number, at: (along: number, out: number) => number): number => {
    const isLine = (along: number): boolean =>
      steps.every((out) => colourDistance(at(along, out), at(along + 1, out)) >= CUT.levels);
    return Array.from({ length: length - 2 * CUT.fromPx }, (_, along) => along + CUT.fromPx).filter(
      (along) => isLine(along) && !isLine(along - 1),
    ).length;
  };
  const sides = [
    count(panel.height, (along, out) => colourAt(frame, panel.x - out, panel.y + along)),
    count(panel.height, (along, out) => colourAt(frame, right(panel) + out, panel.y + along)),
    count(panel.width, (along, out) => colourAt(frame, panel.x + along, bottom(panel) + out)),
  ];
  return sides.filter((lines) => lines >= CUT.lines).length >= CUT.sides;
}
