import { interfaceAmong } from '../../agent/learning/guards.ts';
import type { Observation } from '../../agent/screen/perceive.ts';
import { around, centre, contains, gap, overlaps, readingOrder, union, type Region } from '../../core/geometry.ts';
import type { Check } from '../../language/checks.ts';
import type { Query, Target } from '../../language/target.ts';
import { findNewText, isInUrl, isSamePage } from '../../verify/appearance.ts';
import { changesBetween, isUnchangedAt } from '../../verify/effect.ts';
import { TOOLBARS_SHARE } from '../../verify/loading.ts';
import { showsWhole } from '../../verify/read-back.ts';
import { findText, objectionToAbsence, showsText } from '../../verify/text-checks.ts';
import type { Frame } from '../../vision/frame.ts';
import { INPUTS, isInput } from '../../vision/model/control.ts';
import { modelOf } from '../../vision/model/screen.ts';
import { valueAreaOf } from '../../vision/model/values.ts';
import { textsOn } from '../../vision/targets/describe.ts';
import { locate } from '../../vision/targets/locate.ts';
import { isSure, type ReadLine } from '../../vision/text/reader.ts';
import type { Sample } from './entry.ts';

/** What one action did to the screen, and what the recording knows from before it. */
export interface Evidence {
  before: Observation;
  after: Observation;
  samples: readonly Sample[];
  /** The screens before this action, oldest first. */
  earlier: readonly Frame[];
  /** What was typed or chosen so far, newest first. */
  entered: readonly { text: string; field?: Target }[];
  /** The texts that earlier steps picked something by. */
  named: readonly string[];
  /** A secret, or a text that has been seen to go by itself. */
  isRuledOut: (text: string) => boolean;
}

/** A check, and where its text stands. */
export interface Proposal {
  check: Check;
  box?: Region;
}

const TRIED = { texts: 10, values: 6, names: 3 }; // Each costs a search of two frames.
const MOST = { values: 2, words: 5 }; // For one step, and in one text. More are not read by whoever reviews it.
const MIN_LETTERS = 4; // A shorter word turns up anywhere.
const TOOLTIP_UNITS = 5; // From the pointer. A unit is the height of the screen's usual text.
const TIME = /\d[:h]\d\d|\b(ago|now|today|yesterday|seconds?|minutes?|loading|please wait)\b|ing(…|\.\.\.)/i;
const ADDRESS = /:\/\/|\w\/\w+\/|\d\.\d+\.\d/;

/** Checks that would fail if the action did nothing, and if the app lost what was entered. Each holds on these frames. */
export async function proposeChecks(evidence: Evidence): Promise<Proposal[]> {
  const { before, after } = evidence;
  const changes = changesBetween(before.frame, after.frame, after.animations);
  if (changes.length === 0) return [];
  const lines = await lastingLines(evidence, changes);
  const removal = await removedItem(evidence);
  const own = await newText(evidence, ownWording(evidence, lines, changes));
  const proof = [own ?? [], removal ?? []].flat();
  if (proof.length === 0) proof.push(...(await valuesShown(evidence, changes, false)).slice(0, 1));
  // Any other text may be data, which is different tomorrow.
  const inOrder = lines.toSorted((a, b) => readingOrder(a.box, b.box));
  const other = proof.length === 0 && ((await newText(evidence, inOrder)) ?? (await closedDialog(evidence, changes)));
  if (other) proof.push(other);
  const textOf = ({ check }: Proposal): string | undefined => ('query' in check ? check.query.text : undefined);
  const values = proof.length > 0 ? await valuesShown(evidence, changes, true) : [];
  return [...proof, ...values.filter((value) => !proof.some((each) => textOf(each) === textOf(value)))];
}

const isInField = (frame: Frame, box: Region): boolean =>
  modelOf(frame)
    .controls()
    .some((control) => isInput(control) && !control.isDoubtful && contains(control.box, centre(box)));

