import { DeskhandError, messageOf } from '../core/errors.ts';
import { formatDuration, type Progress } from '../core/progress.ts';
import type { Secrets } from '../core/secrets.ts';
import { ROLES, type ModelsConfig, type Role, type RoleConfig } from '../language/models-config.ts';
import type { Chat, ChatReply, ChatRequest } from './servers/chat.ts';
import { requireAllowedModels } from './servers/local-only.ts';
import { ollamaChat } from './servers/ollama.ts';
import { openAiChat } from './servers/openai.ts';

export type Models = Partial<Record<Role, Model>>;
export type ModelCalls = Record<Role, number>;

/** Just under the five minutes after which Node's fetch gives up with an unhelpful error. */
const DEFAULT_TIMEOUT_MS = 290_000;

/** One role's model. Its server is first contacted by the first call. */
export class Model {
  calls = 0;
  private readonly chat: Chat;

  constructor(
    readonly role: Role,
    readonly config: RoleConfig,
    private readonly secrets: Secrets,
  ) {
    this.chat = config.api === 'ollama' ? ollamaChat(config) : openAiChat(config);
  }

  async ask(request: ChatRequest, progress: Progress): Promise<ChatReply> {
    const { url, model, timeout = DEFAULT_TIMEOUT_MS } = this.config;
    const unavailable = (problem: string): DeskhandError =>
      new DeskhandError('MODEL_UNAVAILABLE', `The ${this.role} (${model} at ${url.origin}) ${problem}`);
    const late = (): DeskhandError =>
      unavailable(`did not answer within ${formatDuration(timeout)}. Raise its "timeout".`);
    const messages = request.messages.map((message) => ({ ...message, text: this.secrets.scrub(message.text) }));
    this.calls++;
    try {
      const reply = await progress.within(timeout, late, (limited) =>
        limited.race(this.chat({ ...request, messages }, limited)),
      );
      return { ...reply, text: this.secrets.scrub(reply.text) };
    } catch (error) {
      if (error instanceof DeskhandError) throw error;
      const cause = error instanceof Error && error.cause ? error.cause : error;
      throw unavailable(`failed: ${messageOf(cause)}. Check that its server runs and has this model.`);
    }
  }
}

export function createModels(config: ModelsConfig, secrets: Secrets): Models {
  requireAllowedModels(config);
  return Object.fromEntries(
    ROLES.flatMap((role) => (config[role] ? [[role, new Model(role, config[role], secrets)]] : [])),
  );
}

export function callsOf(models: Models, before?: ModelCalls): ModelCalls {
  const made = (role: Role): number => (models[role]?.calls ?? 0) - (before?.[role] ?? 0);
  return { navigator: made('navigator'), verifier: made('verifier'), reasoner: made('reasoner') };
}

/** The JSON in a reply, which some models put in a code fence even under a schema. */
export function jsonIn({ text, complete }: ChatReply): unknown {
  try {
    return complete ? JSON.parse(text.replace(/^\s*(<think>.*?<\/think>)?\s*(```(json)?)?|```\s*$/gs, '')) : undefined;
  } catch {
    return undefined;
  }
}
