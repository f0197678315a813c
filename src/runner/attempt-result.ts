import { join } from 'node:path';
import { clock } from '../core/clock.ts';
import { asDeskhandError, type DeskhandError } from '../core/errors.ts';
import { saveFile } from '../core/files.ts';
import { DEFAULT_OUT } from '../core/package.ts';
import type { Secrets } from '../core/secrets.ts';
import { quoteForShell } from '../core/shell.ts';
import type { GuestOs } from '../desktop/keyboard.ts';
import { NO_PROOF_YET } from '../engine/proof/reducer.ts';
import { statusOf } from '../engine/proof/status.ts';
import { scrubbedStep } from '../engine/trace/record.ts';
import { outlined } from '../image/frame.ts';
import { encodePng } from '../image/image-file.ts';
import { addUsage, tokensOf, type Models } from '../models/model.ts';
import type { TestAttempt } from './attempt.ts';
import type { Film } from './film/film.ts';
import {
  asFailure,
  decidingAttempt,
  everyStep,
  isGreen,
  valuesIn,
  type AttemptResult,
  type Failure,
  type TestResult,
} from './results.ts';
import { skipReasonOf, type PlannedTest } from './selection.ts';

const UNREAD_COLOUR = 0x0080ff; // Orange, with red in the lowest byte.

/** Ends an attempt, and gives it as results.json shows it. A failure's screenshot is written under `out`. */
export async function resultOf(attempt: TestAttempt): Promise<AttemptResult> {
  const { state, error, planned, run, number } = attempt;
  const { secrets, redactor, desktop } = attempt.services;
  const { out } = attempt.options;
  state.trace.settledOn(desktop.screen.last);
  state.frames.close();
  attempt.film?.stop();
  for (const watch of state.scanners) watch.pause();
  const durationMs = Math.round(clock.now() - attempt.startedAt);
  for (const warning of (await attempt.screenshots?.close()) ?? []) run.listener.warn(warning);
  const steps = state.trace.steps.map((step) => scrubbedStep(step, secrets));
  const result = { status: statusOf(state.proof), durationMs, steps, film: await filmOf(attempt) };
  if (!error) return result;

  const { step, frame = desktop.screen.last, differences, unread, candidate } = state.trace.detailOf(error) ?? {};
  const failure = placedFailure(attempt, error);
  const later = [...state.softFailures, attempt.errorAfterSoft ?? error].filter((each) => each !== error);
  const laterErrors = later.length > 0 ? later.map((each) => placedFailure(attempt, each)) : undefined;
  const index = state.trace.steps.findIndex((each) => step && everyStep([each]).includes(step));
  const screenshot = `${attempt.folder}/step-${index < 0 ? steps.length : index + 1}${number > 1 ? `-attempt-${number}` : ''}.png`;
  const save = async (): Promise<true> => (
    await saveFile(
      join(out, screenshot),
      await encodePng(outlined(await redactor.redact(frame), unread ? [unread] : [], UNREAD_COLOUR)),
    ),
    true
  );
  const isSaved = run.settings.screenshots && planned.suite.screenshots && (await save().catch(run.fail));
  // The message for a screen that can be approved ends with the command to do so.
  const command = ` ${planned.id}${out === DEFAULT_OUT ? '' : ` --out ${quoteForShell(out)}`}`;
  if (candidate) failure.message += isSaved ? command : ', after a run that keeps screenshots';
  return { ...result, laterErrors, error: isSaved ? { ...failure, screenshot, differences, candidate } : failure };
}

/** With the step that it belongs to, and without secrets. */
export function placedFailure({ state, planned, services: { secrets } }: TestAttempt, error: DeskhandError): Failure {
  const step = state.trace.detailOf(error)?.step;
  return {
    ...asFailure(error),
    message: secrets.scrub(error.message),
    position: error.position ?? step?.position ?? planned.test.position,
    step: step && secrets.scrub(step.text),
  };
}

/** A retry that passes keeps its film too, since a flaky test is understood by comparing the two. */
async function filmOf({ film, error, number, folder, options, run }: TestAttempt): Promise<Film | undefined> {
  if (!film || (!error && number === 1) || error?.code === 'INTERRUPTED') return undefined;
  return film.keep(options.out, `${folder}/frames/${number}-film-`).catch((thrown: unknown) => {
    run.listener.warn(`A film for the report could not be stored: ${asDeskhandError(thrown, options.out).message}`);
    return undefined;
  });
}

export function notRun(error: DeskhandError, secrets: Secrets): AttemptResult {
  const failure = { ...asFailure(error), message: secrets.scrub(error.message) };
  return { status: statusOf({ ...NO_PROOF_YET, fault: error.fault }), durationMs: 0, steps: [], error: failure };
}

/** Brings a test's result up to date with one more attempt, and the calls that its `models` made. */
export function addAttempt(result: TestResult, attempt: AttemptResult, models: Models = {}): void {
  result.attempts.push(attempt);
  const { status } = decidingAttempt(result)!;
  result.status = isGreen(status) && result.attempts.some((each) => !isGreen(each.status)) ? 'flaky' : status;
  result.durationMs += attempt.durationMs;
  result.values = valuesIn(attempt.steps);
  addUsage(result, models);
}

export function untried(planned: PlannedTest, os?: GuestOs): TestResult {
  const { id, suite, test } = planned;
  return {
    id,
    file: suite.file,
    line: test.position.line,
    name: test.name,
    service: suite.service,
    status: 'skipped',
    durationMs: 0,
    modelCalls: { navigator: 0, verifier: 0, reasoner: 0 },
    tokens: tokensOf({}),
    tags: test.tags,
    serial: suite.serial || undefined,
    skipReason: skipReasonOf(planned, os),
    values: {},
    attempts: [],
  };
}
