import { bottom, centre, encloses, grow, overlaps, sameRegion, type Region } from '../../core/geometry.ts';
import { pageTopOf } from '../../image/browser-window.ts';
import {
  brightnessOf,
  chromaOf,
  colourAt,
  contrastRatio,
  fillOf,
  meanInkOf,
  surroundingsOf,
} from '../../image/colours.ts';
import { colourDistance, type Frame } from '../../image/frame.ts';
import { inkOf } from '../../image/ink.ts';
import { isInput, isToggle, type Control } from './control.ts';
import { labelsOf } from './labels.ts';
import type { ScreenModel } from './screen.ts';
import { signIn } from './signs.ts';

export type Enabling = 'enabled' | 'disabled' | 'unknown';

const TEXT = { paleShare: 0.6, strongShare: 0.7, paleRatio: 2.35, strongRatio: 4.3 }; // Against the usual text, and as WCAG has it.
const COLOURED = { chroma: 40, vivid: 140, white: 215, pastel: 90, washedOut: 148 }; // A coloured button fades towards the page.
const PEERS = { fillLevels: 5, borderShare: 0.62 }; // Against the other fields on the screen.
const FAINT_BORDER_LEVELS = 70; // Of 255. A grey checkbox that works has a stronger one.
const WHITE_LEVELS = 250; // Of 255. No disabled field is brighter than its page.

/** Whether a control is greyed out. Themes differ, so what is neither plainly one nor the other is unknown. */
export function enablingOf(model: ScreenModel, control: Control): Enabling {
  const label = labelsOf(model, control).find(({ side }) => side !== 'inside')?.label;
  if (isToggle(control)) return ofToggle(model, control, label);
  if (isInput(control)) return ofInput(model, control, label);
  const sign = signIn(model.frame, grow(control.box, -Math.round(control.box.height / 5)));
  return sign ? enablingOfText(model, grow(sign, 1)) : 'unknown';
}

/** For the text of a button, a menu item or a link. */
export function enablingOfText(model: ScreenModel, text: Region): Enabling {
  const { colour, background, contrast } = inkOf(model.frame, text);
  const ratio = contrastRatio(colour, background);
  if (chromaOf(background) >= COLOURED.chroma && brightnessOf(colour) > brightnessOf(background)) {
    if (brightnessOf(colour) < COLOURED.white)
      return chromaOf(background) < COLOURED.vivid + COLOURED.chroma ? 'disabled' : 'unknown';
    const isPastel = Math.min(background & 255, (background >>> 8) & 255, (background >>> 16) & 255) >= COLOURED.pastel;
    if (ratio >= TEXT.strongRatio || (!isPastel && chromaOf(background) >= COLOURED.vivid)) return 'enabled';
    return ratio < TEXT.paleRatio || (isPastel && brightnessOf(background) > COLOURED.washedOut)
      ? 'disabled'
      : isPastel
        ? 'unknown'
        : 'enabled';
  }
  if (chromaOf(meanInkOf(model.frame, text)) > 2 * COLOURED.chroma)
    return ratio > TEXT.paleRatio ? 'enabled' : 'unknown';
  const share = contrast / model.contrast();
  return share >= TEXT.strongShare && ratio > TEXT.paleRatio
    ? 'enabled'
    : share < TEXT.paleShare
      ? 'disabled'
      : 'unknown';
}

