import { join } from 'node:path';
import type { Station } from '../agent/context.ts';
import { conclude } from '../agent/ending.ts';
import type { StepRecord } from '../agent/trace.ts';
import type { DeskhandError } from '../core/errors.ts';
import { saveFile } from '../core/files.ts';
import { DEFAULT_OUT } from '../core/package.ts';
import type { Secrets } from '../core/secrets.ts';
import { quoteForShell } from '../core/shell.ts';
import { encodePng } from '../vision/image-file.ts';
import type { TestAttempt } from './attempt.ts';
import type { PlannedTest } from './plan.ts';
import { asFailure, everyStep, folderOf, statusOf, type AttemptResult, type Failure } from './results.ts';

interface Details {
  planned: PlannedTest;
  number: number;
  durationMs: number;
  station: Station;
  /** Missing where no frame may be kept. */
  out: string | undefined;
  secrets: Secrets;
}

/** An attempt as results.json shows it. A failure's screenshot is written under `out`. */
export async function resultOf(
  { state, error, ending }: TestAttempt,
  { planned, number, durationMs, station, out, secrets }: Details,
): Promise<AttemptResult> {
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
  const screenshot = `${folderOf({ id: planned.id, name: planned.test.name })}/step-${index < 0 ? steps.length : index + 1}${number > 1 ? `-attempt-${number}` : ''}.png`;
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

export function scrubbed(step: StepRecord, secrets: Secrets): StepRecord {
  const scrub = (text: string): string => secrets.scrub(text);
  return {
    ...step,
    text: scrub(step.text),
    checks: step.checks.map((check) => ({ ...check, text: scrub(check.text) })),
    notes: step.notes.map(scrub),
    warnings: step.warnings.map(scrub),
    steps: step.steps.map((each) => scrubbed(each, secrets)),
  };
}
