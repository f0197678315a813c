import {
  around,
  bottom,
  contains,
  gap,
  grow,
  overlaps,
  readingOrder,
  union,
  type Region,
} from '../../core/geometry.ts';
import { pageTopOf } from '../../image/browser-window.ts';
import type { Query } from '../../language/target.ts';
import { variablesIn } from '../../language/variables.ts';
import { layoutOf } from '../../reader/layout.ts';
import { digestOf } from '../../reader/line-ink.ts';
import type { ReadLine } from '../../reader/reader.ts';
import { findNewText, isInUrl, isSamePage } from '../../scene/changes/appearance.ts';
import { changesBetween, isUnchangedAt } from '../../scene/changes/effect.ts';
import { movementBetween } from '../../scene/controls/panes.ts';
import { sceneOf } from '../../scene/scene.ts';
import { textsOn } from '../../scene/targets/describe.ts';
import { findLookalikes, findText, objectionToAbsence, showsText } from '../../scene/text/search.ts';
import { titleOfDialog } from '../../scene/text/titles.ts';
import {
  AGE,
  isInField,
  isOnButton,
  isOutput,
  lastVisitOf,
  MIN_LETTERS,
  restOfRow,
  TIME,
  type Proposal,
  type ScreenChange,
} from './evidence.ts';
import { statesShown, valuesShown } from './shown-back.ts';
import { newTitle } from './title.ts';
import { kindsOn, wordingAmong, wordingOf } from './wording.ts';

const TRIED = { texts: 10, names: 5 }; // Each costs a search of two frames.
const MIN_WORDS_BESIDE_AGE = 3; // Fewer may be part of the time, as in "about a".
const STATUS_SHARE = 0.96; // Of the screen's height. Below it, a browser shows the address of the link under the pointer.
const TOOLTIP_UNITS = 5; // From the pointer. A unit is the height of the screen's usual text.
const ADDRESS = /:\/\/|\w\/\w+\/|\d\.\d+\.\d/;

const textOf = ({ check }: Proposal): string | undefined => ('query' in check ? check.query.text : undefined);

/**
 * Checks that would fail if the action did nothing, and if the app lost what was entered. Each holds on these frames.
 * Learning and the recorder both get their checks from here.
 */
export async function proposeChecks(evidence: ScreenChange): Promise<Proposal[]> {
  const { before, after } = evidence;
  const changes = changesBetween(before.frame, after.frame, after.animations);
  if (changes.length === 0) return [];
  const lasting = await lastingLines(evidence, changes);
  const lines = lasting.filter(({ box }) => !isInField(after.frame, box));
  const popups = isSamePage(before.frame, after.frame) ? changes.reduce(union) : undefined;
  const kinds = await kindsOn(evidence, 'after');
  // What a click on a record brings up is that record, apart from its labels and buttons.
  const isControls = ({ box }: ReadLine): boolean =>
    kinds.texts.some((line) => line.box === box && ['label', 'caption'].includes(kinds.of(line)));
  const opensRecord = !!evidence.mustOutlastData && variablesIn(evidence.clicked ?? '').length > 0;
  const mayLast = (line: ReadLine): boolean => !opensRecord || isControls(line);
  const usual =
    (evidence.mustOutlastData ? undefined : await newText(evidence, messagesAmong(evidence, lines))) ??
    (await newTitle(evidence, kinds, lines)) ??
    (await newText(evidence, wordingAmong(lines.filter(mayLast), kinds, before.frame, popups)));
  if (evidence.mustOutlastData) {
    // On a page that has only scrolled, other texts will go out of view tomorrow.
    const hasClosed =
      !popups ||
      !!evidence.dialogs?.before ||
      sceneOf(before.frame)
        .layers()
        .some(({ kind }) => kind !== 'bars');
    const guard = usual ?? (hasClosed ? await closedDialog(evidence, changes) : undefined);
    return guard ? [guard] : [];
  }
  const own = (await newSinceLastVisit(evidence, lines, usual)) ?? usual;
  const removal = await removedItem(evidence, !!own);
  const proof = [own ?? [], removal ?? []].flat();
  if (proof.length === 0) proof.push(...(await valuesShown(evidence, changes, false)).slice(0, 1));
  // Any other text may be data, which is different tomorrow.
  const inOrder = [
    ...lines.toSorted((a, b) => readingOrder(a.box, b.box)),
    ...lasting.filter(({ box }) => isOutput(evidence, box)),
  ];
  const other = proof.length === 0 && ((await newText(evidence, inOrder)) ?? (await closedDialog(evidence, changes)));
  if (other) proof.push(other);

  const values =
    proof.length > 0 ? [...(await valuesShown(evidence, changes, true)), ...(await statesShown(evidence))] : [];
  return [
    ...proof,
    ...values.filter((value) => !textOf(value) || !proof.some((each) => textOf(each) === textOf(value))),
  ];
}

