import { join, resolve } from 'node:path';
import type { SuiteSource } from '../../authoring/suite-source.ts';
import { displayPath } from '../../core/files.ts';
import { scrubbedStep, type StepRecord } from '../../engine/trace/record.ts';
import { describeStep } from '../../language/step-text.ts';
import { stepsOfSuite } from '../../language/suite.ts';
import { attemptView, ownPicture } from '../../report/view/report.ts';
import type { AttemptView } from '../../report/view/types.ts';
import { idOf } from '../../runner/plan.ts';
import type { AttemptResult } from '../../runner/results.ts';
import { batchFolderOf } from '../running/batch.ts';
import type { Debugger } from '../running/debugger.ts';
import type { Studio } from '../studio.ts';
import type { SourceMark, ViewedState } from './state.ts';

/** Gives the address at which the page may fetch the picture at a path. */
export type Publish = (path: string) => string;

type Progression = Pick<ViewedState, 'marks' | 'attempt'>;

/** The page follows the test that a batch is running, and otherwise shows the one that was chosen. */
export async function viewedState(studio: Studio, publish: Publish): Promise<ViewedState> {
  const running = studio.runs.batch?.current;
  const { file, test } = running ? { file: resolve(running.file), test: running.name } : studio.viewed;
  const { text, source, problem } = await studio.suites.read(file);
  const shown = { file: displayPath(file), test, source: studio.stage.scrub(text) };
  if (!source) {
    const line = problem.position?.file === shown.file ? problem.position.line : undefined;
    return {
      ...shown,
      problem: problem.describe(),
      line,
      marks: line ? [{ firstLine: line, lastLine: line, kind: 'failed' }] : [],
    };
  }
  const { marks, attempt } =
    test === undefined ? { marks: [], attempt: undefined } : progressionOf(studio, source, test, publish);
  const marked = marks.findLast(({ kind }) => kind !== 'passed');
  const line = marked?.firstLine ?? source.suite.tests.find(({ name }) => name === test)?.position.line;
  return { ...shown, line, marks, attempt };
}

function progressionOf({ runs, settings }: Studio, source: SuiteSource, name: string, publish: Publish): Progression {
  const viewOf = (attempt: AttemptResult, out: string, isInStep = false): AttemptView => {
    const view = attemptView(
      { ...attempt, film: undefined },
      name,
      (file) => ownPicture(file) && publish(join(out, file)),
    );
    const last = view.steps.at(-1);
    if (last && isInStep) Object.assign(last, { status: 'running', duration: '' });
    return view;
  };
  const running = runs.batch?.current;
  if (running) {
    const { steps, isInStep } = running;
    const attempt = viewOf({ status: 'passed', durationMs: 0, steps }, batchFolderOf(settings.out), isInStep);
    return { marks: marksOfRecords(source, steps, isInStep), attempt: { ...attempt, status: 'running' } };
  }
  const debugged = runs.debugger;
  if (debugged?.source.file === source.file && debugged.test.name === name) {
    const { state, services, options } = debugged.attempt;
    const steps = state.trace.steps.map((step) => scrubbedStep(step, services.secrets));
    const last = state.trace.steps.at(-1);
    const result = { status: debugged.verdict ?? 'skipped', durationMs: 0, steps, error: debugged.failure };
    return {
      marks: marksOfPlan(source, debugged),
      attempt: viewOf(result, options.out, !!last && state.trace.isRunning(last)),
    };
  }
  const test = source.suite.tests.find((each) => each.name === name);
  const { attempt, out = '' } = (test && runs.outcomes.of(idOf(source.suite, test))) ?? {};
  return attempt
    ? { marks: marksOfRecords(source, attempt.steps, false), attempt: viewOf(attempt, out) }
    : { marks: [] };
}

/** By each step's place in its list, since keeping an edit moves the lines below it. */
function marksOfPlan(source: SuiteSource, { plan, next, state, hasNextFailed }: Debugger): SourceMark[] {
  return plan.flatMap(({ address, outcome }, index) => {
    const ofNext = hasNextFailed ? 'failed' : state === 'ended' ? undefined : 'current';
    const kind = index === next ? ofNext : outcome === 'passed' ? outcome : undefined;
    const span = kind && source.spanOf(address);
    return span ? { firstLine: span.firstLine, lastLine: span.lastLine, kind } : [];
  });
}

/** A step that the file no longer has in the same place gets no mark. */
function marksOfRecords(source: SuiteSource, steps: readonly StepRecord[], isInStep: boolean): SourceMark[] {
  const texts = new Set(stepsOfSuite(source.suite).map((step) => `${step.position.line} ${describeStep(step)}`));
  return steps.flatMap(({ position, status, text }, index) => {
    const span = status !== 'skipped' && texts.has(`${position.line} ${text}`) && source.spanAt(position);
    const kind = isInStep && index === steps.length - 1 ? 'current' : status === 'failed' ? status : 'passed';
    return span ? { firstLine: span.firstLine, lastLine: span.lastLine, kind } : [];
  });
}
