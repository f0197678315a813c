import { overlaps, sameRow } from '../../core/geometry.ts';
import type { ReadLine } from '../../reader/reader.ts';
import { findNewText } from '../../scene/changes/appearance.ts';
import type { TextKinds } from '../../scene/text/kinds.ts';
import { findLookalikes } from '../../scene/text/search.ts';
import { TITLE_PERCENT, titleOfDialog, titleOfPage } from '../../scene/text/titles.ts';
import { MIN_LETTERS, type Proposal, type ScreenChange } from './evidence.ts';
import { kindsOn, wordingOf } from './wording.ts';

const OTHER_WIDTH_SHARE = 0.2; // A text whose width differs by less may be taken for an old one that has moved.

/** A check for the title of the dialog or page that has come. `lines` are the texts that came with it. */
export async function newTitle(
  change: ScreenChange,
  kinds: TextKinds,
  lines: ReadLine[],
): Promise<Proposal | undefined> {
  const { before, after, earlier, entered } = change;
  const [dialog] = kinds.dialogs;
  const title = dialog ? titleOfDialog(after.frame, dialog, kinds.texts) : titleOfPage(after.frame, kinds.texts);
  if (!title || !lines.some(({ box }) => box === title.box)) return undefined;
  const records = change.mustOutlastData ? await recordsBefore(change) : [];
  const text = wordingOf(title, [...entered, ...records], ({ confidence }) => confidence >= TITLE_PERCENT);
  if (text.length < MIN_LETTERS || (!dialog && mayNameRecord(change, text))) return undefined;
  // A title often repeats the button or menu item that opened it.
  const old = await findLookalikes(before, { text });
  const match = await findNewText(after, { text }, { before: before.frame, earlier: earlier.toReversed() });
  if (!match || (old.length > 0 && !overlaps(match.box, title.box))) return undefined;
  const isAlike = old.some(({ box }) => Math.abs(box.width - match.box.width) <= OTHER_WIDTH_SHARE * match.box.width);
  return isAlike ? undefined : { check: { kind: 'appears', query: { text } }, box: match.box, isTitle: true };
}

/** The rest of the rows that have a variable's value. A title can quote it, as in "Delete Ada Byron?". */
async function recordsBefore(change: ScreenChange): Promise<{ text: string }[]> {
  const kinds = await kindsOn(change, 'before');
  const values = kinds.texts.filter(({ text }) => change.entered.some((each) => each.text === text));
  return kinds.texts.filter(
    (line) =>
      kinds.of(line) === 'data' && values.some(({ box }) => sameRow(box, line.box) && !kinds.areApart(box, line.box)),
  );
}

/** The page of a record that a value picked is often titled with another field of that record. */
function mayNameRecord({ mustOutlastData, named, clicked = '' }: ScreenChange, title: string): boolean {
  const own = clicked.toLowerCase().split(' ');
  return (
    !!mustOutlastData &&
    named.length > 0 &&
    !title
      .toLowerCase()
      .split(' ')
      .some((word) => own.includes(word))
  );
}
