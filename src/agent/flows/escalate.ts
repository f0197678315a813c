import { hasCode, ignoring, type DeskhandError } from '../../core/errors.ts';
import { guestOf, shell } from '../../engine/actions/guest.ts';
import type { Context } from '../../engine/context.ts';
import { deliver } from '../../engine/gate/execute.ts';
import { mayRepeat } from '../../engine/proof/status.ts';
import type { Escalation } from '../../language/playbook.ts';

export type Escalated = keyof Escalation;

/**
 * Awaits the checks of a `do:` step. When they fail, it tries what the playbook allows, in order, and returns what it
 * tried. `retry` is given if the navigator may try again.
 */
export async function checkOrEscalate(
  context: Context,
  check: () => Promise<void>,
  retry?: (failure: DeskhandError) => Promise<void>,
): Promise<Escalated[]> {
  const { attempt } = context;
  const { playbook, suite, progress, mayHeal, dismissDialog } = context.scope;
  const allowed = { ...playbook.escalate, navigator: !!retry };
  const ways: Record<Escalated, (failure: DeskhandError) => Promise<void>> = {
    navigator: retry!,
    async keys() {
      for (const key of ['escape', 'enter']) {
        while (await dismissDialog?.());
        await deliver(context, { kind: 'press', chord: { modifiers: [], key } });
      }
    },
    activate: () => guestOf(context).activate(suite.window.apps?.[0], progress),
    async shell() {
      const { record, variables } = context.scope;
      const { policy, desktop } = context.services;
      for (const action of allowed.shell!.map((command) => ({ kind: 'shell' as const, command }))) {
        policy.permit?.({ position: record.position, action, checks: [] }, variables, desktop.os);
        await shell(context, action);
      }
    },
  };
  const suspects = attempt.lessons.suspects.filter(({ endedAt }) => endedAt === attempt.proof.actionNumber);
  const tried: Escalated[] = [];
  for (;;) {
    try {
      await check();
      for (const suspect of suspects) suspect.endedAt = attempt.proof.actionNumber;
      if (tried.length > 0) attempt.healed(`Its check passed only after escalation: ${tried.join(', ')}.`);
      return tried;
    } catch (error) {
      const way = (Object.keys(ways) as Escalated[]).find((name) => allowed[name] && !tried.includes(name));
      const isRefuted = attempt.proof.missing === 'evidence';
      if (!hasCode(error, 'CHECK_FAILED') || isRefuted || !way || !mayHeal || !mayRepeat(attempt.proof)) throw error;
      tried.push(way);
      // The escalation's own input must not clear the flow of blame.
      for (const suspect of suspects) suspect.endedAt = undefined;
      // The failure to report is the check's, not that of a navigator that could not help.
      await ways[way](error).catch(
        ignoring('NAVIGATOR_GAVE_UP', 'NO_PROGRESS', 'MODEL_REPLY_UNUSABLE', 'BUDGET_SPENT'),
      );
    }
  }
}
