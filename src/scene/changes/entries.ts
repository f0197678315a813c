import { bottom, centre, contains, encloses, grow, right, smallest, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { textsOf, type Query } from '../../language/target.ts';
import type { View } from '../../reader/reader.ts';
import { isInput } from '../controls/control.ts';
import { levelBetween, uprightBetween } from '../controls/grid.ts';
import { sceneOf } from '../scene.ts';
import type { Match } from '../targets/narrow.ts';
import { findText } from '../text/search.ts';

const EDITOR_UNITS = 4; // Of the usual text's height. A taller box is a panel.
const BORDER_PX = 4; // By which a border moves when its focus ring goes.

/** A match that stands in the field into which the test has typed it. */
export interface Entry {
  match: Match;
  line: Region;
  editor: Region;
  /** How many of the editor's sides show. */
  sides: number;
}

export const wasEntered = (query: Query, entered: readonly string[] = []): boolean =>
  textsOf(query).some((text) => entered.some((each) => each.toLowerCase().includes(text.toLowerCase())));

/** The matches that are only what the test itself has entered, in the text or in one that narrows it. */
export async function entriesOf(view: View, query: Query, entered?: readonly string[]): Promise<Entry[]> {
  if (!wasEntered(query, entered)) return [];
  const isOwnText = wasEntered({ text: query.text }, entered);
  return (await findText(view, query)).flatMap((match) => {
    for (const line of isOwnText ? match.lines : match.lines.slice(1)) {
      const editor = editorAround(view.frame, line === match.lines[0] ? match.box : line);
      const sides = editor ? sidesOf(view.frame, editor) : 0;
      if (editor && sides > 0) return [{ match, line, editor, sides }];
    }
    return [];
  });
}

/** Whether a match of a later frame still stands in that editor, which an error message may have pushed along. */
export function isStillIn(frame: Frame, { lines }: Match, { line: was, editor, sides }: Entry): boolean {
  // Where the editor's own place still has a box, a row that merely has its height and its left edge is not the editor.
  const hasStayed = sidesOf(frame, editor) >= sides;
  const mostSides = Math.max(1, sides - 1);
  return lines.some((line) => {
    const pushed = { ...editor, y: editor.y + centre(line).y - centre(was).y };
    const carried = { ...pushed, x: editor.x + line.x - was.x };
    const isAround = (box: Region, needed: number): boolean =>
      contains(box, centre(line)) && sidesOf(frame, box) >= needed;
    return isAround(editor, mostSides) || [pushed, carried].some((box) => isAround(box, hasStayed ? sides : mostSides));
  });
}

function editorAround(frame: Frame, text: Region): Region | undefined {
  const scene = sceneOf(frame);
  const control = scene.controlAt(centre(text));
  if (control && isInput(control) && !control.isDoubtful) return control.box;
  return smallest(
    scene.enclosures().filter((box) => encloses(grow(box, 1), text) && box.height < EDITOR_UNITS * scene.unit),
  );
}

function sidesOf(frame: Frame, box: Region): number {
  const middle = grow(box, -Math.floor(box.height / 4));
  const levels = [box.y, bottom(box)].map((y) => levelBetween(frame, middle, y - BORDER_PX, y + BORDER_PX));
  const uprights = [box.x, right(box)].map((x) => uprightBetween(frame, middle, x - BORDER_PX, x + BORDER_PX));
  return [...levels, ...uprights].filter((edge) => edge !== undefined).length;
}
