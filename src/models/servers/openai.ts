import { z } from 'zod';
import type { RoleConfig } from '../../language/models-config.ts';
import type { Chat, Message } from './chat.ts';
import { guardedFetch } from './local-only.ts';

const completion = z.object({
  choices: z
    .array(z.object({ message: z.object({ content: z.string().nullish() }), finish_reason: z.string().nullish() }))
    .min(1),
});

export function baseUrlOf({ url }: RoleConfig): string {
  return url.pathname === '/' ? `${url.origin}/v1` : url.href.replace(/\/$/, '');
}

/** mlx-vlm, LM Studio, llama-server and their kin. */
export function openAiChat(config: RoleConfig): Chat {
  return async ({ messages, maxTokens, schema }, progress) => {
    const response = await guardedFetch(config, progress)(`${baseUrlOf(config)}/chat/completions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({
        model: config.model,
        messages: messages.map((message) => ({ role: message.role, content: contentOf(message) })),
        temperature: 0,
        max_tokens: maxTokens,
        response_format: schema && { type: 'json_schema', json_schema: { name: 'answer', schema } },
      }),
    });
    const body = await response.text();
    const choice = response.ok ? completion.safeParse(JSON.parse(body)).data?.choices[0] : undefined;
    if (!choice) throw new Error(`HTTP ${response.status}: ${body.slice(0, 300)}`);
    return { text: choice.message.content ?? '', complete: choice.finish_reason !== 'length' };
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
