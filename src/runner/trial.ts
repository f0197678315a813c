import { digestsOf } from '../core/locked-files.ts';
import { fingerprint } from '../core/names.ts';
import type { StepRecord } from '../engine/trace/record.ts';
import { ROLES } from '../language/models-config.ts';
import { stepLines } from '../language/step-text.ts';
import { HOOKS } from '../language/suite.ts';
import { settingsOf } from '../models/conversation.ts';
import { tokensOf } from '../models/model.ts';
import { builtInPrompts } from '../models/prompts.ts';
import type { Trial } from '../recording/format.ts';
import type { TestAttempt } from './attempt.ts';
import type { Environment } from './environment.ts';
import { everyStep, type AttemptResult } from './results.ts';

/** An attempt as a recording lists it. */
export function trialOf(
  attempt: TestAttempt,
  environment: Environment,
  { status, durationMs, steps }: AttemptResult,
): Trial {
  const { planned, number, modelCalls, state } = attempt;
  const { os, screen } = attempt.services.desktop;
  const { input, output } = tokensOf(attempt.services.models);
  return {
    testId: planned.id,
    name: planned.test.name,
    attempt: number,
    status,
    durationMs,
    modelCalls,
    tokens: input + output,
    recoveries: state.trace.recoveries,
    confidence: confidenceIn(steps),
    fingerprints: fingerprintsOf(attempt, environment),
    geometry: `${os} ${screen.size.width}x${screen.size.height}`,
  };
}

/** What decides whether two runs of a test can be compared. The playbook does not: its effect is what is measured. */
function fingerprintsOf({ planned, vars: given, services }: TestAttempt, plan: Environment): Trial['fingerprints'] {
  const { suite, test } = planned;
  const { allowIrreversible, reverify } = services.policy;
  const { service, window, timeoutMs, budget, limits, heal, redact } = suite;
  // Not even the hash of a redacted value is kept, since a short one could be guessed from it.
  const vars = [...given].map(([name, text]) => [name, redact.includes(name) || text]);
  const steps = [...HOOKS.map((hook) => suite[hook]), test.steps].map((each) => each.map((step) => stepLines(step)));
  const models = ROLES.map((role) => plan.models[role] && settingsOf(plan.models[role]));
  return {
    scenario: fingerprint([service, window, timeoutMs, test.timeoutMs, budget, limits, heal, vars.sort(), steps], 16),
    configuration: fingerprint([models, plan.desktop.provider, allowIrreversible, reverify], 16),
    prompts: fingerprint([digestsOf(builtInPrompts()), digestsOf(plan.skills.files)], 16),
  };
}

function confidenceIn(steps: readonly StepRecord[]): number | undefined {
  const levels = everyStep(steps).flatMap(({ text, status, flow }) =>
    flow ? [flow.confidence] : text.startsWith('do:') && status !== 'skipped' ? [0] : [],
  );
  return levels.length > 0 ? Math.min(...levels) : undefined;
}
