import { join } from 'node:path';
import type { StepRecord } from '../agent/trace.ts';
import type { DeskhandError } from '../core/errors.ts';
import { saveFile } from '../core/files.ts';
import { slug } from '../core/names.ts';
import { DEFAULT_OUT } from '../core/package.ts';
import type { Secrets } from '../core/secrets.ts';
import { quoteForShell } from '../core/shell.ts';
import type { Frame } from '../vision/frame.ts';
import { encodePng } from '../vision/image-file.ts';
import type { TestAttempt } from './attempt.ts';
import type { PlannedTest } from './plan.ts';
import { asFailure, everyStep, statusOf, type AttemptResult } from './results.ts';

interface Details {
  planned: PlannedTest;
  number: number;
  durationMs: number;
  lastFrame: Frame;
  out: string;
  secrets: Secrets;
}

/** An attempt as results.json shows it. A failure's screenshot is written under `out`. */
export async function resultOf(
  { state, error }: TestAttempt,
  { planned, number, durationMs, lastFrame, out, secrets }: Details,
): Promise<AttemptResult> {
  const steps = state.trace.steps.map((step) => scrubbed(step, secrets));
  if (!error) return { status: state.trace.healed ? 'healed' : 'passed', durationMs, steps };

  const scene = state.trace.sceneOf(error);
  const index = state.trace.steps.findIndex((step) => scene && everyStep([step]).includes(scene.step));
  const screenshot = `${slug(planned.test.name)}-${planned.id}/step-${index < 0 ? steps.length : index + 1}${number > 1 ? `-attempt-${number}` : ''}.png`;
  await saveFile(join(out, screenshot), await encodePng(scene?.frame ?? lastFrame));
  const where = {
    position: error.position ?? scene?.step.position ?? planned.test.position,
    step: scene && secrets.scrub(scene.step.text),
  };
  // The message for a screen that can be approved ends with the command to do so.
  const failure = {
    ...asFailure(error),
    message:
      secrets.scrub(error.message) +
      (scene?.candidate ? ` ${planned.id}${out === DEFAULT_OUT ? '' : ` --out ${quoteForShell(out)}`}` : ''),
    ...where,
    screenshot,
    differences: scene?.differences,
    candidate: scene?.candidate,
  };
  return { status: statusOf(error), durationMs, steps, error: failure };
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
