import { formatDuration } from '../../core/progress.ts';
import type { PlaybookUpdate } from '../../playbook/write-back.ts';
import {
  breaksFailOn,
  decidingAttempt,
  errorsOf,
  everyStep,
  failureOf,
  type AttemptResult,
  type RunResult,
  type TestResult,
} from '../../runner/results.ts';
import { bugReport } from '../bug.ts';
import { describeTrend } from '../trend.ts';
import { describeCalls, describeRun, describeUpdate } from '../wording.ts';
import { failureView, stepViews, type AddressOf } from './steps.ts';
import type { AttemptView, FilmView, PlaybookChangeView, ReportState, TestView } from './types.ts';

const OWN_FILE = /^[a-z0-9-]+\/files\/[^/]+$/;
const OWN_PICTURE = /^[a-z0-9-]+\/(frames\/)?[\w-]+\.(png|webp)$/;
const URGENCY = ['failed', 'blocked', 'uncertain', 'error', 'flaky', 'healed', 'passed', 'skipped'];

/** Results may come from another machine, so a file outside their folder is never shown. */
export const ownPicture: AddressOf = (file) => (OWN_PICTURE.test(file) ? file : undefined);

export function reportState(result: RunResult): ReportState {
  const urgent = result.tests.toSorted((a, b) => URGENCY.indexOf(a.status) - URGENCY.indexOf(b.status));
  const files = [...new Set(urgent.map(({ file }) => file))];
  return {
    summary: describeRun(result),
    isGreen: result.exitCode === 0,
    runId: result.runId,
    startedAt: result.startedAt,
    tests: urgent.sort((a, b) => files.indexOf(a.file) - files.indexOf(b.file)).map((test) => testView(test, result)),
    errors: result.errors.map((error) => failureView(error, [], ownPicture)),
    warnings: result.warnings,
    changes: {
      title: result.frozen ? 'Changes saved for review' : 'Changes to playbooks',
      playbooks: result.playbooks.filter(describeUpdate).map(playbookChangeView),
    },
  };
}

export const playbookChangeView = (update: PlaybookUpdate): PlaybookChangeView => ({
  file: update.file,
  summary: describeUpdate(update),
  lines: update.diff.split(/\r?\n/).slice(2, -1),
});

function testView(test: TestResult, result: RunResult): TestView {
  const { id, name, file, line, status, tags, attempts } = test;
  const deciding = decidingAttempt(test);
  const steps = everyStep(deciding?.steps ?? []);
  const healed = steps.filter((step) => step.status === 'healed').flatMap((step) => step.steps);
  const saved = new Set(steps.flatMap((step) => (step.file && OWN_FILE.test(step.file) ? step.file : [])));
  return {
    id,
    name,
    file,
    line,
    status,
    tags,
    duration: formatDuration(test.durationMs),
    modelCalls: describeCalls([test]),
    remark: breaksFailOn(test, result.failOn) ? `--fail-on does not allow a test that is ${status}.` : test.skipReason,
    trend: describeTrend(test.history),
    history: (test.history ?? []).map((run) => ({
      startedAt: run.startedAt,
      status: run.status,
      duration: formatDuration(run.durationMs),
    })),
    attempts: attempts.map((attempt, at) => attemptView(attempt, `Attempt ${at + 1}`, ownPicture)),
    deciding: deciding ? attempts.indexOf(deciding) : 0,
    variables: test.vars ?? {},
    extracted: test.values,
    files: [...saved].map((path) => ({
      name: path.split('/').at(-1)!,
      address: path.split('/').map(encodeURIComponent).join('/'),
    })),
    repairs: result.playbooks
      .filter((update) => update.diff && healed.some(({ position }) => position.file === update.file))
      .map(playbookChangeView),
    bugReport: failureOf(test) && bugReport(test, result),
  };
}

export function attemptView(attempt: AttemptResult, title: string, addressOf: AddressOf): AttemptView {
  return {
    title,
    status: attempt.status,
    failures: errorsOf(attempt).map((error) => failureView(error, attempt.steps, addressOf)),
    steps: stepViews(attempt.steps, addressOf),
    film: filmView(attempt, addressOf),
  };
}

function filmView({ film, steps }: AttemptResult, addressOf: AddressOf): FilmView | undefined {
  if (!film?.patches[0]) return undefined;
  // A flow's own steps say more than the step that calls it.
  const ran = everyStep(steps).filter(({ status }) => status !== 'skipped');
  const innermost = ran.filter((step) => step.steps.length === 0);
  return {
    ...film,
    patches: film.patches.map(({ timeMs, region, file }) => ({ timeMs, region, address: addressOf(file) ?? '' })),
    steps: innermost.map(({ startMs = 0, durationMs, text, status }) => ({
      startMs,
      endMs: startMs + durationMs,
      text,
      status,
    })),
    checks: ran
      .flatMap(({ startMs = 0, durationMs, checks }) =>
        checks.map(({ text, box }) => ({ timeMs: startMs + durationMs, text, box })),
      )
      .sort((a, b) => a.timeMs - b.timeMs),
  };
}
