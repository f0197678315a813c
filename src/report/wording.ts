import { formatPosition } from '../core/errors.ts';
import { formatPoint } from '../core/geometry.ts';
import { count } from '../core/names.ts';
import { formatDuration } from '../core/progress.ts';
import type { StepRecord } from '../engine/trace/record.ts';
import { ROLES } from '../language/models-config.ts';
import type { PlaybookUpdate } from '../playbook/write-back.ts';
import { STATUSES, type AttemptResult, type Failure, type RunResult, type TestResult } from '../runner/results.ts';

/** Where, what was expected and what to do. `screenshot` is the path to show for the picture. */
export function describeFailure({ position, step, message }: Failure, screenshot?: string): string {
  const head = [position && formatPosition(position), step].filter(Boolean).join('  ');
  const body = [...message.split('\n'), ...(screenshot ? [`Screen: ${screenshot}`] : [])];
  return head ? [head, ...body.map((line) => `  ${line}`)].join('\n') : body.join('\n');
}

/** How a step found its targets and decided its checks. */
export function describeMeans({ targets, checks }: StepRecord): string {
  const found = targets.map(({ by, point }) => `${formatPoint(point)} by ${by}`);
  const tiers = [...new Set(checks.map(({ by }) => by))];
  return [...found, ...(tiers.length > 0 ? [`checked by ${tiers.join(' and ')}`] : [])].join(', ');
}

export const describeAttempt = ({ attempts }: TestResult, attempt: AttemptResult): string =>
  `Attempt ${attempts.indexOf(attempt) + 1} of ${attempts.length}`;

export function describeCalls(tests: readonly TestResult[]): string {
  const made = ROLES.map((role) => ({
    role,
    calls: tests.reduce((sum, test) => sum + test.modelCalls[role], 0),
  })).filter(({ calls }) => calls > 0);
  const total = count(
    made.reduce((sum, { calls }) => sum + calls, 0),
    'model call',
  );
  return made.length > 0 ? `${total} (${made.map(({ role, calls }) => `${role} ${calls}`).join(', ')})` : total;
}

export function describeRun({ tests, durationMs, interrupted, modelLoads }: RunResult): string {
  const tally = STATUSES.map((status) => ({
    status,
    amount: tests.filter((test) => test.status === status).length,
  })).filter(({ amount }) => amount > 0);
  const outcome = tally.map(({ status, amount }) => `${amount} ${status}`).join(', ') || 'No test ran';
  const swaps = modelLoads.filter(({ unloaded }) => unloaded.length > 0).length;
  const models = [describeCalls(tests), ...(swaps > 0 ? [count(swaps, 'model swap')] : [])];
  return `${interrupted ? 'Interrupted: ' : ''}${outcome} in ${formatDuration(durationMs)}, ${models.join(', ')}`;
}

/** Empty if nothing is worth a line. */
export function describeUpdate({ remarks, anchors }: PlaybookUpdate): string {
  return [...remarks, ...(anchors > 0 ? [count(anchors, 'new anchor')] : [])].join('; ');
}
