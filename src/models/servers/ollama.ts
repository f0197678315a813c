import type { ChatResponse, ModelResponse, Ollama, ShowResponse } from 'ollama/browser';
import { messageOf } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import type { RoleConfig } from '../../language/models-config.ts';
import { CUT_OFF, hasImages, type Chat, type ServerReply } from './chat.ts';
import { guardedFetch, refuseStub } from './local-only.ts';
import { withCalls, withToolInline } from './tools.ts';
import { cannotSee } from './unsuitable.ts';

/** The same on every call, because a change makes Ollama load the model again. Its default of 4096 is too small for two images. */
const CONTEXT_TOKENS = 8192;
/** Ollama's own five minutes would unload a verifier between two checks. */
const KEEP_ALIVE = '1h';
/** A model's own options may have some, which push it off repeated digits and copied text. */
const NO_PENALTIES = { presence_penalty: 0, frequency_penalty: 0, repeat_penalty: 1 };
/** Ollama fails the whole request, with only its JSON or XML parser's words, when a model miswrites a tool call. */
const BAD_TOOL_CALL = /^EOF$|invalid character|unexpected end of JSON|XML syntax|expected element|tool.call/;

export async function ollamaClient(config: RoleConfig, progress: Progress): Promise<Ollama> {
  const { Ollama } = await import('ollama/browser');
  const host = config.url.href.replace(/\/(v1|api)\/?$/, '');
  const guarded = guardedFetch(config, progress);
  // Given an error that is not JSON, the library prints a line of its own to standard output.
  const quietly: typeof fetch = async (...request) => {
    const response = await guarded(...request);
    if (response.ok || response.headers.get('content-type')?.includes('application/json')) return response;
    return Response.json({ error: (await response.text()) || `HTTP ${response.status}` }, { status: response.status });
  };
  return new Ollama({ host, fetch: quietly });
}

export const httpStatusOf = (error: unknown): number | undefined => (error as { status_code?: number }).status_code;

/** Ollama's name for a model: letter case does not count, and the tag is "latest" unless it is given. */
export const fullName = (model: string): string => model.toLowerCase().replace(/(^|\/)[^:/]+$/, '$&:latest');

export function entryFor(model: string, entries: readonly ModelResponse[]): ModelResponse | undefined {
  return entries.find(({ name }) => fullName(name) === fullName(model));
}

/** Refuses a stub for a remote model. Undefined if the server knows no such name. */
export async function showLocal(client: Ollama, config: RoleConfig): Promise<ShowResponse | undefined> {
  const details = await client.show({ model: config.model }).catch((error: unknown) => {
    if (httpStatusOf(error) !== 404) throw error;
    return undefined;
  });
  refuseStub(config, details);
  return details;
}

/** Asked before every call, because a name can be pointed elsewhere in the course of a night. */
export async function vetted(client: Ollama, config: RoleConfig, needsVision: boolean): Promise<string[]> {
  const capabilities = (await showLocal(client, config))?.capabilities;
  // Ollama drops the images without a word, and the model then judges a screen that it has not seen.
  if (needsVision && capabilities?.includes('vision') === false) throw cannotSee(config);
  return capabilities ?? [];
}

export function ollamaChat(config: RoleConfig): Chat {
  return async (prompt, progress) => {
    const { tool, schema, maxTokens } = prompt;
    const client = await ollamaClient(config, progress);
    const capabilities = await vetted(client, config, hasImages(prompt));
    // Ollama parses calls in the model's own spelling, so it has to be the one that describes the tool.
    const tools = tool && capabilities.includes('tools') ? [{ type: 'function', function: tool }] : undefined;
    const request = {
      model: config.model,
      messages: (tools ? prompt.messages : withToolInline(prompt)).map(({ role, text, images }) => ({
        role,
        content: text,
        images: images?.map((image) => image.toString('base64')),
      })),
      tools,
      format: schema,
      think: false,
      keep_alive: KEEP_ALIVE,
      // Otherwise the oldest messages, which hold the instructions, are dropped without a word.
      truncate: false,
      shift: false,
      options: { temperature: 0, ...NO_PENALTIES, num_ctx: CONTEXT_TOKENS, num_predict: maxTokens },
    };
    try {
      return replyOf(await client.chat({ ...request, stream: false }));
    } catch (error) {
      if (!tool || httpStatusOf(error) !== 500 || !BAD_TOOL_CALL.test(messageOf(error))) throw error;
      return { text: '', flaw: `its tool call is malformed (${messageOf(error)})` };
    }
  };
}

function replyOf(reply: Partial<ChatResponse> & { error?: string }): ServerReply {
  const { message, done, done_reason: reason, prompt_eval_count: input = 0, eval_count: output = 0 } = reply;
  if (reply.error || !message) throw new Error(reply.error ?? 'its answer holds no message');
  return {
    text: withCalls(message.content, message.tool_calls),
    thinking: message.thinking,
    flaw: !done ? 'it broke off, as when a model repeats itself' : reason === 'length' ? CUT_OFF : undefined,
    tokens: { input, output },
  };
}
