import {
  bottom,
  centre,
  contains,
  encloses,
  grow,
  overlaps,
  overlapX,
  right,
  sameRow,
  smallest,
  union,
  type Region,
} from '../../core/geometry.ts';
import { type Frame } from '../../image/frame.ts';
import type { Side } from '../../language/target.ts';
import { layoutOf } from '../../reader/layout.ts';
import { sceneOf } from '../scene.ts';

// Heights are those of the landmark's text.
const ROW_HEIGHTS = 6; // Two rules further apart than this enclose a section, not a row.
const PANEL_HEIGHTS = 4; // A lower box is the text's own button or field.
const SMALL_PANEL_HEIGHTS = 18; // A card. A taller panel holds several things.
const CAPTION_HEIGHTS = 2.5; // A value stands this far under its caption at most.

/** In the same row or small panel, or right under it. */
export function belongsWith(frame: Frame, box: Region, mark: Region): boolean {
  const { lines } = layoutOf(frame);
  const { boxes, rules } = layoutOf(frame, 'faint');
  const both = union(box, mark);
  const panelOf = (each: Region): Region | undefined =>
    smallest(boxes.filter((panel) => encloses(panel, each) && panel.height > PANEL_HEIGHTS * mark.height));
  const own = panelOf(box);
  const marks = panelOf(mark);
  const areApart = own && marks && !overlaps(own, marks);
  if (areApart || inRow(frame, box, mark)) return !areApart;
  const top = Math.min(bottom(box), bottom(mark));
  const base = Math.max(box.y, mark.y);
  if (rules.some((rule) => rule.y >= top && rule.y <= base && overlapX(rule, both) >= both.width - 2)) return false;
  // In a table, each of the two has a cell of its own where the other stands.
  const cellAt = (row: Region, column: Region): boolean =>
    lines.some((line) => sameRow(line, row) && overlapX(line, column) > 0 && !overlaps(line, row));
  if (cellAt(box, mark) && cellAt(mark, box)) return false;
  if (marks && encloses(marks, box) && marks.height <= SMALL_PANEL_HEIGHTS * mark.height) return true;
  const lineOf = (each: Region): Region => lines.find((line) => overlaps(line, each)) ?? each;
  const isBetween = (line: Region): boolean => line.y >= top && bottom(line) <= base && overlapX(line, both) > 0;
  const isAlone = (each: Region): boolean => lineOf(each).width < each.width + 2 * each.height;
  const isBelow = box.y > mark.y && base - top <= CAPTION_HEIGHTS * mark.height && overlapX(lineOf(box), mark) > 0;
  return isBelow && !lines.some(isBetween) && (isAlone(box) || isAlone(mark));
}

/** Level with the mark, or between the same two rules of a table whose rows are higher than a line, or in a cell beside its cell. */
export function inRow(frame: Frame, box: Region, mark: Region): boolean {
  if (sameRow(box, mark)) return true;
  const rules = layoutOf(frame, 'faint').rules.filter((rule) => overlapX(rule, box) > 0 && overlapX(rule, mark) > 0);
  const top = Math.max(...rules.map(({ y }) => y).filter((y) => y < mark.y));
  const base = Math.min(...rules.map(({ y }) => y).filter((y) => y > mark.y));
  if (base - top < ROW_HEIGHTS * mark.height && centre(box).y > top && centre(box).y < base) return true;
  if (Math.abs(box.y - mark.y) >= ROW_HEIGHTS * mark.height) return false;
  const cellsOf = (each: Region): Region[] =>
    sceneOf(frame)
      .enclosures()
      .filter((cell) => cell.height < ROW_HEIGHTS * mark.height && contains(cell, centre(each)));
  const slack = mark.height / 2;
  const isLevel = (a: Region, b: Region): boolean =>
    overlapX(a, b) <= 0 && Math.abs(a.y - b.y) <= slack && Math.abs(bottom(a) - bottom(b)) <= slack;
  const isAlone = (cell: Region, own: Region): boolean =>
    sceneOf(frame)
      .texts()
      .every((text) => !contains(cell, centre(text)) || sameRow(text, own));
  return cellsOf(box).some(
    (cell) => isAlone(cell, box) && cellsOf(mark).some((other) => isLevel(cell, other) && isAlone(other, mark)),
  );
}

