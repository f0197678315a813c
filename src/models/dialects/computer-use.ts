import { promptText } from '../prompts.ts';
import type { Prompt, Tool } from '../servers/chat.ts';
import { parseComputerUseReply, TOOL_NAME } from './computer-use-reply.ts';
import { SYSTEMS, type Dialect } from './dialect.ts';
import type { ModelImage } from './grid.ts';
import { inSentences } from './history.ts';

function prompt(system: string, text: string, { png, extent }: ModelImage): Prompt {
  // The tool's name, actions and arguments are those that the models were trained on.
  const tool = JSON.parse(promptText('computer-use-tool.json', { ...extent })) as Omit<Tool, 'name'>;
  return {
    tool: { name: TOOL_NAME, ...tool },
    messages: [
      { role: 'system', text: system },
      { role: 'user', text, images: [png] },
    ],
  };
}

/** Qwen3-VL, Qwen3.5, GUI-Owl and their kin. */
export const computerUse: Dialect = {
  grid: { patch: 32, coordinates: 'thousandths' },
  parse: parseComputerUseReply,
  navigate(instruction, turns, screenshot, os) {
    const history = turns.map(({ reply, remark }, index) => {
      const proposal = parseComputerUseReply(reply);
      const done = typeof proposal === 'string' ? 'Nothing was done.' : inSentences(proposal);
      return `Step ${index + 1}: ${done}${remark ? `\nResult: ${remark}` : ''}`;
    });
    const text = `Instruction: ${instruction}\n\nPrevious actions:\n${history.join('\n') || 'None'}`;
    return prompt(promptText('computer-use.md', { system: SYSTEMS[os] }), text, screenshot);
  },
  ground: (description, screenshot) => prompt(promptText('computer-use-point.md'), `Click ${description}`, screenshot),
};
