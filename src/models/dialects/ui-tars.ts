import type { Message } from '../servers/chat.ts';
import { notesFor, type Dialect } from './dialect.ts';
import { parseUiTarsReply } from './ui-tars-reply.ts';

// The headings and signatures are those that the model was trained on.
const BOX = "'<|box_start|>(x1,y1)<|box_end|>'";
const ROLE = 'You are a GUI agent. From the task, your earlier actions and the screenshot, choose the next action.';
const ACTIONS = `click(start_box=${BOX})
left_double(start_box=${BOX})
right_single(start_box=${BOX})
drag(start_box=${BOX}, end_box='<|box_start|>(x3,y3)<|box_end|>')
hotkey(key='') # Lower case, keys separated by spaces.
type(content='') # End the content with \\n to submit it.
scroll(start_box=${BOX}, direction='down or up or right or left')
wait() # Wait for the screen to change.
finished() # The task is done.
call_user() # The task cannot be done.`;

function prompt(format: string, actions: string, notes: string[], instruction: string): string {
  const note = notes.length > 0 ? `## Note\n${notes.map((each) => `- ${each}`).join('\n')}\n\n` : '';
  return `${ROLE}\n\n## Output Format\n\`\`\`\n${format}\n\`\`\`\n\n## Action Space\n${actions}\n\n${note}## User Instruction\n${instruction}`;
}

export const uiTars15: Dialect = {
  grid: { patch: 28, coordinates: 'pixels' },
  parse: parseUiTarsReply,
  navigate(instruction, turns, { png }, os) {
    const notes = [
      'Use English in the `Thought` part. Plan briefly, then say in one sentence what you will do and to which element.',
      ...notesFor(os),
    ];
    // One screenshot with a history of text: mlx-vlm would move earlier images to the last turn.
    const history = turns.flatMap(({ reply, remark }): Message[] => [
      { role: 'assistant', text: reply.replace(/_box='(\(\d+, ?\d+\))'/g, "_box='<|box_start|>$1<|box_end|>'") },
      { role: 'user', text: remark ?? 'Done.' },
    ]);
    const messages: Message[] = [
      { role: 'user', text: prompt('Thought: ...\nAction: ...', ACTIONS, notes, instruction) },
      ...history,
    ];
    return { messages: [...messages.slice(0, -1), { ...messages.at(-1)!, images: [png] }] };
  },
  ground(description, { png }) {
    const actions = `click(start_box=${BOX})\ncall_user() # It is not on the screen.`;
    return {
      messages: [{ role: 'user', text: prompt('Action: ...', actions, [], `Click ${description}`), images: [png] }],
    };
  },
};

export const uiTars10: Dialect = { ...uiTars15, grid: { patch: 28, coordinates: 'thousandths' } };
