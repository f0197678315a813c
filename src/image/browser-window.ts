import { bottom, whole, type Region } from '../core/geometry.ts';
import type { Frame } from './frame.ts';

// These are shares of the screen's height, for a browser that fills the screen.
const BARS_SHARE = 0.12; // The bars end within this.
const ONLY_BARS_SHARE = 0.095; // This holds a tab and an address, and none of the page.

/** From the top of the screen to where a browser's own bars have ended. */
export const barsOf = (frame: Frame): Region => topOf(frame, BARS_SHARE);

/** The part of those bars that never holds any of the page. */
export const onlyBarsOf = (frame: Frame): Region => topOf(frame, ONLY_BARS_SHARE);

/** The first row that surely belongs to the page. */
export const pageTopOf = (frame: Frame): number => barsOf(frame).height;

function topOf(frame: Frame, share: number): Region {
  return { ...whole(frame), height: frame.browser ? bottom(frame.browser.bars) : Math.round(share * frame.height) };
}
