import { z } from 'zod';
import type { Progress } from '../core/progress.ts';
import { FLOW_KINDS } from '../language/playbook.ts';
import { jsonIn, type Model } from './model.ts';

/** It can only choose among the steps that ran, by number. It has no way to write one. */
const summary = z.object({
  name: z.string().max(80),
  kind: z.enum(FLOW_KINDS),
  keep: z.array(z.number().int()),
  typed: z.array(z.object({ step: z.number().int(), text: z.string() })),
  notes: z.array(z.string()),
});
const tolerant = summary.partial({ kind: true, typed: true, notes: true });
export type Summary = z.infer<typeof tolerant>;

export interface StepLog {
  goal: string;
  variables: Record<string, string>;
  steps: { text: string; thought: string }[];
}

const INSTRUCTIONS = `You turn the log of a successful UI task into a flow that will be replayed without a model. Answer in JSON:
"name": two to four words for the flow, such as "create-invoice".
"kind": "login" if it signs in, "discovery" if it only finds or reads something, otherwise "execution".
"keep": the numbers of the steps that the goal needs, in order. Leave out a detour together with the steps that undid it. When in doubt, keep a step.
"typed": for a typing step whose text holds the value of a variable, its number and the same text with \${name} in place of the value. Usually empty.
"notes": up to three short facts about this app that would help with other tasks. Often empty.`;

/** Undefined for a reply that is not of the required form. */
export async function summarise(
  model: Model,
  { goal, variables, steps }: StepLog,
  progress: Progress,
): Promise<Summary | undefined> {
  const log = steps.map(
    ({ text, thought }, index) => `${index + 1}. ${text}${thought ? `\n   Thought: ${thought.slice(0, 300)}` : ''}`,
  );
  const messages = [
    { role: 'system' as const, text: INSTRUCTIONS },
    { role: 'user' as const, text: `Goal: ${goal}\nVariables: ${JSON.stringify(variables)}\nLog:\n${log.join('\n')}` },
  ];
  return tolerant.safeParse(
    jsonIn(
      await model.ask({ messages, maxTokens: 700, schema: z.toJSONSchema(summary, { target: 'draft-7' }) }, progress),
    ),
  ).data;
}
