import { grow, right } from '../../core/geometry.ts';
import { cloneFrame, crop, paste } from '../../image/frame.ts';
import { CARET_PX } from '../../image/ink.ts';
import type { View } from '../../reader/reader.ts';
import { changesBetween } from '../changes/effect.ts';
import { signIn } from '../controls/signs.ts';
import { linesInField, showsWhole } from './read-back.ts';

/**
 * `showsWhole` for a frame that was kept right after typing. A caret that touches the last letter can spoil its
 * reading, and unlike a live screen, such a frame cannot be watched until the caret blinks.
 */
export async function showsWholeAsTyped(field: View, text: string): Promise<boolean> {
  if (await showsWhole(field, text)) return true;
  const cleared = await withoutLastCaret(field);
  return !!cleared && showsWhole(cleared, text);
}

/** Undefined unless the field's last line ends in a caret. */
async function withoutLastCaret(field: View): Promise<View | undefined> {
  const line = (await linesInField(field)).at(-1);
  const ink = line && signIn(field.frame, grow(line.box, CARET_PX, 1));
  if (!ink) return undefined;
  const lastColumns = Array.from({ length: CARET_PX }, (_, at) => ink.width - CARET_PX + at);
  const columns = lastColumns.filter((x) => ink.rows.every((row) => row[x]));
  if (columns.length === 0) return undefined;
  const bar = { x: ink.x + columns[0]!, y: ink.y, width: columns.length, height: ink.height };
  const frame = cloneFrame(field.frame);
  paste(frame, crop(field.frame, { ...bar, x: right(ink) + 1 }), bar);
  // A letter l is such a bar too. Taking it away is a change, and taking a caret away is none.
  return changesBetween(field.frame, frame).length === 0 ? { ...field, frame } : undefined;
}
