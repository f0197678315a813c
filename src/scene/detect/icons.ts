import { area, centre, encloses, grow, overlaps, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { isToggle } from '../controls/control.ts';
import type { Picture } from '../parts.ts';
import type { Candidate } from './controls.ts';
import type { Networks, Verdict } from './networks.ts';
import { bestOfOverlapping, shareIn } from './overlaps.ts';
import { isScrollArrow } from './scroll-arrows.ts';

// These are probabilities.
const LIKELY = 0.5;
const SURE_CROSS = 0.9; // What ends a box is taken for a list's arrow, but a cross is none.
const SURE_TWISTY = 0.97;

const SYMBOL = { leastShare: 0.3, mostShare: 0.75, offShare: 0.17 }; // Of the longer side of the badge that it is on.
const LARGE_UNITS = 2; // A larger picture is a symbol with its button or its shadow.
const ROW_ASPECT = 1.7; // A longer picture with icons in it is a group of buttons.
const TWISTY_REACH_UNITS = 2.5; // From the arrow of a tree to its entry.

/** Whole icons with their meanings, without the arrows of lists and the marks of toggles. */
export async function iconsAmong(
  frame: Frame,
  networks: Networks,
  verdicts: readonly Verdict[],
  controls: readonly Candidate[],
  unit: number,
): Promise<Picture[]> {
  const found = verdicts
    .filter(({ sources: [source], flags }) => (source === 'text' || source === 'mark') && flags.picture >= LIKELY)
    .filter(({ box }) => !controls.some((control) => isToggle(control) && shareIn(box, control.box) > LIKELY))
    .map((each) => (each.sources[0] === 'text' ? { ...each, box: drawnIn(each.box) } : each));
  const isRowOfIcons = ({ box }: Verdict): boolean => {
    const along = box.width > box.height ? 'width' : 'height';
    return (
      box[along] > Math.max(ROW_ASPECT * Math.min(box.width, box.height), LARGE_UNITS * unit) &&
      found.some((other) => encloses(box, other.box) && other.box[along] < box[along] / 2)
    );
  };
  const icons = bestOfOverlapping(
    found.filter((each) => !isRowOfIcons(each)),
    ({ box }) => area(box),
    (a, b) => shareIn(b.box, a.box) > LIKELY,
  );
  const symbolOn = ({ box, sources }: Verdict): Region | undefined =>
    sources.includes('surface') || sideOf(box) > LARGE_UNITS * unit
      ? found
          .map((each) => each.box)
          .filter((each) => isSymbolOn(box, each))
          .sort((a, b) => area(b) - area(a))[0]
      : undefined;
  const boxes = icons.map(({ box }) => box);
  const whole = await networks.name(frame, boxes);
  const inner = await networks.name(
    frame,
    icons.map((icon) => symbolOn(icon) ?? icon.box),
  );
  const marks = verdicts
    .filter(({ sources: [source] }) => source === 'text' || source === 'mark')
    .map(({ box, sources }) => (sources[0] === 'text' ? drawnIn(box) : box));
  return icons
    .map(({ box, flags }, at) => ({
      box,
      confidence: flags.picture,
      meanings: surest(whole[at]!) < surest(inner[at]!) ? inner[at]! : whole[at]!,
    }))
    .filter(({ box, meanings }) => !isPartOf(controls, box) || (meanings.close ?? 0) >= SURE_CROSS)
    .map((icon) => (isScrollArrow(frame, icon, marks, unit) ? { ...icon, isScrollArrow: true } : icon));
}

/** The arrows that open the entries of a tree. They are as small as letters, and stand where a line begins. */
export async function twistiesAmong(
  frame: Frame,
  networks: Networks,
  verdicts: readonly Verdict[],
  controls: readonly Candidate[],
  unit: number,
): Promise<Picture[]> {
  const lines = verdicts.filter(({ sources }) => sources.includes('text')).map(({ box }) => box);
  const leads = (box: Region): boolean =>
    lines.some((line) => line.width > 2 * unit && overlaps(line, { ...box, width: TWISTY_REACH_UNITS * unit })) &&
    !lines.some((line) => overlaps(line, { ...box, x: box.x - unit, width: unit / 2 }));
  const boxes = verdicts
    .filter(({ box, sources }) => sources.includes('mark') && sideOf(box) <= unit)
    .filter(({ box }) => !isPartOf(controls, box) && leads(box))
    .map(({ box, sources }) => (sources[0] === 'text' ? drawnIn(box) : box));
  const meanings = await networks.name(frame, boxes);
  return boxes
    .map((box, at) => {
      const { forward = 0, play = 0, down = 0 } = meanings[at]!;
      return { box, confidence: Math.max(forward + play, down), meanings: meanings[at]! };
    })
    .filter(({ confidence }) => confidence >= SURE_TWISTY);
}

const isPartOf = (controls: readonly Candidate[], box: Region): boolean =>
  controls.some(
    (control) => shareIn(box, control.arrow ?? control.box) > LIKELY && (control.arrow ?? isToggle(control)),
  );

const sideOf = ({ width, height }: Region): number => Math.max(width, height);

const surest = (meanings: Picture['meanings']): number => Math.max(0, ...Object.values(meanings));

function isSymbolOn(badge: Region, box: Region): boolean {
  const share = sideOf(box) / sideOf(badge);
  const off = Math.hypot(centre(box).x - centre(badge).x, centre(box).y - centre(badge).y) / sideOf(badge);
  const fits = share >= SYMBOL.leastShare && share <= SYMBOL.mostShare;
  return fits && off <= SYMBOL.offShare && encloses(grow(badge, 1), box);
}

/** The edges of a line start a pixel before what is drawn. */
const drawnIn = ({ x, y, width, height }: Region): Region => ({
  x: x + 1,
  y: y + 1,
  width: width - 1,
  height: height - 1,
});
