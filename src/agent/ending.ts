import type { Fault } from '../core/errors.ts';
import type { Receipt } from '../desktop/input.ts';

/** What an attempt's status is decided from. */
export interface Ending {
  fault?: Fault;
  healed: boolean;
  receipts: Receipt['status'][];
}

export type EndStatus = 'passed' | 'healed' | 'failed' | 'blocked' | 'uncertain' | 'error';

export const isInDoubt = (receipt: Receipt['status']): boolean =>
  receipt === 'partially_executed' || receipt === 'outcome_uncertain';

/** Input in doubt outranks what failed before it, as in a clean-up. Only Ctrl-C leaves it an error. */
export function conclude({ fault, healed, receipts }: Ending): EndStatus {
  if (fault === 'config' || fault === 'infrastructure') return 'error';
  return receipts.some(isInDoubt) ? 'uncertain' : (fault ?? (healed ? 'healed' : 'passed'));
}
