import type { Ollama } from 'ollama/browser';
import { z } from 'zod';
import { isLoopback } from '../../core/names.ts';
import type { Progress } from '../../core/progress.ts';
import type { RoleConfig } from '../../language/models-config.ts';
import { CUT_OFF, hasImages, type Chat, type ChatRequest, type Message, type ServerReply } from './chat.ts';
import { guardedFetch, refuseStub } from './local-only.ts';
import { entryFor, ollamaClient, vetted } from './ollama.ts';
import { withCalls, withToolInline } from './tools.ts';
import { overflows } from './unsuitable.ts';

const text = z.string().nullish();
const calls = z.array(z.object({ function: z.object({ name: z.string(), arguments: z.unknown() }) })).nullish();
const message = z.object({ content: text, reasoning: text, reasoning_content: text, tool_calls: calls });
const completion = z.object({
  choices: z.array(z.object({ message, finish_reason: text })).min(1),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }).optional().catch(undefined),
});
const FLAWS: Record<string, string> = { length: CUT_OFF, content_filter: 'it was filtered', error: 'it broke off' };
/** Generous, since they decide whether a prompt may have been cut. */
const CHARACTERS_PER_TOKEN = 3;
const TOKENS_PER_IMAGE = 1700;

export function baseUrlOf({ url }: RoleConfig): string {
  return url.pathname === '/' ? `${url.origin}/v1` : url.href.replace(/(\/chat\/completions)?\/?$/, '');
}

/** mlx-vlm, LM Studio, llama-server and their kin. */
export function openAiChat(config: RoleConfig): Chat {
  return async (request, progress) => {
    const { maxTokens, schema } = request;
    const ollama = await ollamaBehind(config, progress);
    if (ollama) await vetted(ollama, config, hasImages(request));
    const response = await guardedFetch(config, progress)(`${baseUrlOf(config)}/chat/completions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({
        model: config.model,
        messages: withToolInline(request).map((each) => ({ role: each.role, content: contentOf(each) })),
        temperature: 0,
        max_tokens: maxTokens,
        response_format: schema && { type: 'json_schema', json_schema: { name: 'answer', schema } },
        store: false,
        // Qwen3.5 would think until its tokens run out. Local servers pass over a setting they lack, but gateways refuse it.
        ...((isLoopback(config.url.hostname) || /qwen/i.test(config.model)) && {
          chat_template_kwargs: { enable_thinking: false },
        }),
      }),
    });
    const body = await response.text();
    const reply = response.ok && body.trimStart().startsWith('{') ? replyOf(JSON.parse(body), !!ollama) : undefined;
    if (!reply) throw new Error(`HTTP ${response.status}: ${body.slice(0, 300)}`);
    if (ollama) await requireRoom(ollama, config, request);
    return reply;
  };
}

/** Ollama speaks this API too, and hides the same things behind it: remote stubs, dropped images and cut prompts. */
export async function ollamaBehind(config: RoleConfig, progress: Progress): Promise<Ollama | undefined> {
  const client = await ollamaClient(config, progress);
  const entry = await client
    .list()
    .then(({ models }) => entryFor(config.model, models))
    .catch(() => undefined);
  refuseStub(config, entry);
  // llama-server imitates the list, without digests.
  return entry?.digest ? client : undefined;
}

async function requireRoom(ollama: Ollama, config: RoleConfig, request: ChatRequest): Promise<void> {
  const loaded = await ollama.ps().then(
    ({ models }) => entryFor(config.model, models) as { context_length?: number } | undefined,
    () => undefined,
  );
  const needed = withToolInline(request).reduce(
    (sum, each) => sum + each.text.length / CHARACTERS_PER_TOKEN + (each.images?.length ?? 0) * TOKENS_PER_IMAGE,
    request.maxTokens,
  );
  if (loaded?.context_length && needed > loaded.context_length)
    throw overflows(config, 'Over this API, Ollama cuts it without a word. Set "api: ollama".');
}

function replyOf(body: unknown, isOllama: boolean): ServerReply | undefined {
  const { choices, usage } = completion.safeParse(body).data ?? {};
  if (!choices) return undefined;
  const { message, finish_reason: reason } = choices[0]!;
  return {
    text: withCalls(message.content, message.tool_calls),
    thinking: message.reasoning_content ?? message.reasoning ?? undefined,
    // Ollama gives no reason when it stops a model that repeats itself.
    flaw: FLAWS[reason ?? (isOllama ? 'error' : 'stop')],
    tokens: usage && { input: usage.prompt_tokens, output: usage.completion_tokens },
  };
}

function contentOf({ text, images = [] }: Message): unknown {
  if (images.length === 0) return text;
  const pictures = images.map((image) => ({
    type: 'image_url',
    image_url: { url: `data:image/png;base64,${image.toString('base64')}` },
  }));
  return [...(text ? [{ type: 'text', text }] : []), ...pictures];
}
