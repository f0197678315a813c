import { clock } from '../../core/clock.ts';
import { DeskhandError } from '../../core/errors.ts';
import { formatDuration } from '../../core/progress.ts';
import { dataIn, type Check } from '../../language/checks.ts';
import { mapData, type DataQuery } from '../../language/data.ts';
import { fillPath } from '../../language/json-path.ts';
import { templatesOf } from '../../language/step.ts';
import type { Context } from '../context.ts';
import { fails, unknown } from '../screen/wait.ts';
import type { DataAnswer } from './answer.ts';
import { compareData } from './compare.ts';
import { readSourceOf } from './sources.ts';

export const DATA_POLL_MS = 200; // Nothing tells when data changes.
const STEADY_MS = 1000; // A database that is locked, or a file that is half written, is in order again by then.
const SHOWN_CHARACTERS = 300;

/** Reads the source once, and puts its answer to the tests. */
export async function askData(context: Context, data: DataQuery): Promise<DataAnswer> {
  const { variables, timeoutMs, progress } = context.scope;
  // A secret is taken out before the text is cut, which could leave half of it.
  const show = (text: string): string => {
    const safe = context.services.secrets.scrub(text.trim());
    return (
      JSON.stringify(safe.slice(0, SHOWN_CHARACTERS)) +
      (safe.length > SHOWN_CHARACTERS ? ` and ${safe.length - SHOWN_CHARACTERS} more characters` : '')
    );
  };
  const late = new DeskhandError('TIMEOUT', `No answer came within ${formatDuration(timeoutMs)}.`);
  const reading = await progress
    .within(
      timeoutMs,
      () => late,
      (limited) => readSourceOf(context, data, limited),
    )
    .catch((error: Error) => (error === late ? undefined : Promise.reject(error)));
  if (!reading) return { ...unknown(late.message), isLate: true };
  if (reading.kind === 'absent') return fails(reading.reason);
  if (reading.kind === 'text') {
    const json = data.json && fillPath(variables.pieces(data.json));
    return compareData(reading.text, { ...mapData(data, variables.fill), json }, show);
  }
  const reason = reading.output?.trim() ? `${reading.reason} It said ${show(reading.output)}.` : reading.reason;
  return reading.kind === 'failed' ? { ...fails(reason), isFailure: true } : unknown(reason);
}

/** An error that passes must not be taken for a sign that the data was not there yet. */
async function askUntilSteady(context: Context, data: DataQuery): Promise<DataAnswer> {
  for (const until = clock.now() + STEADY_MS; ; await context.scope.progress.pause(DATA_POLL_MS)) {
    const answer = await askData(context, data);
    if ((answer.kind !== 'unknown' && !answer.isFailure) || answer.isLate || clock.now() > until) return answer;
  }
}

/** Before an action: asks the `data` checks that are about it. */
export async function noteData(context: Context, checks: readonly Check[]): Promise<void> {
  const { attempt, scope, services } = context;
  // What the earlier steps of a flow have stored is no proof of an irreversible one.
  for (const [data, earlier] of scope.step.irreversible ? attempt.earlierData : [])
    if (earlier.answer.kind === 'fails' && !dataIn(checks).includes(data)) earlier.answer = await earlier.askAgain();
  for (const data of dataIn(checks)) {
    const step = { position: scope.step.position, checks: [{ kind: 'data' as const, data }] };
    attempt.earlierData.delete(data);
    if (!Object.values(templatesOf(step)).flat().every(scope.variables.canFill)) continue;
    // The check may be that of a later step, which has not been permitted yet.
    services.policy.permit?.(step, scope.variables, services.desktop.os);
    const askAgain = (): Promise<DataAnswer> => askUntilSteady(context, data);
    attempt.earlierData.set(data, { answer: await askAgain(), askAgain });
  }
}
