import { z } from 'zod';
import type { Progress } from '../core/progress.ts';
import { FLOW_KINDS } from '../language/playbook.ts';
import { jsonIn, type Model } from './model.ts';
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
