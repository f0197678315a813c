import { distance } from 'fastest-levenshtein';
import { encloses, grow, mergeRegions, overlaps, type Region } from '../../core/geometry.ts';
import { meanInkOf } from '../../image/colours.ts';
import { colourDistance, type Frame } from '../../image/frame.ts';
import { inkOf } from '../../image/ink.ts';
import { WORDS } from '../../language/app-words.ts';
import { layoutOf } from '../../reader/layout.ts';
import { isSure, linesIn, type ReadLine, type View } from '../../reader/reader.ts';
import { timeless } from './clocks.ts';
import { changesBetween } from './effect.ts';

const SAME_PLACE_PX = 60; // A message a few lines from the old one takes its place all the same.
const SAME_BACKGROUND_LEVELS = 8; // Of 255.
const SAME_TEXT_EDITS_SHARE = 0.25; // Two readings of one line differ less.
const RED_LEVELS = 70; // Of 255, by which the red of an error's ink or ground exceeds its green and its blue.

export interface Replacement {
  text: string;
  box: Region;
  /** It is worded or coloured as an error is. */
  isError: boolean;
}

/**
 * The text that has taken the place of `box` in a `later` frame, if any. With no box, the place is all that changed.
 * Text that only moved there is none, and nor is what a toast had covered, which `before` tells.
 */
export async function replacementOf(
  view: View,
  box: Region | undefined,
  later: Frame,
  before?: Frame,
): Promise<Replacement | undefined> {
  const changes = mergeRegions(changesBetween(view.frame, later), SAME_PLACE_PX);
  const places = changes.filter((change) => !box || overlaps(change, box));
  const isOnPanel =
    !box ||
    colourDistance(inkOf(view.frame, box).background, inkOf(later, box).background) > SAME_BACKGROUND_LEVELS ||
    layoutOf(view.frame, 'faint').boxes.some(
      (panel) => encloses(panel, box) && places.some((place) => encloses(grow(place, 2), panel)),
    );
  const textsIn = async (frame: Frame): Promise<string[]> =>
    (await linesIn({ ...view, frame })).map(({ text }) => timeless(text));
  const found: Replacement[] = [];
  for (const place of places)
    for (const line of await linesIn({ ...view, frame: later }, place)) {
      const isError = isErrorLine(later, line);
      if (!(isSure(line) || isError) || !/[\p{L}\p{N}]{2}/u.test(line.text)) continue;
      const isSwapped = !isOnPanel && overlaps(line.box, box);
      const known = [...(await textsIn(view.frame)), ...(before && !isSwapped ? await textsIn(before) : [])];
      const own = timeless(line.text);
      const isLike = (text: string): boolean =>
        (text.includes(own) && !isSwapped) ||
        distance(text, own) <= (/\d/.test(own) ? 0 : SAME_TEXT_EDITS_SHARE * own.length);
      if (!known.some(isLike)) found.push({ text: line.text, box: line.box, isError });
    }
  return found.find(({ isError }) => isError) ?? found[0];
}

/** A link or a button that deletes is red too, but is no sentence. */
export function isErrorLine(frame: Frame, { text, box, words }: ReadLine): boolean {
  const saysSo = (WORDS.error.test(text) || WORDS.negation.test(text)) && !WORDS.nothingLeft.test(text);
  return saysSo || (words.length > 1 && isRedLine(frame, box));
}

/** Red ink, or a red ground, marks an error in any language. */
function isRedLine(frame: Frame, line: Region): boolean {
  const isRed = (colour: number): boolean => {
    const green = (colour >>> 8) & 255;
    const blue = (colour >>> 16) & 255;
    return (colour & 255) - Math.max(green, blue) > RED_LEVELS && Math.abs(green - blue) < RED_LEVELS;
  };
  return isRed(meanInkOf(frame, line)) || isRed(inkOf(frame, line).background);
}
