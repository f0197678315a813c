import type { Prompt } from '../servers/chat.ts';
import { parseComputerUseReply, TOOL_NAME } from './computer-use-reply.ts';
import { notesFor, type Dialect } from './dialect.ts';
import type { Screenshot } from './grid.ts';

// The tool's name, actions and arguments are those that the models were trained on.
const ACTIONS = {
  left_click: 'click at coordinate',
  double_click: 'click twice at coordinate',
  triple_click: 'click three times at coordinate, which selects a line',
  right_click: 'open the context menu at coordinate',
  mouse_move: 'put the pointer at coordinate',
  left_click_drag: 'drag from where the pointer is to coordinate',
  key: 'press keys together',
  type: 'type text; a final newline presses Enter',
  scroll: 'scroll by pixels, up if positive',
  hscroll: 'scroll by pixels, right if positive',
  wait: 'wait for the screen to change',
  terminate: 'end the task with status',
};
const PARAMETERS = {
  type: 'object',
  required: ['action'],
  properties: {
    action: {
      type: 'string',
      enum: Object.keys(ACTIONS),
      description: Object.entries(ACTIONS)
        .map(([name, meaning]) => `${name}: ${meaning}.`)
        .join(' '),
    },
    coordinate: { type: 'array', description: '[x, y] from the top left, in the middle of the element.' },
    keys: { type: 'array', description: 'Names of keys, such as ["ctrl", "s"].' },
    text: { type: 'string', description: 'What to type.' },
    pixels: { type: 'number', description: 'How far to scroll.' },
    status: { type: 'string', enum: ['success', 'failure'], description: 'How the task ended.' },
  },
};

function prompt(notes: string[], text: string, { png, extent }: Screenshot): Prompt {
  const description = `Works a desktop with mouse and keyboard. The screen's resolution is ${extent.width}x${extent.height}.`;
  const system = [
    'You are a GUI agent. Write "Action:" and one sentence on what you will do and to which element, then call the tool once.',
    ...notes,
  ];
  return {
    tool: { name: TOOL_NAME, description, parameters: PARAMETERS },
    messages: [
      { role: 'system', text: system.join('\n') },
      { role: 'user', text, images: [png] },
    ],
  };
}

/** Qwen3-VL, Qwen3.5, GUI-Owl and their kin. */
export const computerUse: Dialect = {
  grid: { patch: 32, coordinates: 'thousandths' },
  parse: parseComputerUseReply,
  navigate(instruction, turns, screenshot, os) {
    // Without its tags, an earlier call cannot tempt a model to a spelling that its server rejects.
    const history = turns.map(
      ({ reply, remark }, index) =>
        `Step ${index + 1}: ${reply.replace(/<\/?tool_call>|\s+/g, ' ').trim()}${remark ? `\nResult: ${remark}` : ''}`,
    );
    const text = `Instruction: ${instruction}\n\nPrevious actions:\n${history.join('\n') || 'None'}`;
    return prompt(notesFor(os), text, screenshot);
  },
  ground: (description, screenshot) =>
    prompt(['If the element is not on the screen, terminate with failure.'], `Click ${description}`, screenshot),
};
