import type { Fault } from '../../core/errors.ts';
import type { Receipt } from '../../desktop/input.ts';
import type { ActionKind } from '../../language/actions.ts';
import type { CheckResult, Effect, Needs, PendingReason, ProofEvent } from './events.ts';
import { blocksInput, continued, isOpenEnded, weigh, type Watch, type Weight } from './watches.ts';

/** The last input, or the flow that it ended. */
interface LastAction {
  kind: ActionKind;
  time: number;
  effect: Effect;
  /** A page that was opened anew is new, even if it looks like the one before it. */
  isNewPage?: boolean;
  isReadBack?: boolean;
  /** A check has turned true since. */
  proven: boolean;
  /** The time of the frame on which it did. */
  provenAt?: number;
  /** A check of a flow that is used by name turned true after that flow's last input. */
  provenInFlow?: boolean;
}

interface PendingCheck {
  id: number;
  reason: PendingReason;
  /** Checks have passed since it began to wait, and none of them turned true. */
  passedOver: boolean;
}

/** What one try at a test has proven, and what it still owes. */
export interface Proof {
  action?: LastAction;
  /** Counts the `action` and `end` events. */
  actionNumber: number;
  pending: readonly PendingCheck[];
  /** The ids of the pending checks that came, and of those that ran out of time with the latest event. */
  proven: readonly number[];
  lapsed: readonly number[];
  /** The ids of the steps whose checks did not all hold on a fresh frame. */
  unmet: readonly number[];
  /** Everything that is being watched over time. */
  watches: readonly Watch[];
  /** What the latest event made of the outcome that it reported. */
  weight?: Weight;
  /** These two count from `start`. */
  ownChecks: number;
  deliveries: number;
  receipts: readonly Receipt['status'][];
  sentIrreversible: boolean;
  healed: boolean;
  fault?: Fault;
  /** What keeps the test from being green, although no step has failed. */
  missing?: 'end' | 'check' | 'effect' | 'irreversible' | 'evidence';
}

export const NO_PROOF_YET: Proof = {
  actionNumber: 0,
  pending: [],
  proven: [],
  lapsed: [],
  unmet: [],
  watches: [],
  ownChecks: 0,
  deliveries: 0,
  receipts: [],
  sentIrreversible: false,
  healed: false,
  missing: 'end',
};

/** Pure: it reads no screen and no clock. */
export function reduce(proof: Proof, event: ProofEvent): Proof {
  return { ...proof, lapsed: [], weight: undefined, ...changesBy(event, proof) };
}

function changesBy(event: ProofEvent, proof: Proof): Partial<Proof> {
  const { action, pending, proven, watches } = proof;
  switch (event.kind) {
    case 'start':
      return { ownChecks: 0, deliveries: 0 };
    case 'action':
      return lapse(proof, ({ reason, passedOver }) => passedOver || (reason !== 'anchor' && reason !== 'replay'));
    case 'input': {
      const isNewPage = !event.withheld && (event.action === 'open' || event.action === 'launch');
      return {
        action: { kind: event.action, time: event.time, effect: 'unknown', proven: false, isNewPage },
        missing: watches.some(blocksInput) ? 'evidence' : proof.missing,
      };
    }
    case 'page':
      return {
        action: action && { ...action, isNewPage: true },
        watches: watches.filter(({ kind }) => kind === 'never'),
      };
    case 'watch':
      return { watches: [...watches.filter(({ id }) => id !== event.watch.id), event.watch] };
    case 'observed':
      return observed(proof, event);
    case 'released':
      return { watches: watches.filter(({ id }) => !event.ids.includes(id)) };
    case 'soft-failure':
      return refuted(proof);
    case 'receipt': {
      const receipts = [...proof.receipts, event.status];
      return event.status === 'not_executed' ? { receipts } : { receipts, ...delivered(proof, event) };
    }
    case 'command':
      return delivered(proof, event);
    case 'read-back':
      return { action: action && { ...action, isReadBack: true } };
    case 'effect':
      return { action: action && { ...action, effect: event.effect } };
    case 'checks':
      return checked(proof, event);
    case 'flow-start': {
      // Until the flow sends input of its own, the last input is still the one that may have had no effect.
      const kind = action && !action.proven && !isNewPage(proof) ? action.kind : 'do';
      return { action: { kind, time: event.time, effect: 'unknown', proven: false } };
    }
    case 'flow-end': {
      // The checks that follow are about the whole flow, so they start afresh.
      const provenInFlow = action?.provenInFlow || (event.byName && action?.proven);
      return { action: action && { ...action, proven: false, provenInFlow } };
    }
    case 'pending':
      if (event.reason === 'replay' && action?.proven) return { proven: [...proven, event.id] };
      return { pending: [...pending, { id: event.id, reason: event.reason, passedOver: false }] };
    case 'withdrawn':
      return { pending: pending.filter(({ id }) => id !== event.id), proven: proven.filter((id) => id !== event.id) };
    case 'healed':
      return { healed: true };
    case 'error':
      return {
        pending: [],
        watches: watches.filter(isOpenEnded),
        fault: event.fault === 'uncertain' ? event.fault : (proof.fault ?? event.fault),
      };
    case 'end':
      return lapse({ ...proof, missing: proof.missing === 'end' ? lackOf(proof, event.needs) : proof.missing });
  }
}

