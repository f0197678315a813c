import { distance } from 'fastest-levenshtein';
import {
  bottom,
  encloses,
  formatRegion,
  mergeRegions,
  overlaps,
  sameRow,
  sameSize,
  union,
  type Region,
} from '../../core/geometry.ts';
import { pageTopOf } from '../../image/browser-window.ts';
import { type Frame } from '../../image/frame.ts';
import { WORDS } from '../../language/app-words.ts';
import { layoutOf } from '../../reader/layout.ts';
import { linesIn, type ReadLine, type View } from '../../reader/reader.ts';
import { isInput } from '../controls/control.ts';
import { sceneOf } from '../scene.ts';
import { blankBarsIn } from '../page/skeleton.ts';
import { timeless } from './clocks.ts';
import { changesBetween } from './effect.ts';
import { isCoveredIn, isUnderSmallPanel } from './overlay.ts';
import { isErrorLine } from './replacement.ts';

// A unit is the height of the screen's usual text.
const ONE_PLACE_UNITS = 3; // Changes this close together are one list or panel that was drawn anew.
const MAX_NOTICE_LINES = 6; // An error has no more lines of its own. With more, it is a page of the app.
const NEXT_ROW_HEIGHTS = 6; // Of a text, from its top to the foot of the next row's.
const SAME_PX = 3; // By which a box that has not changed can measure differently.
const SAME_TEXT_EDITS_SHARE = 0.25; // Two readings of one line differ less.

/** Where a text stood. */
export interface Sighting {
  frame: Frame;
  places: Region[];
}

/** What a text's place shows now that the text has gone. */
export type Removal =
  /** The rest of the place is as it was, or shows what it is known to have shown. */
  | { kind: 'removed' }
  /** Its neighbours have gone with it, and nothing has come. So does a list that is about to be loaded again. */
  | { kind: 'emptied' }
  | { kind: 'unknown'; reason: string; region: Region; needsSee?: true };

interface Setting {
  /** The frames of the test before the action. What they showed is no news. */
  earlier: readonly Frame[];
  /** What the test has typed, which a list may show as it is filtered. */
  typed: readonly string[];
  /** The step has a check for what shows instead. */
  hasContent: boolean;
  /** A page was opened anew, so nothing on it can be a cover. */
  isNewPage: boolean;
}

/** Looks for positive evidence that the place which held a text is still there, and shows something else. */
export async function judgeRemoval(view: View, sighting: Sighting, setting: Setting): Promise<Removal> {
  if (!sameSize(view.frame, sighting.frame)) return { kind: 'removed' };
  const removals: Removal[] = [];
  for (const place of sighting.places) removals.push(await judgePlace(view, sighting.frame, place, setting));
  const ofKind = (wanted: Removal['kind']): Removal | undefined => removals.find(({ kind }) => kind === wanted);
  return ofKind('unknown') ?? ofKind('emptied') ?? { kind: 'removed' };
}