/** "Ada closed this a minute ago" has wording of its own beside its time. */
function isSteady(line: ReadLine): boolean {
  const rest = line.text.replace(new RegExp(AGE, 'gi'), '');
  if (TIME.test(rest) || ADDRESS.test(rest)) return false;
  return rest === line.text || wordingOf(line, []).split(' ').length >= MIN_WORDS_BESIDE_AGE;
}

/** The lines that came with the action and stayed: no clock, nothing that keeps changing, and no tooltip. */
async function lastingLines({ after, samples, isRuledOut }: ScreenChange, changes: Region[]): Promise<ReadLine[]> {
  const { frame } = after;
  const isChanged = (box: Region): boolean => changes.some((change) => overlaps(change, box));
  const changed = (await textsOn({ ...after, bounds: changes.reduce(union) })).filter(
    (line) => isChanged(line.box) && isSteady(line) && !isRuledOut(line.text),
  );
  const arrivalOf = ({ box }: ReadLine): number =>
    samples.findLastIndex((sample) => !isUnchangedAt(box, sample.frame, frame)) + 1;
  const firstArrival = Math.min(...changed.map(arrivalOf));
  const pointer = samples.at(-1)?.pointer;
  const changesOf = ({ box }: ReadLine): number =>
    samples.filter((sample, at) => at > 0 && !isUnchangedAt(box, samples[at - 1]!.frame, sample.frame)).length;
  const hasPointerMoved = (line: ReadLine): boolean =>
    samples[Math.min(arrivalOf(line), samples.length - 1)]?.pointer !== samples[0]?.pointer;
  const isOfPointer = (line: ReadLine): boolean =>
    !!pointer &&
    (arrivalOf(line) > firstArrival || hasPointerMoved(line)) &&
    gap(around(pointer), line.box) < TOOLTIP_UNITS * sceneOf(frame).unit;
  return changed.filter((line) => changesOf(line) <= 2 && !isOfPointer(line));
}

/** The app's messages about what was entered or picked. */
function messagesAmong({ entered, named }: ScreenChange, lines: ReadLine[]): ReadLine[] {
  const subjects = [...entered.map(({ text }) => text), ...named].filter((text) => text.length >= MIN_LETTERS);
  return lines.filter((line) =>
    subjects.some((text) => line.text.includes(text) && wordingOf(line, [{ text }]).includes(' ')),
  );
}

/**
 * A page that the app goes back to, or draws again from its top, would come with a lost write too. What it lacked last time
 * would not. That is the topmost new message or badge, since a row that has come into view is new as well.
 */
async function newSinceLastVisit(
  evidence: ScreenChange,
  lines: ReadLine[],
  usual?: Proposal,
): Promise<Proposal | undefined> {
  const { before, after, earlier, entered } = evidence;
  if (!usual && isSamePage(before.frame, after.frame)) return undefined;
  const frame = await lastVisitOf(after, earlier);
  if (!frame) return undefined;
  const wasThere = async (text: string): Promise<boolean> =>
    (await findLookalikes({ ...after, frame }, { text })).length > 0;
  if (usual && !(await wasThere(textOf(usual)!))) return undefined;
  const old = new Set(layoutOf(frame).lines.map((line) => digestOf(frame, line)));
  const unseen = lines
    .filter(({ box }) => !old.has(digestOf(after.frame, box)) && box.y > pageTopOf(after.frame))
    .filter((line) => wordingOf(line, entered).includes(' ') || isOnButton(after.frame, line.box))
    .sort((a, b) => readingOrder(a.box, b.box));
  for (const line of unseen.slice(0, TRIED.texts)) {
    const words = wordingOf(line, entered).split(' ');
    // The last word may be cut where the line is.
    const text = words.slice(0, Math.max(2, words.length - 1)).join(' ');
    const proposal = text && !(await wasThere(text)) && (await newText(evidence, [line]));
    if (proposal) return proposal;
  }
  return undefined;
}