/** The lines that came with the action and stayed: no clock, nothing that keeps changing, and no tooltip. */
async function lastingLines({ after, samples, isRuledOut }: Evidence, changes: Region[]): Promise<ReadLine[]> {
  const { frame } = after;
  const isChanged = (box: Region): boolean => changes.some((change) => overlaps(change, box));
  const changed = (await textsOn({ ...after, bounds: changes.reduce(union) })).filter(
    ({ box, text }) =>
      isChanged(box) && !TIME.test(text) && !ADDRESS.test(text) && !isRuledOut(text) && !isInField(frame, box),
  );
  const arrivalOf = ({ box }: ReadLine): number =>
    samples.findLastIndex((sample) => !isUnchangedAt(box, sample.frame, frame)) + 1;
  const [firstArrival, pointer] = [Math.min(...changed.map(arrivalOf)), samples.at(-1)?.pointer];
  const changesOf = ({ box }: ReadLine): number =>
    samples.filter((sample, at) => at > 0 && !isUnchangedAt(box, samples[at - 1]!.frame, sample.frame)).length;
  const hasPointerMoved = (line: ReadLine): boolean =>
    samples[Math.min(arrivalOf(line), samples.length - 1)]?.pointer !== samples[0]?.pointer;
  const isOfPointer = (line: ReadLine): boolean =>
    !!pointer &&
    (arrivalOf(line) > firstArrival || hasPointerMoved(line)) &&
    gap(around(pointer), line.box) < TOOLTIP_UNITS * modelOf(frame).unit;
  return changed.filter((line) => changesOf(line) <= 2 && !isOfPointer(line));
}

