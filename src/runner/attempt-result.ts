import { join } from 'node:path';
import { conclude } from '../agent/ending.ts';
import type { StepEvent, StepRecord } from '../agent/trace.ts';
import type { DeskhandError } from '../core/errors.ts';
import { saveFile } from '../core/files.ts';
import { DEFAULT_OUT } from '../core/package.ts';
import type { Secrets } from '../core/secrets.ts';
import { quoteForShell } from '../core/shell.ts';
import type { GuestOs } from '../desktop/keyboard.ts';
import { callsOf, tokensOf } from '../models/model.ts';
import { encodePng } from '../vision/image-file.ts';
import type { TestAttempt } from './attempt.ts';
import type { PlannedTest } from './plan.ts';
import { asFailure, everyStep, statusOf, type AttemptResult, type Failure, type TestResult } from './results.ts';
import { skipReasonOf } from './selection.ts';

/** Ends an attempt, and gives it as results.json shows it. A failure's screenshot is written under `out`. */
export async function resultOf(attempt: TestAttempt, warnings: string[]): Promise<AttemptResult> {
  const { state, error, ending, planned, setting, album } = attempt;
  const {
    station,
    number,
    tools: { secrets },
  } = setting;
  const out = setting.screenshots && planned.suite.screenshots ? setting.out : undefined;
  state.end();
  const durationMs = Math.round(performance.now() - attempt.startedAt);
  warnings.push(...((await album?.close()) ?? []));
  const steps = state.trace.steps.map((step) => scrubbed(step, secrets));
  const result = { status: conclude(ending), durationMs, steps };
  if (!error) return result;

  const scene = state.trace.sceneOf(error);
  const failure: Failure = {
    ...asFailure(error),
    message: secrets.scrub(error.message),
    position: error.position ?? scene?.step.position ?? planned.test.position,
    step: scene && secrets.scrub(scene.step.text),
  };
  // The message for a screen that can be approved ends with the command to do so.
  if (scene?.candidate)
    failure.message +=
      out === undefined
        ? ', after a run that keeps screenshots'
        : ` ${planned.id}${out === DEFAULT_OUT ? '' : ` --out ${quoteForShell(out)}`}`;
  if (out === undefined) return { ...result, error: failure };

  const index = state.trace.steps.findIndex((step) => scene && everyStep([step]).includes(scene.step));
  const screenshot = `${attempt.folder}/step-${index < 0 ? steps.length : index + 1}${number > 1 ? `-attempt-${number}` : ''}.png`;
  await saveFile(
    join(out, screenshot),
    await encodePng(await station.curtain.cover(scene?.frame ?? station.desktop.screen.last)),
  );
  return { ...result, error: { ...failure, screenshot, differences: scene?.differences, candidate: scene?.candidate } };
}

export function notRun(error: DeskhandError, secrets: Secrets): AttemptResult {
  return {
    status: statusOf(error),
    durationMs: 0,
    steps: [],
    error: { ...asFailure(error), message: secrets.scrub(error.message) },
  };
}

function scrubbed(step: StepRecord, secrets: Secrets): StepRecord {
  const scrub = (text: string): string => secrets.scrub(text);
  return {
    ...step,
    text: scrub(step.text),
    checks: step.checks.map((check) => ({ ...check, text: scrub(check.text), on: check.on && scrub(check.on) })),
    thought: step.thought && scrub(step.thought),
    notes: step.notes.map(scrub),
    warnings: step.warnings.map(scrub),
    steps: step.steps.map((each) => scrubbed(each, secrets)),
  };
}

export function scrubbedEvent(event: StepEvent, secrets: Secrets): StepEvent {
  return {
    ...event,
    step: scrubbed(event.step, secrets),
    ...(event.kind === 'warning' && { text: secrets.scrub(event.text) }),
  };
}

export function untried(planned: PlannedTest, os: GuestOs | undefined): TestResult {
  const { id, suite, test } = planned;
  return {
    id,
    file: suite.file,
    line: test.position.line,
    name: test.name,
    service: suite.service,
    status: 'skipped',
    durationMs: 0,
    modelCalls: callsOf({}),
    tokens: tokensOf({}),
    tags: test.tags,
    skipReason: skipReasonOf(planned, os),
    values: {},
    attempts: [],
  };
}
