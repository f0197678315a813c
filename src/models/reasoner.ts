import { z } from 'zod';
import type { Progress } from '../core/progress.ts';
import type { Frame } from '../image/frame.ts';
import { encodePng } from '../image/image-file.ts';
import { FLOW_KINDS } from '../language/playbook.ts';
import { jsonIn, scaledFor, type Model } from './model.ts';
import { promptText } from './prompts.ts';

/** It can only choose among the steps that ran, by number. It has no way to write one. */
const summary = z.object({
  name: z.string().max(80),
  kind: z.enum(FLOW_KINDS),
  keep: z.array(z.number().int()),
  typed: z.array(z.object({ step: z.number().int(), text: z.string() })),
  notes: z.array(z.string()),
  objection: z.string().nullable(),
});
const tolerant = summary.partial({ kind: true, typed: true, notes: true, objection: true });
export type Summary = z.infer<typeof tolerant>;

export interface StepLog {
  goal: string;
  variables: Record<string, string>;
  steps: { text: string; thought: string }[];
}

/** Undefined for a reply that is not of the required form. */
export function summarise(model: Model, log: StepLog, progress: Progress): Promise<Summary | undefined> {
  return model.converse({ kind: 'summarise', asked: log }, () => ask(model, log, progress));
}

async function ask(
  model: Model,
  { goal, variables, steps }: StepLog,
  progress: Progress,
): Promise<Summary | undefined> {
  const log = steps.map(
    ({ text, thought }, index) => `${index + 1}. ${text}${thought ? `\n   Thought: ${thought.slice(0, 300)}` : ''}`,
  );
  const messages = [
    { role: 'system' as const, text: promptText('reasoner.md') },
    { role: 'user' as const, text: `Goal: ${goal}\nVariables: ${JSON.stringify(variables)}\nLog:\n${log.join('\n')}` },
  ];
  return tolerant.safeParse(
    jsonIn(
      await model.ask({ messages, maxTokens: 700, schema: z.toJSONSchema(summary, { target: 'draft-7' }) }, progress),
    ),
  ).data;
}

const choice = z.object({ reason: z.string(), choice: z.number().int() });

export interface Descriptions {
  goal: string;
  options: string[];
}

/** The number of the description that the reasoner prefers for the control that is outlined in `frame`. */
export function chooseDescription(
  model: Model,
  asked: Descriptions,
  frame: Frame,
  progress: Progress,
): Promise<number | undefined> {
  return model.converse({ kind: 'choose', asked, frame }, async () => {
    const list = asked.options.map((option, index) => `${index + 1}. ${option}`).join('\n');
    const images = [await encodePng((await scaledFor(model, frame)).shown)];
    const messages = [
      { role: 'system' as const, text: promptText('reasoner-choice.md') },
      { role: 'user' as const, text: `Goal: ${asked.goal}\nDescriptions:\n${list}`, images },
    ];
    const schema = z.toJSONSchema(choice, { target: 'draft-7' });
    const reply = await model.ask({ messages, maxTokens: 200, schema }, progress);
    return choice.partial({ reason: true }).safeParse(jsonIn(reply)).data?.choice;
  });
}
