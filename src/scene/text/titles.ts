import { bottom, centre, contains, gap, readingOrder, right, union, type Region } from '../../core/geometry.ts';
import { pageTopOf } from '../../image/browser-window.ts';
import type { Frame } from '../../image/frame.ts';
import type { ReadLine } from '../../reader/reader.ts';
import { isWeak, labelsOf } from '../controls/labels.ts';
import { sceneOf, TITLE_BAR_UNITS, type Scene } from '../scene.ts';

// A unit is the height of the screen's usual text.
const HEAD_UNITS = 6; // From the top of a dialog to the middle of its title.
const CENTRED_UNITS = 3; // A title bar's text is no further than this from the middle of its window.
const LARGE_RATIO = 1.2; // Of the usual size of letters.
const EMS = { small: 0.53, tall: 0.73, descender: 0.21 }; // How far letters reach above and below their baseline.
export const TITLE_PERCENT = 75; // Large, bold letters are read with less confidence than the usual ones.
const ALIGNED_PX = 3;
const UPPER_SHARE = 0.4; // Of the screen. A large text further down heads a section.

/** The size of a line's font. Its height alone would depend on which letters it has. */
function fontSizeOf({ text, box }: ReadLine): number {
  const above = /[^acemnopqrsuvwxyzg\s.,]/.test(text) ? EMS.tall : EMS.small;
  return box.height / (above + (/[gjpqy(),/|]/.test(text) ? EMS.descender : 0));
}

/** Whether a line's letters are both higher and wider than is usual. A badge or an icon makes a line only higher. */
export function isLarge(line: ReadLine, texts: readonly ReadLine[]): boolean {
  const pitchOf = ({ text, box }: ReadLine): number => box.width / text.length;
  const ratioOf = (measure: (each: ReadLine) => number): number =>
    measure(line) / texts.map(measure).sort((a, b) => a - b)[(texts.length - 1) >> 1]!;
  return ratioOf(fontSizeOf) >= LARGE_RATIO && ratioOf(pitchOf) > 1;
}

/** The body of a dialog is often found without its head and its foot, which are boxes of the same width. */
export function wholeDialog(scene: Scene, body: Region): Region {
  const isPart = (box: Region): boolean =>
    Math.abs(box.x - body.x) <= ALIGNED_PX &&
    Math.abs(right(box) - right(body)) <= ALIGNED_PX &&
    gap(box, body) <= ALIGNED_PX;
  return scene.enclosures().filter(isPart).reduce(union, body);
}

/** The text in a dialog's title bar, or else its first text, if that is on no control and names none. */
export function titleOfDialog(frame: Frame, dialog: Region, texts: readonly ReadLine[]): ReadLine | undefined {
  const scene = sceneOf(frame);
  const { unit } = scene;
  const lit = texts.filter(({ box, text }) => /\p{L}{2}/u.test(text) && !scene.isDimmed(box));
  const isInBar = ({ box }: ReadLine): boolean =>
    Math.abs(centre(box).y - dialog.y) <= TITLE_BAR_UNITS * unit &&
    Math.abs(centre(box).x - centre(dialog).x) <= CENTRED_UNITS * unit &&
    box.x >= dialog.x &&
    right(box) <= right(dialog);
  const inHead = lit
    .filter(({ box }) => contains({ ...dialog, height: HEAD_UNITS * unit }, centre(box)))
    .sort((a, b) => readingOrder(a.box, b.box));
  const inBar = lit.filter(isInBar).sort((a, b) => a.box.y - b.box.y);
  const level = inHead.filter(({ box }) => box.y < bottom(inHead[0]!.box));
  return [...inBar.slice(0, 1), ...level].find(({ box }) => isFree(scene, box));
}

/** The largest text near the top of a page. */
export function titleOfPage(frame: Frame, texts: readonly ReadLine[]): ReadLine | undefined {
  const scene = sceneOf(frame);
  return texts
    .filter(({ box }) => box.y >= pageTopOf(frame) && box.y < UPPER_SHARE * frame.height)
    .filter(
      (line) =>
        line.confidence >= TITLE_PERCENT &&
        /\p{L}{3}/u.test(line.text) &&
        isLarge(line, texts) &&
        isFree(scene, line.box),
    )
    .sort((a, b) => fontSizeOf(b) - fontSizeOf(a))[0];
}

function isFree(scene: Scene, text: Region): boolean {
  const sure = scene.controls().filter(({ isDoubtful }) => !isDoubtful);
  return !sure.some(
    (control) =>
      contains(control.box, centre(text)) ||
      labelsOf(scene, control).some((link) => link.label === text && !isWeak(link)),
  );
}
