import {
  around,
  bottom,
  centre,
  contains,
  encloses,
  gap,
  grow,
  overlaps,
  overlapX,
  right,
  union,
  type Region,
} from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import type { ControlRole, Target } from '../../language/target.ts';
import { layoutOf } from '../../reader/layout.ts';
import type { View } from '../../reader/reader.ts';
import { isInput } from '../controls/control.ts';
import { columnAround, rowAround } from '../controls/grid.ts';
import { doubtfulField } from '../controls/likely-field.ts';
import { sceneOf } from '../scene.ts';
import { COLUMN_REACH_HEIGHTS, headingCellOf } from './columns.ts';
import { inFrontDialog, onlyOf, placeOf, type Location, type Place } from './location.ts';
import { boundsFor, headingBoxOf, narrow, pickNth, type Landmarks, type Mark } from './narrow.ts';
import { isDivided } from './relations.ts';

/** The cell where a row and a column cross, even if it is empty. */
export function byCell(view: View, target: Target, landmarks: Landmarks, roles: readonly ControlRole[] = []): Location {
  const { frame } = view;
  const all = landmarks.row!.flatMap((row) => {
    const hasText = ({ box }: Place): boolean =>
      sceneOf(frame)
        .texts()
        .some((text) => contains(box, centre(text)));
    const isBefore = (cell: Place): boolean => cell.box.x < row.box.x && !hasText(cell);
    // A sidebar may list the name of a column.
    const above = landmarks.column!.filter((column) => {
      const cell = !column.isAbove && cellAt(frame, row, column);
      return cell && !(isBefore(cell) && isDivided(frame, around(cell.point), row.box));
    });
    // Further up, the same word is the label of a form, or the heading of another table.
    const own = above.filter((column) => !above.some(({ box }) => box.y > bottom(column.box)));
    // Of two tables side by side, the row's text is in the one whose heading follows it, if the other has nothing there.
    const cells = own.map((column) => cellAt(frame, row, column)!);
    return cells.some((cell) => cell.box.x > row.box.x && hasText(cell))
      ? cells.filter((cell) => !isBefore(cell))
      : cells;
  });
  const distinct = all.filter((cell, at) => !all.slice(0, at).some((other) => overlaps(grow(other.box, -2), cell.box)));
  const inBounds = distinct.filter(({ point }) => contains(boundsFor(view, target), point));
  const kept = narrow(frame, inBounds, { ...landmarks, row: undefined, keyColumn: undefined, column: undefined });
  const cells = target.nth ? pickNth(kept, target.nth) : inFrontDialog(frame, kept);
  return onlyOf(
    cells.map((cell) => (cell.isCell && roles.includes('field') ? (fieldAmongButtons(frame, cell.box) ?? cell) : cell)),
    'The "row" text is not in the table under the "column" text.',
  );
}

/** A cell may hold a field with its unit and its buttons. The field is the widest of those. */
function fieldAmongButtons(frame: Frame, cell: Region): Place | undefined {
  const scene = sceneOf(frame);
  const controls = scene.controls().filter(({ box }) => contains(cell, centre(box)) && box.width < cell.width);
  const parts = scene.enclosures().filter((box) => contains(cell, centre(box)) && box.width < cell.width / 2);
  const [input, other] = controls.filter((each) => isInput(each) && !each.isDoubtful);
  if (controls.length < 2) return undefined;
  if (input && !other) return placeOf(input);
  const [widest, second] = parts.sort((a, b) => b.width - a.width);
  return widest && second && scene.texts().some((text) => contains(widest, centre(text)))
    ? placeOf(doubtfulField(widest))
    : undefined;
}

function cellAt(frame: Frame, row: Mark, column: Mark): Place | undefined {
  const scene = sceneOf(frame);
  const heading = headingBoxOf(column);
  // A search field or a formula bar repeats a text of the table.
  const isInField = ({ box, isHeading }: Mark): boolean => {
    const control = isHeading ? undefined : scene.controlAt(centre(box));
    return (
      control?.role === 'field' &&
      !control.isDoubtful &&
      overlapX(control.box, heading) > 0 &&
      overlapX(control.box, row.box) > 0
    );
  };
  if (row.box.y < bottom(heading) || isInField(row) || isInField(column)) return undefined;
  const { y, height } = row.isHeading ? row.box : rowAround(frame, row.box);
  const ruled = column.isHeading ? heading : (columnAround(frame, heading) ?? headingCellOf(frame, heading));
  const controls = scene.controls().filter(({ isDoubtful }) => !isDoubtful);
  const inCell = <T extends { box: Region }>(things: readonly T[]): T[] =>
    ruled
      ? things.filter(({ box }) => contains({ ...ruled, y, height }, centre(box)))
      : narrow(frame, things, { row: [row], column: [column] }).filter(({ box }) => isLinedUp(frame, box, heading));
  const texts = inCell(scene.texts().map((box) => ({ box })));
  const [control, other] = inCell(controls);
  const content = [...texts, ...(control ? [control] : [])].map(({ box }) => box);
  const box = ruled
    ? { ...ruled, y, height }
    : content.length > 0
      ? grow(content.reduce(union), 2)
      : { ...heading, y, height };
  const isOwn =
    control && !other && (control.role !== 'field' || control.box.width < box.width - 2 || !ruled) && !column.isHeading;
  if (isOwn) return { ...placeOf(control), box };
  // A link in a cell is only as wide as its text.
  return {
    box,
    point: centre(
      texts.length === 1 && !column.isHeading && encloses(grow(box, 2), texts[0]!.box) ? texts[0]!.box : box,
    ),
    isCell: true,
  };
}

/** Beside an empty cell may stand a column with no heading. What is not under the heading must line up with what is. */
function isLinedUp(frame: Frame, box: Region, heading: Region): boolean {
  const under = layoutOf(frame).lines.filter(
    (line) =>
      line.y > bottom(heading) && overlapX(line, heading) > 0 && gap(line, box) < COLUMN_REACH_HEIGHTS * heading.height,
  );
  const edgesOf = (each: Region): number[] => [each.x, centre(each).x, right(each)];
  const linesUp = (line: Region): boolean =>
    edgesOf(line).some((edge, at) => Math.abs(edge - edgesOf(box)[at]!) <= heading.height / 2);
  return overlapX(box, heading) > 0 || under.length === 0 || under.some(linesUp);
}
