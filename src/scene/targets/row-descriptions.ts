import {
  bottom,
  centre,
  contains,
  gap,
  grow,
  overlaps,
  overlapX,
  sameRow,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import type { Target } from '../../language/target.ts';
import type { ReadLine, View } from '../../reader/reader.ts';
import { sheetOf } from '../controls/sheet.ts';
import { sceneOf } from '../scene.ts';
import type { TextKinds } from '../text/kinds.ts';
import { isLink } from './by-text.ts';
import { isValue, type Clues, type Description } from './clues.ts';
import { textsOn } from './describe.ts';
import { headingOver } from './heading.ts';
import type { Hit } from './hit.ts';
import { locate } from './locate.ts';
import { cardAround, inRow, rankInRow, rowOf } from './relations.ts';

const TRIED = { headings: 2, nth: 12 }; // Each try is a search.
const NEXT_ROW_HEIGHTS = 4; // Of a cell's text, to the one above or below it.

/** The variable's value that names the row of `box`. */
export function keyOfRow({ frame }: View, kinds: TextKinds, box: Region, clues: Clues): ReadLine | undefined {
  const isTyped = (line: ReadLine): boolean => {
    const holder = sceneOf(frame).controlAt(centre(line.box));
    // A row that is highlighted can look like a field.
    return kinds.of(line) === 'content' && (holder?.box === box || !contains(holder!.box, centre(box)));
  };
  return kinds
    .inLayerOf(box)
    .filter((line) => isValue(line.text, clues) && !overlaps(line.box, box) && !isTyped(line))
    .filter((line) => inRow(frame, box, line.box) && !kinds.areApart(line.box, box))
    .sort((a, b) => clues.shareOfValues(b.text) - clues.shareOfValues(a.text))[0];
}

/** Even a control that is alone today belongs to its row: tomorrow the only row may be someone else's. */
export async function* descriptionsInRow(
  view: View,
  kinds: TextKinds,
  { hit, point, names }: { hit: Hit; point: Point; names: Description[] },
  key: ReadLine,
  clues: Clues,
): AsyncGenerator<Description, void> {
  const { texts } = kinds;
  const keyColumn = await keyColumnOf(view, key.box, texts, clues);
  const row = { row: key.text, ...keyColumn, exact: true };
  const isCell = hit.kind === 'blank' || (hit.kind === 'text' && isRecordsOwn(view.frame, hit.line, texts));
  const column = await headingOf(view, hit.box, texts, clues);
  if (isCell) yield* cellsAt(view, kinds, point, row, column);
  // A checkbox beside its only text has that as its label.
  const labelled = row.keyColumn || hit.kind !== 'control' ? [] : names.filter(({ target }) => target.label);
  const unlabelled = names.filter(({ target }) => target.label === undefined);
  // A click on a row's plain text, with no typing after it, only picks the row.
  if (isCell && !clues.isTypedInto)
    yield { target: { text: key.text, ...inColumn(keyColumn), exact: true }, box: key.box, isLastResort: true };
  // Cards side by side share a row, and a count along it would pick another card tomorrow.
  const card = cardAround(view.frame, key.box, hit.box);
  for (const name of card && !isCell ? unlabelled : [])
    yield { ...name, target: { ...name.target, within: key.text, exact: true } };
  const counts = Array.from({ length: card ? 0 : TRIED.nth }, (_, at) => ({ nth: at + 1 }));
  for (const name of unlabelled)
    for (const more of [{}, ...(column ? [{ column }] : []), ...counts])
      yield { ...name, target: { ...name.target, ...row, ...more }, ...(isCell && { isLastResort: true }) };
  for (const name of labelled) yield { ...name, target: { ...name.target, exact: true } };
}

/** Whether another row would have another text here. A word on a link or a button, or in other rows too, is a command. */
function isRecordsOwn(frame: Frame, { text, box }: ReadLine, texts: readonly ReadLine[]): boolean {
  if (!/^[\p{L} ….-]+$/u.test(text)) return true;
  const isRepeated = texts.some((other) => other.box !== box && other.text === text);
  return !isRepeated && !sceneOf(frame).roleAt(centre(box)) && !isLink(frame, box);
}

/** The cell at `point`, by its row and a heading above it. */
async function* cellsAt(
  view: View,
  kinds: TextKinds,
  point: Point,
  row: Target,
  own: string | undefined,
): AsyncGenerator<Description, void> {
  const offOf = ({ box }: ReadLine): number => Math.abs(centre(box).x - point.x);
  const headings = kinds.texts
    .filter((line) => bottom(line.box) < point.y && kinds.of(line) === 'heading')
    .sort((a, b) => offOf(a) - offOf(b));
  for (const column of own ? [own] : headings.slice(0, TRIED.headings).map(({ text }) => text)) {
    const found = await locate(view, { ...row, column });
    if (found.kind === 'found' && contains(grow(found.box, 2), point))
      yield { target: { ...row, column }, box: found.box };
  }
}

/** How a text that is itself the key says which column it is in. */
export const inColumn = ({ keyColumn }: { keyColumn?: string }): Target =>
  !keyColumn ? {} : /^\d+$/.test(keyColumn) ? { keyColumn } : { column: keyColumn };

async function headingOf(
  view: View,
  cell: Region,
  texts: readonly ReadLine[],
  clues: Clues,
): Promise<string | undefined> {
  const [letter] =
    [...((await sheetOf(view))?.columns ?? [])].find(([, box]) => overlapX(box, cell) > cell.width / 2) ?? [];
  const own = letter ?? headingOver(view.frame, cell, texts)?.text;
  const [start] = clues.unscrolled ?? [];
  if (own !== undefined || !start) return own && clues.shareOfValues(own) === 0 ? own : undefined;
  const before = await textsOn(start, clues.isPrivate);
  const lowest = before.filter(({ box }) => Math.abs(box.x - cell.x) <= 2).at(-1);
  return lowest && headingOver(start.frame, lowest.box, before)?.text;
}

/** A row with one text needs none. */
export async function keyColumnOf(
  view: View,
  cell: Region,
  texts: readonly ReadLine[],
  clues: Clues,
): Promise<{ keyColumn?: string }> {
  const keyColumn = await headingOf(view, cell, texts, clues);
  if (keyColumn) return { keyColumn };
  const isUnder = (own: Region, line: ReadLine): boolean =>
    Math.abs(line.box.x - own.x) <= 2 && !sameRow(line.box, own) && gap(line.box, own) < NEXT_ROW_HEIGHTS * own.height;
  const columns = rowOf(view.frame, cell).filter((own) => texts.some((line) => isUnder(own, line)));
  return columns.length > 1 && columns.includes(cell) ? { keyColumn: `${rankInRow(view.frame, cell)}` } : {};
}
