import type { StepRecord } from '../agent/trace.ts';
import { digestsOf } from '../core/locked-files.ts';
import { fingerprint } from '../core/names.ts';
import type { Secrets } from '../core/secrets.ts';
import { ROLES } from '../language/models-config.ts';
import { stepLines } from '../language/step-text.ts';
import { HOOKS, type Suite } from '../language/suite.ts';
import { settingsOf } from '../models/consultation.ts';
import { builtInPrompts } from '../models/prompts.ts';
import type { Trial } from '../recording/format.ts';
import type { PlannedTest } from './plan.ts';
import { everyStep } from './results.ts';
import type { Run } from './worker.ts';

/** What a recording must not show of a suite's run. */
export function hiddenIn({ plan, options }: Run, suites: readonly Suite[]): Secrets {
  const values = suites.flatMap(({ redact, vars }) =>
    redact.map((name): [string, string] => [name, options.vars.get(name) ?? vars.get(name) ?? '']),
  );
  return plan.secrets.including(values);
}

/** What decides whether two runs of a test can be compared. The playbook does not: its effect is what is measured. */
export function fingerprintsOf({ plan, options }: Run, { suite, test }: PlannedTest): Trial['fingerprints'] {
  const { service, window, timeoutMs, budget, limits, heal, redact } = suite;
  // Not even the hash of a redacted value is kept, since a short one could be guessed from it.
  const vars = [...new Map([...suite.vars, ...options.vars])].map(([name, value]) => [
    name,
    redact.includes(name) || value,
  ]);
  const steps = [...HOOKS.map((hook) => suite[hook]), test.steps].map((each) => each.map((step) => stepLines(step)));
  const models = ROLES.map((role) => plan.models[role] && settingsOf(plan.models[role]));
  return {
    scenario: fingerprint([service, window, timeoutMs, test.timeoutMs, budget, limits, heal, vars.sort(), steps], 16),
    configuration: fingerprint([models, plan.desktop.provider, options.allowIrreversible, options.reverify], 16),
    prompts: fingerprint([digestsOf(builtInPrompts()), digestsOf(plan.skills.files)], 16),
  };
}

export function confidenceIn(steps: readonly StepRecord[]): number | undefined {
  const levels = everyStep(steps).flatMap(({ text, status, flow }) =>
    flow ? [flow.confidence] : text.startsWith('do:') && status !== 'skipped' ? [0] : [],
  );
  return levels.length > 0 ? Math.min(...levels) : undefined;
}