/** Those in the group that has `mark` as its title, or else in the smallest panel or dialog that holds it. */
export function inPanelOf<T extends { box: Region }>(frame: Frame, mark: Region, candidates: T[]): T[] {
  const scene = sceneOf(frame);
  const titled = scene.groups().filter(({ title }) => title && contains(title, centre(mark)));
  const tall = layoutOf(frame, 'faint').boxes.filter((box) => box.height > PANEL_HEIGHTS * mark.height);
  const around = [...tall, ...scene.groups().map(({ box }) => box)].filter((box) => encloses(box, mark));
  const dialog = scene.dialogAt(mark);
  const panel =
    smallest(titled.map(({ box }) => box)) ??
    smallest(dialog ? [...around, dialog] : around) ??
    entryAround(frame, mark);
  return panel ? candidates.filter(({ box }) => contains(grow(panel, 1), centre(box))) : [];
}

/** The entry of a list that `mark` heads: a card, or what stands between two rules. */
export function entryAround(frame: Frame, mark: Region): Region | undefined {
  const rules = layoutOf(frame, 'faint').rules.filter((rule) => overlapX(rule, mark) > mark.width / 2);
  const [under] = rules.filter(({ y }) => y > bottom(mark) + mark.height).sort((a, b) => a.y - b.y);
  const top = mark.y - (mark.height >> 1);
  const bands = under ? [{ ...under, y: top, height: under.y - top }] : [];
  const cards = sceneOf(frame)
    .enclosures()
    .filter((box) => encloses(box, mark));
  return smallest([...bands, ...cards].filter(({ height }) => height < SMALL_PANEL_HEIGHTS * mark.height));
}

/** A box that holds both, and is too high for a row and too narrow for a table. */
export function cardAround(frame: Frame, key: Region, control: Region): Region | undefined {
  const scene = sceneOf(frame);
  const isCard = ({ width, height }: Region): boolean =>
    width < frame.width / 2 && height > (PANEL_HEIGHTS + 1) * scene.unit && height < SMALL_PANEL_HEIGHTS * scene.unit;
  return scene.enclosures().find((box) => isCard(box) && encloses(box, key) && encloses(box, control));
}

/** On that side of the mark, and in line with it. */
export function isOnSide(frame: Frame, side: Side, box: Region, mark: Region): boolean {
  const { x, y } = centre(box);
  const slack = mark.height;
  if (overlaps(box, grow(mark, -2))) return false;
  if (side === 'leftOf' || side === 'rightOf')
    return (side === 'leftOf' ? x < mark.x : x > right(mark)) && inRow(frame, box, mark);
  const lineOf = (each: Region): Region =>
    union(each, layoutOf(frame).lines.find((line) => overlaps(line, each)) ?? each);
  return (
    (side === 'above' ? y < mark.y : y > bottom(mark)) &&
    !sameRow(box, mark) &&
    overlapX(lineOf(box), lineOf(mark)) > -slack
  );
}

export function buttonAround(frame: Frame, text: Region): Region | undefined {
  const control = sceneOf(frame).controlAt(centre(text));
  return control?.role === 'button' && !control.isBare ? control.box : undefined;
}

/** A sidebar's entry can be level with a table's row by chance, but it stands in another panel. */
export function isDivided(frame: Frame, a: Region, b: Region): boolean {
  const scene = sceneOf(frame);
  const panels = [...layoutOf(frame, 'faint').boxes, ...scene.enclosures()].filter(
    (box) => box.height > (PANEL_HEIGHTS + 1) * scene.unit,
  );
  return panels.some((panel) => encloses(panel, a) !== encloses(panel, b));
}

/** The words that are level with `box` in its panel, from the left. */
export const rowOf = (frame: Frame, box: Region): Region[] =>
  sceneOf(frame)
    .words()
    .filter((text) => sameRow(text, box) && !isDivided(frame, text, box))
    .sort((a, b) => a.x - b.x);

/** Which text of its row it is, counted from 1. */
export const rankInRow = (frame: Frame, box: Region): number =>
  rowOf(frame, box).filter((text) => right(text) <= box.x).length + 1;