/** The first of these whose wording has appeared. A browser's tab comes last. */
async function newText(
  { before, after, earlier, entered }: ScreenChange,
  ranked: ReadLine[],
): Promise<Proposal | undefined> {
  const isInBars = ({ box }: ReadLine): number => Number(box.y < pageTopOf(after.frame));
  const texts = ranked.sort((a, b) => isInBars(a) - isInBars(b)).map((line) => wordingOf(line, entered));
  let tried = 0;
  for (const text of new Set(texts.filter((each) => each.length >= MIN_LETTERS))) {
    // A text that was on the last page too may be taken for one that has only moved.
    if (await showsText(before, { text })) continue;
    const match = await findNewText(after, { text }, { before: before.frame, earlier: earlier.toReversed() });
    if (match && !(await isInUrl(after, { text }, match.box)))
      return { check: { kind: 'appears', query: { text } }, box: match.box };
    if (++tried === TRIED.texts) break;
  }
  return undefined;
}

const hasGone = async ({ before, after }: Pick<ScreenChange, 'before' | 'after'>, query: Query): Promise<boolean> =>
  (await showsText(before, query)) && !(await objectionToAbsence(after, query));

/** Something that was picked by its name is no longer on the page that listed it. */
async function removedItem(evidence: ScreenChange, isProven: boolean): Promise<Proposal | undefined> {
  const { before, after, earlier, named } = evidence;
  const frame = await lastVisitOf(after, [...earlier, before.frame]);
  if (!frame) return undefined;
  for (const name of named.slice(0, TRIED.names)) {
    const list = { ...before, frame };
    const [listed] = await findText(list, { text: name, exact: true });
    if (!listed || isOnButton(frame, listed.box)) continue;
    if ((await findText(after, { text: name, exact: true })).length > 0) continue;
    // The name may live on in another letter case, or inside another row's text.
    for (const text of [name, ...(await restOfRow(list, listed.box, evidence)).slice(0, 1)]) {
      const query = { text, ...((await showsText(after, { text })) && { exact: true }) };
      // A page that asks "Are you sure?" may not have shown it, and then only another check proves the action.
      if (await hasGone({ before: isProven ? list : before, after }, query))
        return { check: { kind: 'notSee', query } };
    }
  }
  return undefined;
}

/** The two ends of a pane that the action has shifted. An end under the pointer may be a banner that was closed. */
function stripsScrolledOff({ before, after, samples }: ScreenChange): Region[] {
  const { region, px } = movementBetween(before.frame, after.frame, after.animations) ?? {};
  if (!region || !px) return [];
  const pointer = samples[0]?.pointer;
  const { unit } = sceneOf(before.frame);
  return [region.y, bottom(region) - px]
    .map((y) => ({ ...region, y, height: px }))
    .filter((strip) => !pointer || !contains(grow(strip, before.frame.width, unit), pointer));
}

/** A dialog that closes brings up nothing new. Only its own labels and buttons count, and so no toast that has gone. */
async function closedDialog(evidence: ScreenChange, changes: Region[]): Promise<Proposal | undefined> {
  const { before, after, entered, isRuledOut } = evidence;
  const scrolledOff = stripsScrolledOff(evidence);
  const gone = (await textsOn(before)).filter(
    ({ box, text }) =>
      changes.some((change) => overlaps(change, box)) &&
      !scrolledOff.some((strip) => overlaps(strip, box)) &&
      !isRuledOut(text) &&
      box.y < STATUS_SHARE * before.frame.height,
  );
  const kinds = await kindsOn(evidence, 'before');
  const title = kinds.dialogs[0] && titleOfDialog(before.frame, kinds.dialogs[0], kinds.texts);
  const titles = gone.filter(({ box }) => box === title?.box);
  for (const line of [...titles, ...wordingAmong(gone, kinds, after.frame)].slice(0, TRIED.texts)) {
    const query = { text: wordingOf(line, entered) };
    if (query.text.length >= MIN_LETTERS && (await hasGone(evidence, query)))
      return { check: { kind: 'notSee', query } };
  }
  return undefined;
}
