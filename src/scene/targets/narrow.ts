import {
  bottom,
  encloses,
  gap,
  grow,
  intersection,
  overlaps,
  overlapX,
  overlapY,
  right,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { SIDES, type Narrowing, type Placing } from '../../language/target.ts';
import { bestOf } from '../../reader/choose.ts';
import { layoutOf } from '../../reader/layout.ts';
import type { TextMatch, View } from '../../reader/reader.ts';
import type { Strictness } from '../../reader/words.ts';
import { sceneOf } from '../scene.ts';
import { sheetOf } from '../controls/sheet.ts';
import { wrapsOn } from '../text/wrapping.ts';
import { inColumn } from './columns.ts';
import { belongsWith, buttonAround, inRow, inPanelOf, isOnSide, rankInRow } from './relations.ts';

const SPACE_HEIGHTS = 0.9; // Of a word with no tall letter. A wider gap is no space.
const NEIGHBOUR_HEIGHTS = 4; // The next two rows of a list are this near.
const NEAR_TIE = { ratio: 1.1, px: 2 }; // A match this little further off than the nearest is as near.

export const LANDMARKS = ['keyColumn', 'row', 'column', 'near', 'within', ...SIDES] as const;
export type Landmark = (typeof LANDMARKS)[number];
export type Landmarks = Partial<Record<Landmark, Mark[]>>;

export interface Mark extends TextMatch {
  /** It is a spreadsheet's own heading, and its box reaches to the lines of its row or column. */
  isHeading?: true;
  /** It is a heading that has been scrolled out of view, above the screen. */
  isAbove?: true;
  /** It stands for the column with this number, counted from the left of each row. */
  rank?: number;
}

/** What is narrowed. Sides go by its `extent`, such as a label together with its control. */
interface Candidate {
  box: Region;
  extent?: Region;
}

export function boundsFor(view: View, { within }: Narrowing): Region {
  return typeof within === 'object' ? intersection(view.bounds, within) : view.bounds;
}

export function isNarrowed(narrowing: Placing): boolean {
  return narrowing.nth !== undefined || LANDMARKS.some((key) => typeof narrowing[key] === 'string');
}

/** Finds the texts that a target is narrowed by. Unless `exact` is false, none matches part of a longer text. */
export async function findLandmarks(
  view: View,
  narrowing: Placing & { text?: string },
  strictness: Strictness,
): Promise<Landmarks> {
  const landmarks: Landmarks = {};
  for (const key of LANDMARKS) {
    const text = narrowing[key];
    if (typeof text !== 'string') continue;
    const heading = await headingOf(view, narrowing, key);
    if (heading) {
      landmarks[key] = heading;
      continue;
    }
    const { matches } = await view.reader.find(view.frame, text, { strictness, within: view.bounds }, view.progress);
    const placed = key === 'row' ? narrow(view.frame, matches, { keyColumn: landmarks.keyColumn }) : matches;
    const labels = placed.filter(
      (match) =>
        (isOwnText(view.frame, match) || (key === 'row' && endsAtColumn(view.frame, match))) &&
        !(key === 'row' && wrapsOn(view.frame, match.lines)),
    );
    const usable =
      narrowing.exact === false
        ? placed
        : labels.length > 0
          ? labels
          : await sharingLine(view, placed, text, narrowing.text);
    const isHeading = key === 'column' || key === 'keyColumn';
    const best = strictness === 'lookalike' ? placed : isHeading ? headingsAmong(usable) : bestOf(usable);
    // A caption that runs into its value counts even where a heading has the same word.
    const captions =
      key === 'rightOf' && labels.length > 0
        ? await sharingLine(
            view,
            placed.filter((match) => !best.includes(match)),
            text,
            narrowing.text,
          )
        : [];
    landmarks[key] = [...best, ...(isHeading ? scrolledAway(view, text, best) : captions)];
  }
  return landmarks;
}

/** A heading is often paler than a label with the same word, and may be found as one line with the next heading. */
function headingsAmong(matches: TextMatch[]): TextMatch[] {
  const best = bestOf(matches, 'any strength');
  return matches.filter((match) => best.includes(match) || (match.isLabel && match.exactCase && match.exactSpacing));
}

/** Whether a match is a text of its own, and no part of a longer one. */
export function isOwnText(frame: Frame, { isLabel, runsOn, box, lines }: TextMatch): boolean {
  // The layout can join a label to the checkbox or the field beside it, and to the text beyond that.
  const isSame = (text: Region): boolean =>
    encloses(grow(box, box.height / 2), text) && overlapX(text, box) > box.width / 2;
  if (runsOn) return false;
  if (isLabel || lines.length > 1) return isLabel;
  const scene = sceneOf(frame);
  const goesOn = (text: Region): boolean =>
    scene.texts().some((other) => {
      const space = other.x - right(text);
      return encloses(lines[0]!, other) && space >= -1 && space < SPACE_HEIGHTS * other.height;
    });
  return scene.partedTexts().some((text) => isSame(text) && !goesOn(text)) || scene.textsBesideIcons().some(isSame);
}

/** Whether a match begins its line, and the rest of that line is the next column, in which other rows begin a text too. */
function endsAtColumn(frame: Frame, { box, lines: [line] }: TextMatch): boolean {
  const isNext = (other: Region): boolean =>
    other.x > right(box) &&
    other.x - right(box) < line!.height &&
    other.x < right(line!) &&
    Math.abs(other.y - box.y) < NEIGHBOUR_HEIGHTS * line!.height;
  const starts = layoutOf(frame)
    .lines.filter(isNext)
    .map(({ x }) => x);
  return box.x - line!.x <= 2 && starts.some((x) => starts.filter((other) => Math.abs(other - x) <= 2).length >= 2);
}

/** The landmarks whose line has nothing else but the text that is sought, as "Total" has in "Total $5". */
async function sharingLine(view: View, parts: TextMatch[], landmark: string, sought?: string): Promise<TextMatch[]> {
  const shared: TextMatch[] = [];
  for (const part of sought ? parts : [])
    for (const text of [`${landmark} ${sought}`, `${sought} ${landmark}`]) {
      const { matches } = await view.reader.find(
        view.frame,
        text,
        { strictness: 'label', within: part.lines[0] },
        view.progress,
      );
      if (matches.some(({ isLabel, box }) => isLabel && overlaps(box, part.box))) shared.push(part);
    }
  return shared;
}

export const markAt = (box: Region): Mark => ({
  box,
  lines: [box],
  whole: true,
  isLabel: true,
  struck: 'no',
  exactCase: true,
  exactSpacing: true,
  contrast: 0,
});

/** A long table's heading still says where its column is once it has left the screen. */
function scrolledAway({ headings }: View, text: string, shown: readonly Mark[]): Mark[] {
  const gone = (headings?.get(text) ?? []).filter((old) => !shown.some(({ box }) => Math.abs(box.x - old.x) <= 2));
  headings?.set(text, [...gone, ...shown.filter(({ isLabel }) => isLabel).map(({ box }) => box)]);
  return gone.map((box) => ({ ...markAt({ ...box, y: -box.height }), isAbove: true }));
}

/** On a spreadsheet, a letter is a column. A number is a row if that row is on screen, or the column is a letter. */
async function headingOf(view: View, placing: Placing, key: Landmark): Promise<Mark[] | undefined> {
  if (key === 'row' && view.row)
    return [{ ...markAt({ ...view.row, x: -view.row.width }), lines: [], isHeading: true }];
  const row = placing.row ?? '';
  const column = (key === 'keyColumn' ? placing.keyColumn : placing.column) ?? '';
  if (key === 'keyColumn' && /^[1-9]\d?$/.test(column))
    return [{ ...markAt(view.bounds), lines: [], rank: Number(column) }];
  const isLetter = /^[A-Z]{1,2}$/.test(column);
  const isColumn = key === 'column' || key === 'keyColumn';
  const sheet = (isColumn ? isLetter : key === 'row' && /^\d+$/.test(row)) && (await sheetOf(view));
  if (!sheet) return undefined;
  const box = isColumn ? sheet.columns.get(column) : sheet.rows.get(row);
  if (box) return [{ ...markAt(box), isHeading: true }];
  return column.length === 1 && isLetter ? [] : undefined;
}

export function missingLandmark(narrowing: Placing, landmarks: Landmarks): string | undefined {
  const key = LANDMARKS.find((each) => landmarks[each]?.length === 0);
  const where =
    key === 'row' && narrowing.keyColumn ? `in the column ${JSON.stringify(narrowing.keyColumn)}` : 'on screen';
  return key && `The "${key}" text ${JSON.stringify(narrowing[key])} is not ${where}.`;
}

/** `nth` is left to the caller, which may want to rank the candidates first. */
export function narrow<T extends Candidate>(frame: Frame, candidates: readonly T[], landmarks: Landmarks): T[] {
  const { row, keyColumn, column, near, within } = landmarks;
  let kept = [...candidates];
  if (keyColumn && !row) kept = kept.filter(({ box }) => keyColumn.some((mark) => isInColumnOf(frame, box, mark)));
  if (within) kept = within.flatMap(({ box }) => inPanelOf(frame, box, kept));
  if (row) kept = kept.filter(({ box }) => row.some((mark) => isInRowOf(frame, box, mark)));
  if (column) kept = kept.filter(({ box }) => column.some((mark) => isInColumnOf(frame, box, mark)));
  const sides = SIDES.flatMap((side) => (landmarks[side] ? [{ side, marks: landmarks[side] }] : []));
  const extentOf = ({ box, extent }: T): Region => extent ?? buttonAround(frame, box) ?? box;
  for (const { side, marks } of sides)
    kept = kept.filter((each) => marks.some((mark) => isOnSide(frame, side, extentOf(each), mark.box)));
  // Each of several landmarks has a nearest match of its own, so that two of them are two matches.
  for (const { side, marks } of sides)
    kept = marks.flatMap((mark) =>
      nearest(kept, (each) =>
        isOnSide(frame, side, extentOf(each), mark.box) ? gap(mark.box, extentOf(each)) : Infinity,
      ),
    );
  if (near)
    kept = nearest(kept, ({ box }) =>
      Math.min(...near.map((mark) => (overlaps(mark.box, box) ? Infinity : gap(mark.box, box)))),
    );
  return [...new Set(kept)];
}

function nearest<T>(candidates: readonly T[], distance: (candidate: T) => number): T[] {
  const least = Math.min(...candidates.map(distance));
  return candidates.filter(
    (each) => distance(each) <= least * NEAR_TIE.ratio + NEAR_TIE.px && distance(each) < Infinity,
  );
}

const isInRowOf = (frame: Frame, box: Region, mark: Mark): boolean =>
  mark.isHeading ? box.x > right(mark.box) && overlapY(box, mark.box) > box.height / 2 : inRow(frame, box, mark.box);

const isInColumnOf = (frame: Frame, box: Region, mark: Mark): boolean =>
  mark.rank
    ? rankInRow(frame, box) === mark.rank
    : mark.isHeading || mark.isAbove
      ? box.y > bottom(mark.box) && overlapX(box, mark.box) > Math.min(box.width, mark.box.width) / 2
      : inColumn(frame, box, headingBoxOf(mark));

/** The whole line of a heading, unless that holds the next heading too. */
export const headingBoxOf = ({ whole, isLabel, box, lines }: Mark): Region => (isLabel && !whole ? box : lines[0]!);

/** For a check, `near` means in the same row, line or small panel. Being the nearest proves nothing. */
export function narrowForCheck<T extends Candidate>(frame: Frame, all: readonly T[], landmarks: Landmarks): T[] {
  const isNear = ({ box }: T): boolean => landmarks.near?.some((mark) => belongsWith(frame, box, mark.box)) ?? true;
  return narrow(frame, all.filter(isNear), landmarks);
}

export function pickNth<T>(candidates: T[], nth: number | undefined): T[] {
  return nth === undefined ? candidates : candidates.slice(nth - 1, nth);
}
/** A text that was found, with the lines that it and its landmarks were read from. */
export interface Match {
  box: Region;
  lines: Region[];
  whole: ('text' | Landmark)[];
  point?: Point;
}

export function withLandmarks({ box, lines, whole }: TextMatch, landmarks: Landmarks): Match {
  const others = landmarkLines(landmarks);
  return { box, lines: [...lines, ...others.lines], whole: whole ? ['text', ...others.whole] : others.whole };
}

export function landmarkLines(landmarks: Landmarks): Pick<Match, 'lines' | 'whole'> {
  return {
    lines: LANDMARKS.flatMap((key) => landmarks[key]?.flatMap((match) => (match.isAbove ? [] : match.lines)) ?? []),
    whole: LANDMARKS.filter((key) => landmarks[key]?.every((match) => match.whole)),
  };
}
