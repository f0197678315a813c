import type { Progress } from '../core/progress.ts';
import { loadImage } from '../image/image-file.ts';
import type { Model } from '../models/model.ts';
import { chooseDescription } from '../models/reasoner.ts';
import type { Outcome } from './outcomes.ts';

/** The ways to write one step of a new or repaired flow. All have passed the same tests, and the first is in the flow. */
export interface Choice {
  index: number;
  /** A PNG of the screen, with the control outlined. It is never written to a journal. */
  picture: Buffer;
  options: { description: string; lines: string[]; images: Record<string, string> }[];
}

/** What the reasoner is left to decide about one flow. */
export interface OpenChoices {
  goal: string;
  choices: readonly Choice[];
}

export type WrittenFlow = Extract<Outcome, { kind: 'discovered' | 'healed' }>;

/** The flow with the descriptions that the reasoner prefers. A reply that names none of them leaves the first. */
export async function withChoices<T extends WrittenFlow>(
  reasoner: Model,
  flow: T,
  { goal, choices }: OpenChoices,
  progress: Progress,
): Promise<T> {
  const steps = flow.kind === 'healed' ? [...flow.steps] : flow.log.map(({ lines }) => lines);
  const images = { ...flow.images };
  for (const { index, picture, options } of choices) {
    const asked = { goal, options: options.map(({ description }) => description) };
    const number = await chooseDescription(reasoner, asked, await loadImage(picture), progress);
    const chosen = options[(number ?? 1) - 1] ?? options[0]!;
    for (const name of Object.keys(options[0]!.images)) delete images[name];
    Object.assign(images, chosen.images);
    steps[index] = chosen.lines;
  }
  return flow.kind === 'healed'
    ? { ...flow, images, steps }
    : { ...flow, images, log: flow.log.map((entry, at) => ({ ...entry, lines: steps[at]! })) };
}