async function judgePlace(
  view: View,
  then: Frame,
  place: Region,
  { earlier, typed, hasContent, isNewPage }: Setting,
): Promise<Removal> {
  const { frame } = view;
  const covered: Removal = {
    kind: 'unknown',
    reason: `Something covers ${formatRegion(place)}, where it stood`,
    region: place,
  };
  const mayBeCovered = !isNewPage && !(await hasNextRowMovedUp(view, then, place));
  if (mayBeCovered && isCoveredIn(frame, then, place)) return covered;
  const below = changesBetween(then, frame).filter((change) => bottom(change) > pageTopOf(frame));
  const changes = mergeRegions(below, ONE_PLACE_UNITS * sceneOf(then).unit);
  const changed = changes.filter((change) => overlaps(change, place)).reduce(union, place);
  const textsIn = async (each: Frame, region: Region): Promise<ReadLine[]> =>
    (await linesIn({ ...view, frame: each }, region)).filter(({ text }) => /[\p{L}\p{N}]{2}/u.test(text));
  const old = await textsIn(then, changed);
  const shown = await textsIn(frame, view.bounds);
  const lost = unmatched(old, shown).filter(({ box }) => !overlaps(box, place));
  const hasLostOtherRows = lost.some(({ box }) => !sameRow(box, place));
  const come = unmatched(
    shown.filter(({ box }) => overlaps(box, changed)),
    await textsIn(then, view.bounds),
  );

  if (mayBeCovered && isUnderSmallPanel(frame, then, place, hasContent)) return covered;
  let bars = blankBarsIn(frame, changed);
  for (const each of new Set([then, ...earlier])) {
    const old = bars.length > 0 ? blankBarsIn(each, changed) : [];
    bars = bars.filter((bar) => !old.some((other) => isSameSize(other, bar)));
  }
  if (bars.length > 1 || bars.some((bar) => overlaps(bar, place) && come.length === 0))
    return {
      kind: 'unknown',
      reason: `Blank bars stand in ${formatRegion(changed)}, as if it were loading`,
      region: changed,
    };

  const isInDialog = (each: Frame): boolean => {
    const dialog = sceneOf(each).dialog();
    return !!dialog && encloses(dialog, place);
  };
  const hasPanelClosed = isCoveredIn(then, frame, place) || (isInDialog(then) && !isInDialog(frame));
  if (come.length === 0) return hasLostOtherRows && !hasPanelClosed ? { kind: 'emptied' } : { kind: 'removed' };
  const staysInRow = old.some(({ box }) => sameRow(box, place) && !overlaps(box, place)) && lost.length === 0;
  if (hasContent || hasPanelClosed || staysInRow || come.length > MAX_NOTICE_LINES) return { kind: 'removed' };

  let strangers = come.filter(
    ({ text }) => !typed.some((each) => each.trim() && text.includes(each.trim())) || WORDS.error.test(text),
  );
  for (const each of earlier)
    if (strangers.length > 0 && each !== then) strangers = unmatched(strangers, await textsIn(each, view.bounds));
  const isError = (line: ReadLine): boolean => isErrorLine(frame, line);
  const isHarmless =
    strangers.some(({ text }) => WORDS.nothingLeft.test(text) || WORDS.removed.test(text)) ||
    hasNewInput(frame, then, changed);
  // With all its neighbours still there, a text has only been exchanged, as "Draft" is for "Sent".
  const isSwapped = lost.length === 0;
  // Where the other rows have stayed, a message beside them is not in their place.
  const hasKeptList = !hasLostOtherRows && old.some((line) => isSibling(then, line.box, place));
  const [stranger] = strangers.toSorted((a, b) => b.box.height - a.box.height);
  if (!stranger || hasKeptList || ((isHarmless || isSwapped) && !strangers.some(isError))) return { kind: 'removed' };
  return {
    kind: 'unknown',
    reason: `Its place now says "${stranger.text}", which may be an error`,
    region: stranger.box,
    needsSee: true,
  };
}

/** Whether the place now shows the text that stood right under it. No cover does. */
async function hasNextRowMovedUp(view: View, then: Frame, place: Region): Promise<boolean> {
  const column = { ...place, height: NEXT_ROW_HEIGHTS * place.height };
  const [now] = (await linesIn(view, place)).filter(({ box }) => sameRow(box, place) && overlaps(box, place));
  const [next] = (await linesIn({ ...view, frame: then }, column))
    .filter(({ box }) => box.y >= bottom(place) && now && Math.abs(box.x - now.box.x) <= SAME_PX)
    .sort((a, b) => a.box.y - b.box.y);
  return !!next && /\p{L}{2}/u.test(next.text) && next.text === now!.text;
}

/** The lines that read like none of the others. */
function unmatched(lines: readonly ReadLine[], others: readonly ReadLine[]): ReadLine[] {
  const plain = ({ text }: ReadLine): string => timeless(text).replace(/\d+/g, '0');
  const known = others.map(plain);
  const isKnown = (text: string): boolean =>
    known.some((other) => other.includes(text) || distance(other, text) <= SAME_TEXT_EDITS_SHARE * text.length);
  return lines.filter((line) => !isKnown(plain(line)));
}

/** Another row of the same list: it begins where the text does, and has a cell beside it where the text's row has one. */
function isSibling(frame: Frame, line: Region, place: Region): boolean {
  const { lines } = layoutOf(frame);
  const cellsBeside = (text: Region): Region[] =>
    lines.filter((other) => sameRow(other, text) && !overlaps(other, text));
  const linesUp = (a: Region, b: Region): boolean => Math.abs(a.x - b.x) <= SAME_PX;
  return (
    !sameRow(line, place) &&
    linesUp(line, place) &&
    cellsBeside(line).some((cell) => cellsBeside(place).some((own) => linesUp(cell, own)))
  );
}

const isSameSize = (a: Region, b: Region): boolean =>
  Math.abs(a.width - b.width) <= SAME_PX && Math.abs(a.height - b.height) <= SAME_PX;

/** An error has no field to fill in. */
function hasNewInput(frame: Frame, then: Frame, changed: Region): boolean {
  const inputsOf = (each: Frame): Region[] =>
    sceneOf(each)
      .controls()
      .filter((control) => isInput(control) && !control.isDoubtful)
      .map(({ box }) => box);
  return inputsOf(frame).some((box) => overlaps(box, changed) && !inputsOf(then).some((old) => isSameSize(old, box)));
}
