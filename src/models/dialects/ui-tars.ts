import { promptText } from '../prompts.ts';
import type { Message } from '../servers/chat.ts';
import { SYSTEMS, type Dialect } from './dialect.ts';
import { parseUiTarsReply } from './ui-tars-reply.ts';

/** The headings and signatures in its prompts are those that the model was trained on. */
export const uiTars15: Dialect = {
  grid: { patch: 28, coordinates: 'pixels' },
  parse: parseUiTarsReply,
  navigate(instruction, turns, { png }, os) {
    // One screenshot with a history of text: mlx-vlm would move earlier images to the last turn.
    const history = turns.flatMap(({ reply, remark }): Message[] => [
      { role: 'assistant', text: reply.replace(/_box='(\(\d+, ?\d+\))'/g, "_box='<|box_start|>$1<|box_end|>'") },
      { role: 'user', text: remark ?? 'Done.' },
    ]);
    const text = promptText('ui-tars.md', { system: SYSTEMS[os], instruction });
    const messages: Message[] = [{ role: 'user', text }, ...history];
    return { messages: [...messages.slice(0, -1), { ...messages.at(-1)!, images: [png] }] };
  },
  ground: (description, { png }) => ({
    messages: [{ role: 'user', text: promptText('ui-tars-point.md', { description }), images: [png] }],
  }),
};

export const uiTars10: Dialect = { ...uiTars15, grid: { patch: 28, coordinates: 'thousandths' } };