function ofToggle(model: ScreenModel, control: Control, label: Region | undefined): Enabling {
  const { frame } = model;
  const isVivid = chromaOf(fillOf(frame, control.box)) >= COLOURED.vivid;
  const byLabel = label && enablingOfText(model, label);
  if (isVivid) return 'enabled';
  const fill = fillOf(frame, control.box);
  const around = surroundingsOf(frame, control.box);
  const border = borderLevels(frame, control.box);
  const isAlike = (other: Control): boolean =>
    isToggle(other) && other.state === control.state && (other.role === 'switch') === (control.role === 'switch');
  const peers = model.controls().filter((other) => !sameRegion(other.box, control.box) && isAlike(other));
  const isPaler = peers.length > 0 && peers.every(({ box }) => border < PEERS.borderShare * borderLevels(frame, box));
  const isGrey =
    control.role !== 'switch' &&
    chromaOf(fill) < COLOURED.chroma &&
    brightnessOf(around) - brightnessOf(fill) >= PEERS.fillLevels;
  const isOddlyGrey = isGrey && !peers.some(({ box }) => colourDistance(fillOf(frame, box), fill) < PEERS.fillLevels);
  // A browser greys the box, and leaves its label as it is.
  if (isOddlyGrey && border < FAINT_BORDER_LEVELS && brightnessOf(around) >= WHITE_LEVELS) return 'disabled';
  if (byLabel === 'enabled') return isPaler || (isOddlyGrey && control.state === 'unchecked') ? 'unknown' : 'enabled';
  const labels = model
    .controls()
    .filter(isToggle)
    .flatMap((other) => labelsOf(model, other)[0]?.label ?? []);
  const strongest = Math.max(...labels.map((each) => inkOf(frame, each).contrast));
  // Some themes have grey labels throughout.
  const isOdd = !!label && (labels.length === 1 || inkOf(frame, label).contrast < TEXT.strongShare * strongest);
  return isOdd && (byLabel === 'disabled' || isPaler) ? 'disabled' : 'unknown';
}

function ofInput(model: ScreenModel, control: Control, label: Region | undefined): Enabling {
  const { frame } = model;
  const { box, arrow } = control;
  const fill = fillOf(frame, box);
  const peers = model
    .controls()
    .filter(
      (other) =>
        !sameRegion(other.box, control.box) &&
        other.role === control.role &&
        !other.isDoubtful &&
        (other.box.y > pageTopOf(frame) || other.box.width < frame.width / 2),
    );
  const alike = peers.filter((other) => colourDistance(fillOf(frame, other.box), fill) < PEERS.fillLevels);
  // One that has the focus, or an error, has a stronger border than it would otherwise.
  const isRinged = (other: Control): boolean =>
    [-1, 0, 1].some(
      (step) => chromaOf(colourAt(frame, centre(other.box).x, bottom(other.box) + step)) > COLOURED.chroma,
    );
  const borders = peers
    .filter((other) => !isRinged(other))
    .map((other) => borderLevels(frame, other.box))
    .sort((a, b) => a - b);
  const hasPaleBorder = borderLevels(frame, box) < PEERS.borderShare * (borders[(borders.length - 1) >> 1] ?? 0);
  const isWhite = brightnessOf(fill) >= WHITE_LEVELS;
  const hasOddFill = !isWhite && peers.length > 0 && 2 * alike.length < peers.length;
  const strength = (text?: Region): Enabling | undefined => text && enablingOfText(model, text);
  const own = model.texts().filter((text) => encloses(grow(box, 1), text) && !(arrow && overlaps(text, arrow)));
  const byValue = own.some((text) => strength(text) === 'enabled') ? 'enabled' : strength(own[0]);
  const byLabel = strength(label);
  if (byValue === 'enabled')
    return hasOddFill && control.role === 'field'
      ? alike.length === 0 && peers.length > 1
        ? 'disabled'
        : 'unknown'
      : 'enabled';
  const hasPaleArrow = !!arrow && strength(grow(arrow, 1)) === 'disabled';
  // Several fields are often disabled together, and then theirs is no odd fill.
  const isAmongWhite = !isWhite && peers.some((other) => brightnessOf(fillOf(frame, other.box)) >= WHITE_LEVELS);
  if (isAmongWhite && own.length === 0 && byLabel && byLabel !== 'enabled') return 'disabled';
  if (isAmongWhite && own.length === 0 && !hasOddFill && !hasPaleBorder) return 'unknown';
  const signs = [hasOddFill, hasPaleBorder, byLabel === 'disabled', byValue === 'disabled' || hasPaleArrow].filter(
    Boolean,
  ).length;
  if (signs >= 2 && (hasOddFill || hasPaleBorder || !isWhite)) return 'disabled';
  return !hasOddFill && !hasPaleBorder && (isWhite || alike.length > 0) ? 'enabled' : 'unknown';
}

/** How far its bottom edge stands out, which every style of field draws. */
function borderLevels(frame: Frame, box: Region): number {
  const { x } = centre(box);
  const around = surroundingsOf(frame, box);
  return Math.max(...[-2, -1, 0, 1, 2].map((step) => colourDistance(colourAt(frame, x, bottom(box) + step), around)));
}
