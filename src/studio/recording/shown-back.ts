import { overlaps, type Region } from '../../core/geometry.ts';
import type { Query, Target } from '../../language/target.ts';
import { findNewText, isSamePage } from '../../verify/appearance.ts';
import { TOOLBARS_SHARE } from '../../verify/loading.ts';
import { showsWhole } from '../../verify/read-back.ts';
import { findText } from '../../verify/text-checks.ts';
import { INPUTS, TOGGLES } from '../../vision/model/control.ts';
import { modelOf } from '../../vision/model/screen.ts';
import { valueAreaOf } from '../../vision/model/values.ts';
import { locate } from '../../vision/targets/locate.ts';
import { areOnePage, isInField, MIN_LETTERS, restOfRow, type Evidence, type Proposal } from './evidence.ts';

const MAX_TRIED = 6; // Values. Each costs a search of two frames.
const MAX_PROPOSED = 2; // For one step. More are not read by whoever reviews it.

/**
 * An app that has lost a write still says "Saved". What was entered, shown back by it, is the better evidence. Unless the
 * step `isProven` by another check, only a text that has appeared will do.
 */
export async function valuesShown(evidence: Evidence, changes: Region[], isProven: boolean): Promise<Proposal[]> {
  const { before, after, earlier, entered } = evidence;
  const [exact, partial]: [Proposal[], Proposal[]] = [[], []];
  const isShownBack = ({ box }: { box: Region }): boolean =>
    changes.some((change) => overlaps(change, box)) &&
    !isInField(after.frame, box) &&
    box.y > TOOLBARS_SHARE * after.frame.height;
  for (const { text, field } of entered.slice(0, MAX_TRIED)) {
    // One that was on this page already has only moved.
    const old = isSamePage(before.frame, after.frame) ? await findText(before, { text, exact: true }) : [];
    if (old.some(({ box }) => !isInField(before.frame, box))) continue;
    const whole = await findText(after, { text, exact: true });
    const query: Query = whole.some(isShownBack) ? { text, exact: true } : { text };
    const match = (query.exact ? whole : text.length < MIN_LETTERS ? [] : await findText(after, query)).find(
      isShownBack,
    );
    const proposals = query.exact ? exact : partial;
    if (match && isProven) {
      const isAlsoInField = whole.some(({ box }) => isInField(after.frame, box));
      const narrowed = isAlsoInField ? await inItsRow(evidence, query, match.box) : undefined;
      proposals.push({ check: { kind: 'see', query: narrowed ?? query }, box: match.box });
    } else if (match && (await findNewText(after, query, { before: before.frame, earlier })))
      proposals.push({ check: { kind: 'appears', query }, box: match.box });
    else if (isProven && field && (await isInFieldAgain(evidence, field, text)))
      exact.push({ check: { kind: 'value', target: field, is: text } });
    if (exact.length === MAX_PROPOSED) break;
  }
  return [...exact, ...partial].slice(0, Math.max(1, exact.length));
}

/** A search field that still holds the text must not stand in for the row. */
async function inItsRow(evidence: Evidence, query: Query, box: Region): Promise<Query | undefined> {
  const [row] = await restOfRow(evidence.after, box, evidence);
  const found = row ? await findText(evidence.after, { ...query, row }) : [];
  return found.length === 1 && overlaps(found[0]!.box, box) ? { ...query, row } : undefined;
}

/** A form that the app has drawn anew shows what it stored. */
async function isInFieldAgain({ before, after }: Evidence, field: Target, text: string): Promise<boolean> {
  if (areOnePage(before.frame, after.frame)) return false;
  const found = await locate(after, field, undefined, INPUTS);
  return (
    found.kind === 'found' &&
    !!found.control &&
    showsWhole({ ...after, bounds: valueAreaOf(modelOf(after.frame), found.control) }, text)
  );
}

/** The same for checkboxes, radio buttons and switches. */
export async function statesShown({ before, after, toggled }: Evidence): Promise<Proposal[]> {
  const proposals: Proposal[] = [];
  for (const { target, state } of areOnePage(before.frame, after.frame) ? [] : toggled.slice(0, MAX_PROPOSED)) {
    const found = await locate(after, target, undefined, TOGGLES);
    if (found.kind === 'found' && found.control?.state === state) proposals.push({ check: { kind: state, target } });
  }
  return proposals;
}
