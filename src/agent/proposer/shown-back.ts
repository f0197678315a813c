import { overlaps, type Region } from '../../core/geometry.ts';
import { pageTopOf } from '../../image/browser-window.ts';
import type { Query } from '../../language/target.ts';
import { findNewText, isSamePage } from '../../scene/changes/appearance.ts';
import { INPUTS, TOGGLES } from '../../scene/controls/control.ts';
import { sceneOf } from '../../scene/scene.ts';
import { valueAreaOf } from '../../scene/controls/values.ts';
import { locate } from '../../scene/targets/locate.ts';
import { showsWhole } from '../../scene/text/read-back.ts';
import { findText } from '../../scene/text/search.ts';
import { areOnePage, isInField, MIN_LETTERS, restOfRow, type Proposal, type ScreenChange } from './evidence.ts';

const MAX_TRIED = 6; // Values. Each costs a search of two frames.
const MAX_PROPOSED = 4; // For one step. More are not read by whoever reviews it.

/**
 * An app that has lost a write still says "Saved". What was entered, shown back by it, is the better evidence. Unless the
 * step `isProven` by another check, only a text that has appeared will do.
 */
export async function valuesShown(evidence: ScreenChange, changes: Region[], isProven: boolean): Promise<Proposal[]> {
  const { before, after, earlier, entered } = evidence;
  const exact: Proposal[] = [];
  const partial: Proposal[] = [];
  for (const { text, field } of entered.slice(0, MAX_TRIED)) {
    const found = field && (await locate(after, field, undefined, INPUTS));
    const control = found?.kind === 'found' ? found.control : undefined;
    // A pane of details has a border too, so where the text's own field is known, no other counts as one.
    const isWhereTyped = (box: Region): boolean =>
      field ? !!control && overlaps(control.box, box) : isInField(after.frame, box);
    const isShownBack = ({ box }: { box: Region }): boolean =>
      changes.some((change) => overlaps(change, box)) && !isWhereTyped(box) && box.y > pageTopOf(after.frame);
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
      const isAlsoInField = whole.some(({ box }) => isWhereTyped(box));
      const narrowed = isAlsoInField ? await inItsRow(evidence, query, match.box) : undefined;
      proposals.push({ check: { kind: 'see', query: narrowed ?? query }, box: match.box });
    } else if (match && (await findNewText(after, query, { before: before.frame, earlier })))
      proposals.push({ check: { kind: 'appears', query }, box: match.box });
    else if (
      isProven &&
      control &&
      mayBeDrawnAnew(evidence) &&
      (await showsWhole({ ...after, bounds: valueAreaOf(sceneOf(after.frame), control) }, text))
    )
      exact.push({ check: { kind: 'value', target: field!, is: text } });
    if (exact.length === MAX_PROPOSED) break;
  }
  return [...exact, ...partial].slice(0, MAX_PROPOSED);
}

/** A search field that still holds the text must not stand in for the row. */
async function inItsRow(evidence: ScreenChange, query: Query, box: Region): Promise<Query | undefined> {
  const [row] = await restOfRow(evidence.after, box, evidence);
  const found = row ? await findText(evidence.after, { ...query, row }) : [];
  return found.length === 1 && overlaps(found[0]!.box, box) ? { ...query, row } : undefined;
}

/** A form that the app has drawn anew shows what it stored. */
const mayBeDrawnAnew = ({ before, after, maySubmit }: ScreenChange): boolean =>
  maySubmit || !areOnePage(before.frame, after.frame);

/** The checkboxes, radio buttons and switches that are still as they were set. */
export async function statesShown(evidence: ScreenChange): Promise<Proposal[]> {
  const { after, toggled } = evidence;
  const proposals: Proposal[] = [];
  for (const { target, state } of mayBeDrawnAnew(evidence) ? toggled.slice(0, MAX_PROPOSED) : []) {
    const found = await locate(after, target, undefined, TOGGLES);
    if (found.kind === 'found' && found.control?.state === state) proposals.push({ check: { kind: state, target } });
  }
  return proposals;
}
