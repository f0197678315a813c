import {
  bottom,
  centre,
  encloses,
  grow,
  intersection,
  overlaps,
  readingOrder,
  right,
  sameRow,
  type Region,
} from '../../core/geometry.ts';
import { CARET_PX } from '../../image/ink.ts';
import { isSure, type ReadLine, type View } from '../../reader/reader.ts';
import { isInput, type Control } from './control.ts';
import { floatingLabelOf, isAlert, isPlaceholder } from './labels.ts';
import { underToolbar } from './likely-field.ts';
import { sceneOf, type Scene } from '../scene.ts';
import { signIn } from './signs.ts';

const ICON_ASPECT = 1.7; // A wider line is a word.
export const EMPTY_SEGMENTS = /^(?:[mdyj]{2,4}|tt|--|[-/.:,\s])+$/i;

/** The part of a control that shows its value. */
export function valueAreaOf(scene: Scene, control: Control): Region {
  const { arrow } = control;
  const box = control.role === 'field' ? underToolbar(scene, control.box) : control.box;
  const label = isInput(control) ? floatingLabelOf(scene, control) : undefined;
  const top = label ? Math.max(box.y, bottom(label)) : box.y;
  return { x: box.x, y: top, width: (arrow ? arrow.x - 2 : right(box)) - box.x, height: bottom(box) - top };
}

export interface Content {
  lines: ReadLine[];
  /** Pale text in a control that is not disabled. */
  placeholders: ReadLine[];
}

/** A round corner of a thick border is found as a mark. No letter is so small, and touches two sides. */
function isCornerOf(control: Region, mark: Region, unit: number): boolean {
  const across = Math.min(mark.x - control.x, right(control) - right(mark));
  const down = Math.min(mark.y - control.y, bottom(control) - bottom(mark));
  return Math.max(across, down) <= 1 && Math.max(mark.width, mark.height) < unit;
}

/** The text in a field, list or cell, without its icons. */
export async function textIn(view: View, area: Region, control?: Control): Promise<Content> {
  const { frame, reader, progress } = view;
  const scene = sceneOf(frame);
  const known = scene
    .texts()
    .filter((line) => overlaps(line, area) && sameRow(line, area) && line.height <= area.height + 2)
    // A low field is found as one mark, with its border.
    .filter((line) => !encloses(grow(line, 2), area))
    .filter((line) => !(control && isCornerOf(control.box, line, scene.unit)));
  const clipped = known.map((line) =>
    right(line) <= right(area) + 1 && line.x >= area.x - 1 ? line : intersection(line, area),
  );
  const isMore = ({ width, height }: Region): boolean => width > CARET_PX && height > CARET_PX;
  // Text that touches the lines of a grid is not always found as a line.
  const sign = clipped.some(isMore) ? undefined : signIn(frame, grow(area, -Math.min(3, area.height >> 3)));
  const boxes = (sign && sign.width >= CARET_PX ? [grow(sign, 1)] : clipped).filter(isMore);
  const read = await reader.readBoxes(frame, boxes, progress);
  const all = boxes
    .sort(readingOrder)
    .map((box) => read.find((line) => line.box === box) ?? { box, text: '', confidence: 0, words: [] });
  const isWord = ({ box }: ReadLine): boolean => box.width > ICON_ASPECT * box.height;
  const isIcon = (line: ReadLine): boolean =>
    !!control &&
    !isWord(line) &&
    (all.some((other) => isWord(other) && sameRow(other.box, line.box)) ||
      (line.box.x > centre(area).x && !(isSure(line) && /\d/.test(line.text))));
  const texts = all.filter((line) => !isIcon(line));
  const isPale = (line: ReadLine): boolean =>
    !!control &&
    isInput(control) &&
    (EMPTY_SEGMENTS.test(line.text) ||
      (isPlaceholder(scene, line.box) && !isAlert(scene, line.box) && control.enabling !== 'disabled'));
  return { lines: texts.filter((line) => !isPale(line)), placeholders: texts.filter(isPale) };
}
