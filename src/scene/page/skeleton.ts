import { bottom, centre, grow, overlaps, type Region } from '../../core/geometry.ts';
import { colourAt, fillOf, surroundingsOf } from '../../image/colours.ts';
import { colourDistance, type Frame } from '../../image/frame.ts';
import { sceneOf } from '../scene.ts';
import { signIn } from '../controls/signs.ts';
import { findSurfaces } from '../controls/surfaces.ts';

const BAR_ASPECT = 3; // A placeholder for a line of text is at least this much wider than high.
const MAX_BAR_UNITS = 7; // Of the usual text's height. A placeholder for a row or a card is no higher.
const BAR_LEVELS = 4; // Of 255, by which a placeholder differs from the page.

/** The bars of one colour, with no text and no border, such as a page draws while it waits for its data. */
export function blankBarsIn(frame: Frame, region: Region): Region[] {
  const { unit } = sceneOf(frame);
  const isBar = ({ width, height }: Region): boolean => width > BAR_ASPECT * height && height < MAX_BAR_UNITS * unit;
  return findSurfaces(frame).filter((box) => isBar(box) && overlaps(box, region) && isBlank(frame, box));
}

function isBlank(frame: Frame, box: Region): boolean {
  const fill = fillOf(frame, box);
  const page = surroundingsOf(frame, box);
  const rim = [1, 2].map((out) => colourAt(frame, centre(box).x, bottom(box) - 1 + out));
  const hasBorder = rim.some(
    (colour) => Math.min(colourDistance(colour, fill), colourDistance(colour, page)) > colourDistance(fill, page),
  );
  return colourDistance(fill, page) >= BAR_LEVELS && !hasBorder && !signIn(frame, grow(box, -box.height >> 1, -2));
}
