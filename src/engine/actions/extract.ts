import { DeskhandError } from '../../core/errors.ts';
import { grow } from '../../core/geometry.ts';
import { formatDuration } from '../../core/progress.ts';
import type { Frame } from '../../image/frame.ts';
import type { ActionOf } from '../../language/actions.ts';
import type { Extraction } from '../../language/extraction.ts';
import { mapTexts } from '../../language/target.ts';
import { readValues, type Wanted } from '../../models/verifier.ts';
import type { View } from '../../reader/reader.ts';
import { changesBetween } from '../../scene/changes/effect.ts';
import { readingAt, type Reading } from '../../scene/text/value-places.ts';
import { isConfirmed, valueIn, type Value } from '../../scene/text/values.ts';
import type { Context } from '../context.ts';
import { refuse, requireWindow } from '../gate/gate.ts';
import { frameForModel } from '../screen/perceive.ts';
import { HOLDS, unknown, unlessLoading, waitFor, type Holds, type Poll } from '../screen/wait.ts';

const STILL_MS = 500; // A value that is read too early is the one from before the action.
const MAX_QUESTIONS = 3; // About a screen that keeps changing. One more is asked when the time is up.

const hasPlace = (value: Extraction): boolean =>
  Object.keys(value).some((key) => !['type', 'about', 'like', 'exact'].includes(key));

/** Reads all the values off one settled frame, or none. */
export async function extract(context: Context, action: ActionOf<'extract'>): Promise<void> {
  const { services, scope, attempt } = context;
  const wanted = [...action.values].map(([name, value]) => ({ name, value: mapTexts(value, scope.variables.fill) }));
  const forVerifier = wanted.filter(({ value }) => !hasPlace(value)).map(({ name, value }) => ({ name, ...value }));
  const ask = verifierReading(context, forVerifier);
  const answer = await waitFor<Holds & { values: Map<string, Value> }>(context, async (poll) => {
    const unready = (await unlessLoading(poll)) ?? poll.remainingStillness(STILL_MS);
    if (unready) return unready;
    const values = new Map<string, Value>();
    for (const { name, value } of wanted) {
      const reading = hasPlace(value) ? await readingAt(poll, value) : await ask(poll, name);
      if (typeof reading !== 'string' && services.secrets.resemble(reading.text, Infinity))
        refuse('secrets', `The value for ${name} looks like a secret, which goes to the keyboard and nowhere else.`);
      const found = typeof reading === 'string' ? reading : await confirmed(poll, reading, value);
      if (typeof found === 'string') return unknown(`${name}: ${found}`);
      values.set(name, found);
    }
    return { ...HOLDS, values };
  });
  requireWindow(answer.seen);
  const problem = `No sure value within ${formatDuration(scope.timeoutMs)}.`;
  if (answer.kind !== 'holds') throw new DeskhandError('VALUE_UNREADABLE', `${problem}\n${answer.reason}`);
  attempt.trace.decidedOn(scope.record, answer.seen.frame);
  for (const [name, { text, value }] of answer.values) setValue(context, name, text, value);
}

/** Gives a variable its text, and the results their value. */
export function setValue({ services, scope }: Context, name: string, text: string, value: string | number): void {
  if (services.secrets.scrub(text) !== text)
    refuse('secrets', `The value for ${name} holds a secret, which goes to the keyboard and nowhere else.`);
  scope.variables.found.set(name, text);
  scope.record.values = { ...scope.record.values, [name]: value };
}

async function confirmed(view: View, { text, box }: Reading, wanted: Extraction): Promise<Value | string> {
  const found = valueIn(text.replace(/\s+/g, ' ').trim(), wanted.type, wanted.like);
  // The verifier can read scripts that the reader cannot.
  if (typeof found === 'string' || (wanted.type === 'text' && !hasPlace(wanted) && !/\d/.test(text))) return found;
  if (await isConfirmed({ ...view, bounds: grow(box, 2) }, found, wanted.type, wanted.like)) return found;
  return `It may be ${JSON.stringify(found.shown)}, but the reader cannot confirm that.`;
}

/** Asks the verifier for all its values at once, and again only when the screen has changed. */
function verifierReading(context: Context, wanted: Wanted[]): (poll: Poll, name: string) => Promise<Reading | string> {
  const { verifier } = context.services.models;
  const remedy =
    'Add one to models.config.yaml, or give its place with after, below, label, row and column, or within.';
  if (wanted[0] && !verifier)
    throw new DeskhandError('MODEL_MISSING', `There is no verifier to find ${wanted[0].name}. ${remedy}`);
  const asked: { frame: Frame; values: Record<string, string> }[] = [];
  return async (poll, name) => {
    let known = asked.find(({ frame }) => changesBetween(frame, poll.frame, poll.animations).length === 0);
    if (!known && (asked.length < MAX_QUESTIONS || poll.isLast)) {
      const values = await readValues(verifier!, wanted, await frameForModel(context, poll), poll.progress);
      asked.push((known = { frame: poll.frame, values }));
    }
    const text = known?.values[name]?.trim();
    return text ? { text, box: poll.bounds } : 'The verifier does not find it.';
  };
}
