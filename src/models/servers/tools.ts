import type { Message, Prompt } from './chat.ts';

export interface ToolCall {
  function: { name: string; arguments?: unknown };
}

/** The messages, with the tool described in the system turn as Qwen's chat template would. */
export function withToolInline({ messages, tool }: Prompt): Message[] {
  if (!tool) return messages;
  const [system, ...rest] = messages;
  const text = `${system!.text}

# Tools

<tools>
${JSON.stringify({ type: 'function', function: tool })}
</tools>

Call it with a JSON object in these tags:
<tool_call>
{"name": "${tool.name}", "arguments": {...}}
</tool_call>`;
  return [{ role: 'system', text }, ...rest];
}

/** Puts back the calls that a server has taken out of a reply. OpenAI's API gives their arguments as JSON text. */
export function withCalls(text: string | null | undefined, calls: readonly ToolCall[] | null | undefined): string {
  const blocks = (calls ?? []).map(({ function: { name, arguments: given = {} } }) => {
    const json = typeof given === 'string' ? given : JSON.stringify(given);
    return `<tool_call>{"name":${JSON.stringify(name)},"arguments":${json}}</tool_call>`;
  });
  return [text, ...blocks].filter(Boolean).join('\n');
}
