import { hasCode } from '../../core/errors.ts';
import type { Context } from '../context.ts';
import type { Sight } from '../perceive.ts';
import { gate, type Batch, type Intent, type Permit, type Petition } from './gate.ts';

export type Decision = { batches: Batch[] } | { refused: string };

/** Puts an intent to the gate, under the suite's rules. */
export function admit(
  { suite, desktop, curtain, attempt }: Context,
  intent: Intent,
  sight: Sight,
  by: Petition['by'],
): Permit {
  const { limits, window } = suite;
  const { windows, obstacle } = sight;
  const fence = window.apps ? 'apps' : window.region ? 'region' : 'none';
  const petition: Petition = {
    intent,
    by,
    windows,
    obstacle,
    os: desktop.os,
    limits,
    fence,
    secretTyped: curtain.hasSeenSecret,
  };
  attempt.witness({ kind: 'sight', sight });
  attempt.witness({ kind: 'gate', petition, decision: decisionOn(petition) });
  return gate(petition);
}

export function decisionOn(petition: Petition): Decision {
  try {
    return { batches: gate(petition).batches };
  } catch (error) {
    if (!hasCode(error, 'REFUSED')) throw error;
    return { refused: error.message };
  }
}
