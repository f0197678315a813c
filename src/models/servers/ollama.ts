import type { Ollama, ShowResponse } from 'ollama/browser';
import { DeskhandError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import type { RoleConfig } from '../../language/models-config.ts';
import type { Chat } from './chat.ts';
import { guardedFetch } from './local-only.ts';

/** The same on every call, because a change makes Ollama load the model again. Its default of 4096 is too small for two images. */
const CONTEXT_TOKENS = 8192;

export async function ollamaClient(config: RoleConfig, progress: Progress): Promise<Ollama> {
  const { Ollama } = await import('ollama/browser');
  return new Ollama({ host: config.url.href, fetch: guardedFetch(config, progress) });
}

/** Any name can be a stub for a remote model, which is refused. Undefined if the server knows no such name. */
export async function showLocal(client: Ollama, { model, position }: RoleConfig): Promise<ShowResponse | undefined> {
  const details = await client.show({ model }).catch((error: unknown) => {
    if ((error as { status_code?: number }).status_code !== 404) throw error;
    return undefined;
  });
  if (details && 'remote_host' in details && details.remote_host)
    throw new DeskhandError('MODEL_FORBIDDEN', `${model} is a stub for a remote model. Choose a local one.`, position);
  return details;
}

export function ollamaChat(config: RoleConfig): Chat {
  let known: { details: ShowResponse | undefined } | undefined;
  return async ({ messages, maxTokens, schema }, progress) => {
    const client = await ollamaClient(config, progress);
    known ??= { details: await showLocal(client, config) };
    // Ollama drops the images without a word, and the model then judges a screen that it has not seen.
    if (messages.some(({ images }) => images?.length) && known.details?.capabilities?.includes('vision') === false)
      throw new DeskhandError(
        'MODEL_MISSING',
        `${config.model} cannot see images. Choose a vision model.`,
        config.position,
      );
    const request = {
      model: config.model,
      messages: messages.map(({ role, text, images }) => ({
        role,
        content: text,
        images: images?.map((image) => image.toString('base64')),
      })),
      format: schema,
      // Otherwise the oldest messages, which hold the instructions, are dropped without a word.
      truncate: false,
      options: { temperature: 0, num_ctx: CONTEXT_TOKENS, num_predict: maxTokens },
    };
    const reply = await client.chat({ ...request, stream: false });
    return { text: reply.message.content, complete: reply.done && reply.done_reason !== 'length' };
  };
}
