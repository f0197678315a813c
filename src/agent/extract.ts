import { DeskhandError } from '../core/errors.ts';
import { grow } from '../core/geometry.ts';
import { formatDuration } from '../core/progress.ts';
import { mapTexts, type Extraction } from '../language/step.ts';
import { readValues, type Wanted } from '../models/verifier.ts';
import { changesBetween } from '../verify/effect.ts';
import { signOfLoading } from '../verify/loading.ts';
import { readingAt, type Reading } from '../verify/value-places.ts';
import { isConfirmed, valueIn, type Value } from '../verify/values.ts';
import type { Frame } from '../vision/frame.ts';
import type { StepContext } from './context.ts';
import { refuse } from './gate/gate.ts';
import { shownOf } from './perceive.ts';
import { setValue } from './values.ts';
import { miss, waitFor, type Look } from './wait.ts';

/** A value that is read too early is the one from before the action. */
const STILL_MS = 500;
const MAX_QUESTIONS = 3;

const hasPlace = (value: Extraction): boolean =>
  Object.keys(value).some((key) => !['type', 'about', 'like'].includes(key));

/** Reads all the values off one settled frame, or none. */
export async function extract(context: StepContext, written: ReadonlyMap<string, Extraction>): Promise<void> {
  const { scope, secrets, timeoutMs } = context;
  const wanted = [...written].map(([name, value]) => ({ name, value: mapTexts(value, scope.fill) }));
  const ask = asker(
    context,
    wanted.filter(({ value }) => !hasPlace(value)).map(({ name, value }) => ({ name, ...value })),
  );
  const answer = await waitFor<{ kind: 'hit'; values: Map<string, Value> }>(context, timeoutMs, async (look) => {
    const loading = await signOfLoading(look, look.animations);
    if (loading) return miss(`The screen is still loading: ${loading}.`);
    const unsettled = look.unlessStill(STILL_MS);
    if (unsettled) return unsettled;
    const values = new Map<string, Value>();
    for (const { name, value } of wanted) {
      const reading = hasPlace(value) ? await readingAt(look, value) : await ask(look, name);
      if (typeof reading !== 'string' && secrets.resemble(reading.text, Infinity))
        refuse('secrets', `The value for ${name} looks like a secret, which goes to the keyboard and nowhere else.`);
      const found = typeof reading === 'string' ? reading : await confirmed(look, reading, value);
      if (typeof found === 'string') return miss(`${name}: ${found}`);
      values.set(name, found);
    }
    return { kind: 'hit', values };
  });
  if (answer.sight.obstacle) refuse('window', answer.sight.obstacle);
  if (answer.kind === 'miss')
    throw new DeskhandError('VALUE_UNREADABLE', `No sure value within ${formatDuration(timeoutMs)}.\n${answer.reason}`);
  context.attempt.trace.film.decided(context.record, answer.sight.frame);
  for (const [name, { text, value }] of answer.values) setValue(context, name, text, value);
}

async function confirmed(look: Look, { text, box }: Reading, extraction: Extraction): Promise<Value | string> {
  const found = valueIn(text.replace(/\s+/g, ' ').trim(), extraction.type, extraction.like);
  // The verifier can read scripts that the reader cannot.
  if (typeof found === 'string' || (extraction.type === 'text' && !hasPlace(extraction) && !/\d/.test(text)))
    return found;
  const isSure = await isConfirmed({ ...look, bounds: grow(box, 2) }, found, extraction.like);
  return isSure ? found : `It may be ${JSON.stringify(found.shown)}, but the reader cannot confirm that.`;
}

/** Asks the verifier for all its values at once, and again only when the screen has changed. */
function asker(context: StepContext, wanted: Wanted[]): (look: Look, name: string) => Promise<Reading | string> {
  const { verifier } = context.models;
  if (wanted.length > 0 && !verifier)
    throw new DeskhandError(
      'MODEL_MISSING',
      `There is no verifier to find ${wanted[0]!.name}. Add one to models.config.yaml, or give its place with after, below, label, row and column, or within.`,
    );
  const asked: { frame: Frame; values: Record<string, string> }[] = [];
  return async (look, name) => {
    let known = asked.find(({ frame }) => changesBetween(frame, look.frame, look.animations).length === 0);
    if (!known && (asked.length < MAX_QUESTIONS || look.isLast)) {
      known = {
        frame: look.frame,
        values: await readValues(verifier!, wanted, await shownOf(context, look), look.progress),
      };
      asked.push(known);
    }
    const text = known?.values[name]?.trim();
    return text ? { text, box: look.bounds } : 'The verifier does not find it.';
  };
}
