import { distance } from 'fastest-levenshtein';
import { encloses, grow, mergeRegions, overlaps, type Region } from '../../core/geometry.ts';
import { colourDistance, type Frame } from '../../image/frame.ts';
import { inkOf } from '../../image/ink.ts';
import { layoutOf } from '../../reader/layout.ts';
import { isSure, linesIn, type View } from '../../reader/reader.ts';
import { timeless } from './clocks.ts';
import { changesBetween } from './effect.ts';

const SAME_PLACE_PX = 60; // A message a few lines from the old one takes its place all the same.
const SAME_BACKGROUND_LEVELS = 8; // Of 255.
const SAME_TEXT_EDITS_SHARE = 0.25; // Two readings of one line differ less.

/**
 * The text that has taken the place of `box` in a `later` frame, if any. With no box, the place is all that changed.
 * Text that only moved there is none, and nor is what a toast had covered, which `before` tells.
 */
export async function replacementOf(
  view: View,
  box: Region | undefined,
  later: Frame,
  before?: Frame,
): Promise<string | undefined> {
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
  for (const place of places)
    for (const line of await linesIn({ ...view, frame: later }, place)) {
      if (!isSure(line) || !/[\p{L}\p{N}]{2}/u.test(line.text)) continue;
      const isSwapped = !isOnPanel && overlaps(line.box, box);
      const known = [...(await textsIn(view.frame)), ...(before && !isSwapped ? await textsIn(before) : [])];
      const own = timeless(line.text);
      const isLike = (text: string): boolean =>
        (text.includes(own) && !isSwapped) ||
        distance(text, own) <= (/\d/.test(own) ? 0 : SAME_TEXT_EDITS_SHARE * own.length);
      if (!known.some(isLike)) return line.text;
    }
  return undefined;
}
