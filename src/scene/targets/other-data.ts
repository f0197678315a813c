import {
  bottom,
  centre,
  encloses,
  grow,
  intersection,
  overlaps,
  overlapX,
  sameRow,
  smallest,
  whole,
  type Region,
} from '../../core/geometry.ts';
import { cloneFrame, crop, paste, type Frame } from '../../image/frame.ts';
import { INK_LEVELS, inkOf } from '../../image/ink.ts';
import type { ReadLine, View } from '../../reader/reader.ts';
import { sceneOf } from '../scene.ts';
import type { TextKinds } from '../text/kinds.ts';
import { isNamedByGoal, isValue, type Clues } from './clues.ts';
import { cardAround } from './relations.ts';
import type { Trial } from './trial.ts';

// A unit is the height of the screen's usual text.
const MOST_ROW_UNITS = 5;
const LEAST_PANEL_UNITS = 8;

/**
 * The frame as it might be with other data. Each record that the goal does not name is spelt differently, and so is all
 * that is in another layer. If `box` is in a row of data, another such row is put above it.
 */
export function withOtherData(view: View, kinds: TextKinds, box: Region, clues: Clues): Trial {
  const frame = cloneFrame(view.frame);
  const own = kinds.inLayerOf(box);
  const isData = (line: ReadLine): boolean => kinds.of(line) === 'data';
  const mayChange = (line: ReadLine): boolean =>
    !own.includes(line) || kinds.of(line) === 'content' || (isData(line) && !isNamedByGoal(line.text, clues));
  // The same word elsewhere is a rival of the target, which must stay one.
  const names = kinds.texts.filter((line) => overlaps(line.box, box)).map(({ text }) => text);
  const isOwnName = (line: ReadLine): boolean => names.includes(line.text) && kinds.of(line) !== 'content';
  for (const line of kinds.texts) if (!isOwnName(line) && mayChange(line)) respell(frame, line.box);

  const level = own.filter(
    (line) => sameRow(line.box, box) && !overlaps(line.box, box) && !kinds.areApart(line.box, box),
  );
  // A text that stands only once names its row itself.
  const isCommand = names.length === 0 || own.filter(({ text }) => names.includes(text)).length > names.length;
  const cell =
    level.find((line) => isValue(line.text, clues) && isData(line)) ??
    level.find((line) => isCommand && isData(line) && kinds.isInTable(line));
  const band = cell && !cardAround(view.frame, cell.box, box) && bandAround(view.frame, box, cell.box, own);
  if (!band || bottom(band) + band.height > bottom(view.bounds)) return { view: { ...view, frame }, box };
  const rest = crop(frame, { ...band, height: frame.height - band.y - band.height });
  paste(frame, rest, { x: band.x, y: bottom(band) });
  for (const line of own.filter((each) => encloses(band, each.box) && isData(each) && !mayChange(each)))
    if (!isOwnName(line) || clues.shareOfValues(line.text) > 0) respell(frame, line.box);
  return { view: { ...view, frame }, box: { ...box, y: box.y + band.height } };
}

/** Moves the first letters of a text to its end. It stays as long and as legible as it was. */
function respell(frame: Frame, text: Region): void {
  const { width, height, strength } = inkOf(frame, text);
  const inkAt = (x: number): number =>
    Array.from({ length: height }, (_, y) => strength[y * width + x]!).filter((level) => level > INK_LEVELS.weak)
      .length;
  const middle = Array.from({ length: width >> 1 }, (_, step) => (width >> 2) + step);
  const [cut] = middle.sort((a, b) => inkAt(a) - inkAt(b));
  if (!cut) return;
  const line = intersection({ ...grow(text, 0, 1), width: text.width + 1 }, whole(frame));
  const start = crop(frame, { ...line, width: cut });
  paste(frame, crop(frame, { ...line, x: line.x + cut, width: line.width - cut }), line);
  paste(frame, start, { x: line.x + line.width - cut, y: line.y });
}

/** The row that holds `box` and `cell`, as wide as its panel. It reaches half way to the text above that cell. */
function bandAround(frame: Frame, box: Region, cell: Region, texts: readonly ReadLine[]): Region | undefined {
  const scene = sceneOf(frame);
  const above = texts.filter((line) => bottom(line.box) <= cell.y && overlapX(cell, line.box) > 0);
  const nearest = Math.max(...above.map((line) => centre(line.box).y));
  const height = Math.min(Math.round(centre(box).y - nearest), Math.round(MOST_ROW_UNITS * scene.unit));
  const panels = [...scene.panels(), ...scene.groups().map((group) => group.box)].filter(
    (each) => encloses(each, box) && each.height > LEAST_PANEL_UNITS * scene.unit,
  );
  const { x, width } = smallest(panels) ?? whole(frame);
  const band = { x, width, y: centre(box).y - (height >> 1), height };
  return encloses(band, box) && encloses(whole(frame), band) ? band : undefined;
}
