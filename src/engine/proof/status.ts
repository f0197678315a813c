import type { Receipt } from '../../desktop/input.ts';
import type { Proof } from './reducer.ts';

/** All that a status depends on. Recordings store it, and may lack the last two keys. */
export type Ending = Pick<Proof, 'fault' | 'healed' | 'receipts' | 'missing'> & Partial<Pick<Proof, 'unmet'>>;

export type EndStatus = 'passed' | 'healed' | 'failed' | 'blocked' | 'uncertain' | 'error';

export const isInDoubt = (receipt: Receipt['status']): boolean =>
  receipt === 'partially_executed' || receipt === 'outcome_uncertain';

/** The status of one try at a test. Nothing else can call a test green. */
export function statusOf({ fault, healed, receipts, missing, unmet = [] }: Ending): EndStatus {
  if (fault === 'config' || fault === 'infrastructure') return 'error';
  // The app's state is unknown then, which matters more than whatever else failed.
  if (receipts.some(isInDoubt)) return 'uncertain';
  return fault ?? (missing || unmet.length > 0 ? 'failed' : healed ? 'healed' : 'passed');
}

/** Whether the last batch of input may be sent again. */
export const mayResend = ({ receipts }: Proof): boolean => receipts.at(-1) === 'not_executed';

/** Whether a retry, a repair or an escalation may do any of the test's work again. */
export const mayRepeat = (proof: Proof): boolean => !proof.sentIrreversible && !proof.receipts.some(isInDoubt);
