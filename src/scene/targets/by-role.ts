import { centre, contains, overlaps, overlapX, readingOrder, right, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import type { Target } from '../../language/target.ts';
import { layoutOf } from '../../reader/layout.ts';
import type { View } from '../../reader/reader.ts';
import type { Control } from '../controls/control.ts';
import { ONE_LINE_UNITS } from '../controls/inputs.ts';
import { modelOf } from '../controls/screen.ts';
import { inFrontDialog, onlyOf, placeOf, type Location } from './location.ts';
import { boundsFor, narrow, pickNth, type Landmarks } from './narrow.ts';

const WORD_PERCENT = 80; // A picture that reads this surely as a number or two letters is text.

/** A control that the target names by its kind and place alone. */
export async function byRole(view: View, target: Target, landmarks: Landmarks): Promise<Location> {
  const { frame } = view;
  const role = target.role!;
  const bounds = boundsFor(view, target);

  const known = modelOf(frame)
    .controls()
    .filter((control) => control.role === role && (!control.isDoubtful || isTextArea(frame, control)))
    .filter(({ box }) => isWithLandmarks(frame, box, landmarks));
  const pictures =
    role === 'icon'
      ? modelOf(frame)
          .pictures()
          .map((box): Control => ({ role, box }))
      : [];
  const all = [...known, ...pictures]
    .filter(({ box }) => contains(bounds, centre(box)))
    .sort((a, b) => readingOrder(a.box, b.box));
  const inLine = narrow(frame, all, { row: landmarks.row, column: landmarks.column });
  const real = [];
  for (const control of inLine)
    if (!pictures.includes(control) || !(await isWord(view, control.box))) real.push(control);
  const placed = narrow(frame, real, landmarks).sort((a, b) => readingOrder(a.box, b.box));
  const kept = target.nth ? pickNth(placed, target.nth) : inFrontDialog(frame, placed);
  return onlyOf(
    kept.map(placeOf),
    all.length > 0 ? `No ${role} is where the target says.` : `There is no ${role} on screen.`,
  );
}

/** One that shares its edge with a bar of tools or options is stacked, as the rows of a table are, but far higher. */
const isTextArea = (frame: Frame, { box, isStacked }: Control): boolean =>
  !!isStacked && box.height > 2 * ONE_LINE_UNITS * modelOf(frame).unit;

/** What stands beside a text of a dialog is in that dialog, and not in the window behind it. */
function isWithLandmarks(frame: Frame, box: Region, landmarks: Landmarks): boolean {
  const dialog = modelOf(frame).dialog();
  const marks = Object.values(landmarks).flatMap((each) => each ?? []);
  const isInside = (each: Region): boolean => contains(dialog!, centre(each));
  return !dialog || marks.length === 0 || isInside(box) || !marks.every((mark) => isInside(mark.box));
}

/** Whether a mark that stands alone is a short word, or a letter of one. */
export async function isWord(view: View, box: Region): Promise<boolean> {
  const line = layoutOf(view.frame).lines.find((each) => overlaps(each, box));
  const [read] = line ? await view.reader.readBoxes(view.frame, [line], view.progress) : [];
  const words = (read?.words ?? []).filter(
    ({ text, confidence, box: { width } }) =>
      /\d|\p{L}{2}/u.test(text) &&
      (confidence >= WORD_PERCENT || (width > 2 * box.width && confidence >= WORD_PERCENT / 2)),
  );
  const isInSentence = words.some((word) => word.box.x < box.x) && words.some((word) => right(word.box) > right(box));
  return isInSentence || words.some((word) => overlapX(word.box, box) > box.width / 2);
}