export const isNewPage = ({ action }: Proof): boolean => !!action?.isNewPage;
export const turnedTrue = (proof: Proof, { before }: Pick<CheckResult, 'before'>): boolean =>
  before === 'fails' || (isNewPage(proof) && before !== 'moot');

function checked(proof: Proof, { id, own, results }: ProofEvent & { kind: 'checks' }): Partial<Proof> {
  const { action, pending } = proof;
  const unmet = proof.unmet.filter((other) => other !== id);
  const passes = ({ answer, frameTime }: CheckResult): boolean =>
    answer === 'holds' && (!action || frameTime > action.time);
  if (results.length === 0 || !results.every(passes)) return { unmet: [...unmet, id] };

  const isProven = !!action && (action.proven || results.some((result) => turnedTrue(proof, result)));
  const provesIrreversible = results.some(({ beforeIrreversible: then }) => (then ? then === 'fails' : isProven));
  const isMet = ({ reason }: PendingCheck): boolean => (reason === 'irreversible' ? provesIrreversible : isProven);
  return {
    unmet,
    ownChecks: proof.ownChecks + Number(own),
    action: isProven
      ? { ...action, proven: true, provenAt: action.provenAt ?? results.at(-1)!.frameTime, effect: 'changed' }
      : action,
    proven: [...proof.proven, ...pending.filter(isMet).map((each) => each.id)],
    pending: pending.filter((each) => !isMet(each)).map((each) => ({ ...each, passedOver: true })),
  };
}

function observed(proof: Proof, { id, time, outcome, isStrict }: ProofEvent & { kind: 'observed' }): Partial<Proof> {
  const watch = proof.watches.find((each) => each.id === id);
  if (!watch) return {};
  const weight = weigh(watch, outcome, isStrict);
  if (weight === 'void') return { ...refuted(proof), weight };
  const rest = weight === 'counts' ? continued(watch, outcome, time) : undefined;
  return { weight, watches: proof.watches.flatMap((each) => (each === watch ? (rest ?? []) : each)) };
}

/** The test can no longer be green, so only the `never` checks that span it go on. */
function refuted({ action, watches }: Proof): Partial<Proof> {
  return {
    missing: 'evidence',
    action: action && { ...action, proven: false, provenInFlow: false },
    watches: watches.filter(isOpenEnded),
  };
}

function delivered(
  proof: Proof,
  { irreversible, dismissal }: { irreversible: boolean; dismissal?: boolean },
): Partial<Proof> {
  return {
    deliveries: proof.deliveries + Number(!dismissal),
    sentIrreversible: proof.sentIrreversible || irreversible,
  };
}

function lapse(proof: Proof, isDue: (check: PendingCheck) => boolean = () => true): Partial<Proof> {
  const due = proof.pending.filter(isDue);
  return {
    actionNumber: proof.actionNumber + 1,
    pending: proof.pending.filter((each) => !isDue(each)),
    lapsed: due.map(({ id }) => id),
    missing: due.some(({ reason }) => reason === 'irreversible') ? 'irreversible' : proof.missing,
  };
}

function lackOf({ action, ownChecks, deliveries, watches }: Proof, needs: Needs): Proof['missing'] {
  if (needs !== 'nothing' && watches.length > 0) return 'evidence';
  if (needs !== 'nothing' && ownChecks === 0) return 'check';
  return needs === 'effect' && !(deliveries > 0 && (action?.proven || action?.provenInFlow)) ? 'effect' : undefined;
}
