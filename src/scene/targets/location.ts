import { centre, contains, formatPoint, type Point, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { pointIn, type Control } from '../controls/control.ts';
import { sceneOf } from '../scene.ts';
import type { Landmarks, Match } from './narrow.ts';

/** Where to click, and what that point belongs to. */
export interface Place {
  point: Point;
  /** The text, control, cell or picture. */
  box: Region;
  control?: Control;
  /** The box is a cell, which has to be selected and typed over. */
  isCell?: true;
}

export interface Found extends Place {
  kind: 'found';
  by: 'anchor' | 'reader' | 'image' | 'position';
  /** What to make a new anchor from, when the target had to be searched for. */
  match?: Match;
  /** Only a part of the text shows. */
  isCutShort?: true;
  /** The lines that named it or narrowed it. */
  texts?: Region[];
  /** The `row` text is there only in another letter case, as "Frank" for "frank". */
  isInOtherCase?: boolean;
}

export interface Missing {
  kind: 'missing';
  reason?: string;
  dimmed?: boolean;
  /** Its text is there only as part of a longer one. */
  isPart?: true;
  /** A tooltip may yet name one of the icons there. */
  hasIcons?: boolean;
  /** The label or the row that names it is here, so it is not out of view. Its control was not found. */
  namedAt?: Region;
}

export type Location = Found | Missing | { kind: 'unknown'; reason: string } | { kind: 'ambiguous'; points: Point[] };

const SHOWN_POINTS = 6; // In a message.

export const placeOf = (control: Control): Place => ({ control, box: control.box, point: pointIn(control) });

export function describeAmbiguity(points: Point[]): string {
  const shown =
    points.slice(0, SHOWN_POINTS).map(formatPoint).join(', ') + (points.length > SHOWN_POINTS ? ' and more' : '');
  return `${points.length} equally good matches, at ${shown}. Narrow it with row, column, near, within or nth.`;
}

/** The only one, or why there is none. */
export function onlyOf(places: readonly Place[], reason: string): Location {
  if (places.length > 1) return { kind: 'ambiguous', points: places.map(({ point }) => point) };
  return places[0] ? { kind: 'found', ...places[0], by: 'reader' } : { kind: 'missing', reason };
}

/** Those that no modal dialog keeps input from. What stands beside a text of a dialog is in that dialog too. */
export function inReach<T extends { box: Region }>(frame: Frame, candidates: readonly T[], landmarks: Landmarks): T[] {
  const scene = sceneOf(frame);
  const isInDialog = ({ box }: { box: Region }): boolean => !!scene.dialogAt(box);
  const marks = Object.values(landmarks).flat();
  const isBound = marks.length > 0 && marks.every(isInDialog);
  return candidates.filter(
    (each) => !scene.isBehindModal(each.box) && (!isBound || isInDialog(each) || !!scene.menuAt(each.box)),
  );
}

/** Of several, those in the dialog that is in front, if any are. */
export function inFrontDialog<T extends { box: Region }>(frame: Frame, candidates: T[]): T[] {
  const dialog = candidates.length > 1 && sceneOf(frame).dialog();
  const inside = dialog ? candidates.filter(({ box }) => contains(dialog, centre(box))) : [];
  return inside.length > 0 ? inside : candidates;
}
