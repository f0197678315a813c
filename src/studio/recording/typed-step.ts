import type { LiveDesktop } from '../../authoring/live.ts';
import type { Observation } from '../../engine/screen/observation.ts';
import type { Frame } from '../../image/frame.ts';
import type { Step } from '../../language/step.ts';
import { Variables, variablesIn } from '../../language/variables.ts';
import type { DraftTest } from './draft.ts';
import { isShownInClear, secretNameFor } from './passwords.ts';

const MAX_FRAMES = 12; // Each is read.

/** Runs a step that a person wrote. Gives it back with what it typed into a masked field as a secret. */
export async function runHidingSecrets(
  step: Step,
  run: () => Promise<void>,
  live: LiveDesktop,
  draft: DraftTest,
): Promise<Step> {
  const { action } = step;
  if (action?.kind !== 'type' && action?.kind !== 'fill') return run().then(() => step);
  const { seen, during, after } = await framesAround(run, live);
  const parts = action.text.split(/([\n\t])/);
  const texts = parts.filter((part) => part.trim());
  const hidden: string[] = [];
  for (const part of parts) {
    const text = part.trim() && variablesIn(part).length === 0 ? Variables.of([]).fill(part) : undefined;
    const typing = { seen, after, during: during.map((frame) => ({ frame, text: text ?? '' })) };
    // With several fields, the dots of one say nothing of the others.
    const isClear = !text || (texts.length > 1 && (await isShownInClear(typing, text)));
    const stem = isClear ? undefined : (draft.nameOfSecret(text) ?? (await secretNameFor(typing, text)));
    hidden.push(stem ? `\${${draft.nameSecret(stem, text!, true)}}` : part);
  }
  return { ...step, action: { ...action, text: hidden.join('') } };
}

async function framesAround(
  run: () => Promise<void>,
  live: LiveDesktop,
): Promise<{ seen: Observation; during: Frame[]; after: Observation }> {
  const { screen } = live.desktop!;
  const seen = await live.observe(await screen.settle(live.idle));
  const feed = screen.keepFrames();
  try {
    await run();
    const after = await live.observe(await screen.settle(live.idle));
    return { seen, after, during: [...feed.since(0)].slice(-MAX_FRAMES).map(({ frame }) => frame) };
  } finally {
    feed.close();
  }
}
