import { isOnButton, type Proposal, type ScreenChange } from '../../agent/proposer/evidence.ts';
import { proposeChecks } from '../../agent/proposer/propose.ts';
import { around } from '../../core/geometry.ts';
import { formatChord } from '../../core/keys.ts';
import { targetsOf, type Action } from '../../language/actions.ts';
import { mapCheck, type Check } from '../../language/checks.ts';
import { escapeTemplate, variablesIn } from '../../language/variables.ts';
import { changesBetween, isUnchangedAt, shareOf } from '../../scene/changes/effect.ts';
import type { DraftStep } from './draft.ts';
import type { Entry } from './entry.ts';
import type { Fold } from './folding.ts';

const REMEMBERED_STEPS = 8; // Their frames tell what was only uncovered, and their toasts may still go.
const TOAST_SHARE = 0.1; // Of the screen. A larger change is more than a message that went.
const MAX_VALUE_CHARACTERS = 60; // A longer text is wrapped or cut short where an app shows it back.

interface Proposed {
  fold: Fold;
  proposals: Proposal[];
  /** Its checks are proposed anew when this changes. */
  basis: unknown[];
}

const unescaped = (template: string): string => template.replaceAll('$${', () => '${');

/** Gives each recorded step its checks, and takes one back if its text turns out not to stay. */
export class RecordedChecks {
  private sealed: Proposed[] = [];
  private open: Proposed[] = [];
  /** Of all the sealed steps, oldest first. */
  private readonly actions: Action[] = [];
  private readonly fleeting = new Set<string>();

  constructor(private readonly isPrivate: (text: string) => boolean) {}

  /** The steps of these folds, after any earlier ones whose checks have changed. Those before `firstOpen` are final. */
  async withChecks(folds: readonly Fold[], firstOpen: number): Promise<{ revised: DraftStep[]; steps: DraftStep[] }> {
    const history = [...this.sealed];
    const actions = [...this.actions];
    for (const fold of folds) {
      const last = fold.entries.at(-1);
      const basis = [last?.id, last?.gesture, last?.after.frame, fold.step.action?.kind, this.fleeting.size];
      const known = this.open.find((each) => each.basis.every((part, at) => part === basis[at]));
      history.push({ fold, basis, proposals: known?.proposals ?? (await this.propose(fold, history, actions)) });
      actions.push(fold.step.action!);
    }
    const revised: DraftStep[] = [];
    for (const [at, proposed] of history.entries()) {
      if (!this.noteFleeting(proposed, history.slice(at + 1))) continue;
      proposed.proposals = await this.propose(
        proposed.fold,
        history.slice(0, at),
        actions.slice(0, at - history.length),
      );
      if (at < this.sealed.length) revised.push(stepOf(proposed));
    }
    const fresh = history.slice(this.sealed.length);
    this.actions.push(...folds.slice(0, firstOpen).map(({ step }) => step.action!));
    this.sealed = [...this.sealed, ...fresh.slice(0, firstOpen)].slice(-REMEMBERED_STEPS);
    this.open = fresh.slice(firstOpen);
    return { revised, steps: fresh.map(stepOf) };
  }

  private async propose(
    { step, entries }: Fold,
    history: readonly Proposed[],
    actions: readonly Action[],
  ): Promise<Proposal[]> {
    const action = step.action!;
    const last = entries.at(-1);
    // These read their own value back, and what else they bring up is data.
    if (!last || action.kind === 'fill' || action.kind === 'select') return [];
    const { seen: before } =
      action.kind === 'scroll' ? last : (entries.find(({ gesture }) => gesture.kind !== 'scroll') ?? last);
    const known = [...actions, ...(action.kind === 'type' ? [action] : [])].toReversed();
    const evidence: ScreenChange = {
      before,
      after: last.after,
      samples: last.samples,
      // Its own first frame too, if it began with scrolling.
      earlier: [...history.map(({ fold }) => fold.entries[0]?.seen), entries[0]!.seen].flatMap((seen) =>
        seen && seen !== before ? seen.frame : [],
      ),
      entered: enteredBy(known),
      maySubmit: maySubmit(last),
      toggled: toggledBy(known),
      named: [action, ...known].flatMap(namesIn).map(unescaped),
      isRuledOut: (text) => this.isPrivate(text) || [...this.fleeting].some((each) => text.includes(each)),
    };
    return proposeChecks(evidence);
  }

  /** Whether a text of these checks has since gone with no input to make it. */
  private noteFleeting({ fold, proposals }: Proposed, later: readonly Proposed[]): boolean {
    const shown = fold.entries.at(-1)?.after.frame;
    const wentDuring = ({ box }: Proposal, { samples }: Entry): boolean => {
      const first = samples[0]?.frame;
      const last = samples.at(-1)?.frame;
      if (!box || !first || !last || !isUnchangedAt(box, shown!, first) || isUnchangedAt(box, first, last))
        return false;
      return (
        samples[0]!.pointer === samples.at(-1)!.pointer && shareOf(changesBetween(first, last), last) < TOAST_SHARE
      );
    };
    const gone = proposals.filter((proposal) =>
      later.some((each) => each.fold.entries.some((entry) => wentDuring(proposal, entry))),
    );
    const before = this.fleeting.size;
    for (const { check } of gone) if ('query' in check) this.fleeting.add(check.query.text);
    return this.fleeting.size > before;
  }
}

const maySubmit = ({ gesture, seen }: Entry): boolean =>
  gesture.kind === 'press'
    ? /^(enter|mod\+(s|enter))$/.test(formatChord(gesture.chord))
    : gesture.kind === 'click' && isOnButton(seen.frame, around(gesture.at));

/** The label of a checkbox in a list is the name of its row. */
const namesIn = (action: Action): string[] =>
  targetsOf(action).flatMap(
    ({ row, text, label }) => row ?? text ?? (action.kind === 'check' ? label : undefined) ?? [],
  );

const toggledBy = (actions: readonly Action[]): ScreenChange['toggled'] =>
  actions.flatMap((action) =>
    action.kind === 'check' || action.kind === 'uncheck'
      ? { target: action.target, state: action.kind === 'check' ? 'checked' : 'unchecked' }
      : [],
  );

/** What was typed says more than what was chosen, which other rows may have too. */
function enteredBy(actions: readonly Action[]): ScreenChange['entered'] {
  const typed = actions.flatMap((action) =>
    action.kind === 'fill'
      ? { text: action.text, field: action.target }
      : action.kind === 'type'
        ? { text: action.text }
        : [],
  );
  const chosen = actions.flatMap((action) =>
    action.kind === 'select' ? { text: action.option, field: action.target } : [],
  );
  const usable = [...typed.sort((a, b) => b.text.length - a.text.length), ...chosen]
    .filter(({ text }) => variablesIn(text).length === 0 && text.trim() && text.length <= MAX_VALUE_CHARACTERS)
    .map((each) => ({ ...each, text: unescaped(each.text).trim() }));
  return usable.filter(({ text }, at) => usable.findIndex((each) => each.text === text) === at);
}

function stepOf({ fold: { step, entries, problem, passesTwin }, proposals }: Proposed): DraftStep {
  const checks = proposals.map(({ check }): Check => mapCheck(check, escapeTemplate));
  const [first] = checks;
  // Next time the list may be longer.
  if (step.action?.kind === 'scroll' && first?.kind === 'appears' && !passesTwin)
    return {
      id: entries[0]!.id,
      step: { ...step, action: { ...step.action, amount: undefined, until: first.query } },
      problem,
    };
  return { id: entries[0]?.id, step: { ...step, checks }, problem };
}