/** The longest stretch of plain words in a line. Numbers, names of things and dates are different next time. */
function wordingOf({ words }: ReadLine, entered: Evidence['entered']): string {
  const own = entered.flatMap(({ text }) => text.toLowerCase().split(/\s+/));
  const stretches: string[][] = [[]];
  for (const word of words) {
    const plain = /^(\p{L}[\p{L}'’-]*)[.,:!?]?$/u.exec(word.text)?.[1];
    const isSteady = plain && isSure(word) && !own.includes(plain.toLowerCase());
    if (isSteady) stretches.at(-1)!.push(plain);
    if (!isSteady || plain !== word.text) stretches.push([]);
  }
  return stretches.map((each) => each.slice(0, MOST.words).join(' ')).sort((a, b) => b.length - a.length)[0]!;
}

/** What the app itself says: first a message about what was entered, then its labels, buttons and headings. */
function ownWording({ before, after, entered, named }: Evidence, lines: ReadLine[], changes: Region[]): ReadLine[] {
  const subjects = [...entered.map(({ text }) => text), ...named].filter((text) => text.length >= MIN_LETTERS);
  const isMessage = (line: ReadLine): boolean =>
    subjects.some((text) => line.text.includes(text) && wordingOf(line, [{ text }]).includes(' '));
  const popups = isSamePage(before.frame, after.frame) ? changes.reduce(union) : undefined;
  return [...lines.filter(isMessage), ...interfaceAmong(lines, after.frame, before.frame, popups)];
}

/** The first of these whose wording has appeared. A browser's tab comes last. */
async function newText(
  { before, after, earlier, entered }: Evidence,
  ranked: ReadLine[],
): Promise<Proposal | undefined> {
  const isInBars = ({ box }: ReadLine): number => Number(box.y < TOOLBARS_SHARE * after.frame.height);
  const texts = ranked.sort((a, b) => isInBars(a) - isInBars(b)).map((line) => wordingOf(line, entered));
  let tried = 0;
  for (const text of new Set(texts.filter((each) => each.length >= MIN_LETTERS))) {
    // A text that was on the last page too may be taken for one that has only moved.
    if (await showsText(before, { text })) continue;
    const match = await findNewText(after, { text }, { before: before.frame, earlier: [...earlier] });
    if (match && !(await isInUrl(after, { text }, match.box)))
      return { check: { kind: 'appears', query: { text } }, box: match.box };
    if (++tried === TRIED.texts) break;
  }
  return undefined;
}

const hasGone = async ({ before, after }: Evidence, query: Query): Promise<boolean> =>
  (await showsText(before, query)) && !(await objectionToAbsence(after, query));

/** Something that was picked by its name is no longer on the page that listed it. */
async function removedItem(evidence: Evidence): Promise<Proposal | undefined> {
  const { before, after, earlier, named } = evidence;
  const list = [before.frame, ...earlier.toReversed()].find(
    (frame) => isSamePage(frame, after.frame) && isSamePage(after.frame, frame),
  );
  for (const text of list ? named.slice(0, TRIED.names) : []) {
    const [listed] = await findText({ ...before, frame: list! }, { text, exact: true });
    const query = { text, ...((await showsText(after, { text })) && { exact: true }) };
    if (listed && !modelOf(list!).controlAt(centre(listed.box)) && (await hasGone(evidence, query)))
      return { check: { kind: 'notSee', query } };
  }
  return undefined;
}

/** A dialog that closes brings up nothing new. Only its own labels and buttons count, and so no toast that has gone. */
async function closedDialog(evidence: Evidence, changes: Region[]): Promise<Proposal | undefined> {
  const { before, after, entered, isRuledOut } = evidence;
  const gone = (await textsOn(before)).filter(
    ({ box, text }) => changes.some((change) => overlaps(change, box)) && !isRuledOut(text),
  );
  for (const line of interfaceAmong(gone, before.frame, after.frame).slice(0, TRIED.texts)) {
    const query = { text: wordingOf(line, entered) };
    if (query.text.length >= MIN_LETTERS && (await hasGone(evidence, query)))
      return { check: { kind: 'notSee', query } };
  }
  return undefined;
}

/** An app that has lost a write still says "Saved". What was entered, shown back by it, is the better evidence. */
async function valuesShown(evidence: Evidence, changes: Region[], isProven: boolean): Promise<Proposal[]> {
  const { before, after, earlier, entered } = evidence;
  const [exact, partial]: [Proposal[], Proposal[]] = [[], []];
  for (const { text, field } of entered.slice(0, TRIED.values)) {
    // One that was on this page already has only moved.
    const old = isSamePage(before.frame, after.frame) ? await findText(before, { text, exact: true }) : [];
    if (old.some(({ box }) => !isInField(before.frame, box))) continue;
    const isShownBack = ({ box }: { box: Region }): boolean =>
      changes.some((change) => overlaps(change, box)) &&
      !isInField(after.frame, box) &&
      box.y > TOOLBARS_SHARE * after.frame.height;
    const whole = await findText(after, { text, exact: true });
    const [match] = (
      whole.some(isShownBack) ? whole : text.length < MIN_LETTERS ? [] : await findText(after, { text })
    ).filter(isShownBack);
    // A search field that still holds the text must not stand in for the row.
    const count =
      whole.some(({ box }) => isInField(after.frame, box)) && whole.length > 1 ? { count: whole.length } : {};
    const query: Query | undefined = match && { text, ...(whole.includes(match) && { exact: true, ...count }) };
    if (
      match &&
      query &&
      (isProven ||
        (await findNewText(after, { text, exact: query.exact }, { before: before.frame, earlier: [...earlier] })))
    )
      (query.exact ? exact : partial).push({
        check: isProven ? { kind: 'see', query } : { kind: 'appears', query: { text, exact: query.exact } },
        box: match.box,
      });
    else if (isProven && field && (await isInFieldAgain(evidence, field, text)))
      exact.push({ check: { kind: 'value', target: field, is: text } });
    if (exact.length === MOST.values) break;
  }
  return [...exact, ...partial].slice(0, Math.max(1, exact.length));
}

/** A form that the app has drawn anew shows what it stored. */
async function isInFieldAgain({ before, after }: Evidence, field: Target, text: string): Promise<boolean> {
  if (isSamePage(before.frame, after.frame) && isSamePage(after.frame, before.frame)) return false;
  const found = await locate(after, field, undefined, INPUTS);
  return (
    found.kind === 'found' &&
    !!found.control &&
    showsWhole({ ...after, bounds: valueAreaOf(modelOf(after.frame), found.control) }, text)
  );
}
