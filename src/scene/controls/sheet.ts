import { bottom, gap, overlaps, overlapX, right, sameRow, union, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { layoutOf } from '../../reader/layout.ts';
import type { View } from '../../reader/reader.ts';
import { columnAround, rowAround } from './grid.ts';

/** A spreadsheet's own headings, each as wide as its column or as high as its row. */
export interface Sheet {
  columns: Map<string, Region>;
  rows: Map<string, Region>;
}

const HEADING = { letterAspect: 2.4, numberAspect: 4, shortShare: 0.8, apartHeights: 0.9 }; // Nothing else is in their row.
const SEQUENCE = { least: 3, share: 0.4, reach: 3, missingPitches: 1.5 }; // So many must read as counting on by one.
const MAX_ROWS_TRIED = 8; // Toolbars come first, and look like headings until they are read.
const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';

const sheets = new WeakMap<Frame, Sheet | undefined>();

/** A single letter or digit is hard to read, so each heading is known by its place among the others. */
export async function sheetOf(view: View): Promise<Sheet | undefined> {
  if (!sheets.has(view.frame)) sheets.set(view.frame, await findSheet(view));
  return sheets.get(view.frame);
}

async function findSheet(view: View): Promise<Sheet | undefined> {
  const { frame } = view;
  const { lines } = layoutOf(frame);
  const isShort = ({ width, height }: Region): boolean => width <= HEADING.letterAspect * height;
  const rows = groupsOf(
    lines.filter(isShort).sort((a, b) => a.y - b.y),
    sameRow,
  )
    .map((row) => row.sort((a, b) => a.x - b.x))
    .filter((row) => {
      const apart = row.filter((each, at) => at > 0 && gap(each, row[at - 1]!) > HEADING.apartHeights * each.height);
      const all = lines.filter((line) => overlaps(line, row.reduce(union)));
      return apart.length >= SEQUENCE.least && row.length >= HEADING.shortShare * all.length;
    });
  for (const row of rows.slice(0, MAX_ROWS_TRIED)) {
    const letters = await countOn(view, row, indexOfLetters, 'x');
    const [first] = letters.values();
    if (!first) continue;
    const beside = lines.filter(
      (line) => right(line) < first.x && line.y >= bottom(first) && line.width <= HEADING.numberAspect * line.height,
    );
    for (const column of groupsOf(
      beside.sort((a, b) => a.x - b.x),
      (a, b) => overlapX(a, b) > 0,
    )) {
      const numbers = await countOn(
        view,
        column.sort((a, b) => a.y - b.y),
        (text) => (/^\d+$/.test(text) ? Number(text) : NaN),
        'y',
      );
      if (numbers.size > 0)
        return {
          columns: new Map([...letters].map(([index, box]) => [lettersOf(index), cellOf(frame, box)])),
          rows: new Map([...numbers].map(([index, box]) => [`${index}`, rowAround(frame, box)])),
        };
    }
  }
  return undefined;
}

/** Some apps draw the lines between columns only under the headings. */
function cellOf(frame: Frame, heading: Region): Region {
  const under = { ...heading, y: bottom(rowAround(frame, heading)) + 4, height: 2 * heading.height };
  const { x, width } = columnAround(frame, heading) ?? columnAround(frame, under) ?? heading;
  return { ...heading, x, width };
}

function groupsOf(boxes: readonly Region[], belong: (a: Region, b: Region) => boolean): Region[][] {
  const groups: Region[][] = [];
  for (const box of boxes) {
    const group = groups.find(([first]) => belong(first!, box));
    if (group) group.push(box);
    else groups.push([box]);
  }
  return groups.filter(({ length }) => length >= SEQUENCE.least);
}

async function countOn(
  view: View,
  boxes: Region[],
  valueOf: (text: string) => number,
  axis: 'x' | 'y',
): Promise<Map<number, Region>> {
  const offsets = boxes.map(() => NaN);
  for (const { box, text } of await view.reader.readBoxes(view.frame, boxes, view.progress))
    if (valueOf(text) > 0) offsets[boxes.indexOf(box)] = valueOf(text) - boxes.indexOf(box);
  const isTrusted = (offset: number, at: number): boolean =>
    offsets.some((other, place) => place !== at && Math.abs(place - at) <= SEQUENCE.reach && other === offset);
  const sure = offsets.flatMap((offset, at) => (isTrusted(offset, at) ? [{ at, value: offset + at }] : []));
  const rises = sure.every(({ value }, rank) => rank === 0 || value > sure[rank - 1]!.value);
  if (!rises || sure.length < Math.max(SEQUENCE.least, SEQUENCE.share * boxes.length)) return new Map();
  // Before the first one that was read, only a count that starts at one is sure.
  const [{ at: firstAt, value: firstValue }] = sure as [(typeof sure)[0]];
  if (firstValue > 1 && firstValue - 1 <= Math.min(firstAt, SEQUENCE.reach))
    sure.unshift({ at: firstAt - firstValue + 1, value: 1 });
  const pitches = boxes
    .slice(1)
    .map((box, at) => box[axis] - boxes[at]![axis])
    .sort((a, b) => a - b);
  const counted = new Map<number, Region>();
  sure.forEach(({ at, value }, rank) => {
    const own = boxes[at]!;
    const next = sure[rank + 1];
    counted.set(value, own);
    if (next && next.value - value === next.at - at)
      for (let step = 1; at + step < next.at; step++) counted.set(value + step, boxes[at + step]!);
    // An I or a 1 can be too thin to be found at all. A hidden column leaves no such room.
    const room = next?.value === value + 2 && next.at === at + 1 ? boxes[next.at]![axis] - own[axis] : 0;
    if (room > SEQUENCE.missingPitches * pitches[pitches.length >> 1]!)
      counted.set(value + 1, { ...own, [axis]: own[axis] + Math.round(room / 2) });
  });
  return counted;
}

function indexOfLetters(text: string): number {
  const letters = text.toUpperCase();
  return /^[A-Z]{1,2}$/.test(letters)
    ? [...letters].reduce((sum, each) => sum * ALPHABET.length + ALPHABET.indexOf(each) + 1, 0)
    : NaN;
}

const lettersOf = (index: number): string =>
  index === 0 ? '' : lettersOf(Math.floor((index - 1) / ALPHABET.length)) + ALPHABET[(index - 1) % ALPHABET.length]!;
