import { DeskhandError, hasCode, messageOf } from '../core/errors.ts';
import { formatDuration, type Progress } from '../core/progress.ts';
import type { Secrets } from '../core/secrets.ts';
import type { Frame } from '../image/frame.ts';
import { scale } from '../image/image-file.ts';
import { ROLES, type ModelsConfig, type Role, type RoleConfig } from '../language/models-config.ts';
import { settingsOf, type Conversation, type ModelObserver, type ModelQuery } from './conversation.ts';
import type { Schedule } from './memory/schedule.ts';
import type { Chat, ChatReply, ChatRequest, ServerReply, Tokens } from './servers/chat.ts';
import { requireAllowedModels } from './servers/local-only.ts';
import { httpStatusOf, ollamaChat } from './servers/ollama.ts';
import { openAiChat } from './servers/openai.ts';
import { onlyThinks, unsuitableFor } from './servers/unsuitable.ts';

export type Models = Partial<Record<Role, Model>>;
export type ModelCalls = Record<Role, number>;

const DEFAULT_MAX_WIDTH = 1440; // Pixels. A Retina screen is halved, and its text stays legible.
const DEFAULT_TIMEOUT_MS = 300_000; // A first call includes loading the model.

/** One role's model. Its server is first contacted by the first call. */
export class Model {
  calls = 0;
  wasUnavailable = false;
  tokens: Tokens = { input: 0, output: 0 };
  observer: ModelObserver | undefined;
  private exchanges: Conversation['exchanges'] | undefined;

  constructor(
    readonly role: Role,
    readonly config: RoleConfig,
    private readonly secrets: Secrets,
    private readonly schedule?: Schedule,
    private readonly chat: Chat = config.api === 'ollama' ? ollamaChat(config) : openAiChat(config),
  ) {}

  /** Runs the calls of one query, and shows them to the observer. One that the server failed has nothing to show. */
  async converse<T>(query: ModelQuery, work: () => Promise<T>): Promise<T> {
    const exchanges = (this.exchanges = []);
    const show = (outcome: Conversation['outcome']): void =>
      this.observer?.ended({ role: this.role, settings: settingsOf(this.config), query, exchanges, outcome });
    try {
      const answer = await work();
      show({ answer });
      return answer;
    } catch (error) {
      if (hasCode(error, 'MODEL_REPLY_UNUSABLE')) show({ unusable: error.message });
      throw error;
    } finally {
      this.exchanges = undefined;
    }
  }

  async ask(request: ChatRequest, progress: Progress): Promise<ChatReply> {
    const { timeout = DEFAULT_TIMEOUT_MS } = this.config;
    const late = (): DeskhandError =>
      this.unavailable(`did not answer within ${formatDuration(timeout)}. Raise its "timeout".`);
    const messages = request.messages.map((message) => ({ ...message, text: this.secrets.scrub(message.text) }));
    const call = (): Promise<ServerReply> =>
      progress.within(timeout, late, (limited) => limited.race(this.chat({ ...request, messages }, limited)));
    this.observer?.beforeCall?.();
    this.calls++;
    const reply = await (this.schedule?.withRoomFor(this.role, progress, call) ?? call()).catch((error: unknown) => {
      throw error instanceof DeskhandError ? error : this.explain(error);
    });
    const { flaw, tokens } = reply;
    this.tokens.input += tokens?.input ?? 0;
    this.tokens.output += tokens?.output ?? 0;
    const answer = { text: this.secrets.scrub(this.answerIn(reply, request)), flaw, tokens };
    this.exchanges?.push({ request: { ...request, messages }, reply: answer });
    return answer;
  }

  private answerIn({ text, thinking, flaw }: ServerReply, { schema }: ChatRequest): string {
    if (text.trim() || !thinking?.trim()) return text;
    // Under a schema, Ollama files a thinking model's whole answer as its thoughts.
    if (schema && jsonIn({ text: thinking, flaw }) !== undefined) return thinking;
    throw onlyThinks(this.config);
  }

  private explain(error: unknown): DeskhandError {
    const { api, apiKeyEnv } = this.config;
    const said = this.secrets.scrub(messageOf(error instanceof Error && error.cause ? error.cause : error));
    // A gateway may quote the key that it refuses.
    const cause = apiKeyEnv ? said.replaceAll(process.env[apiKeyEnv]!, `\${${apiKeyEnv}}`) : said;
    const remedy = `Run: deskhand models ${api === 'ollama' && httpStatusOf(error) === 404 ? 'pull' : 'status'}`;
    return unsuitableFor(this.config, cause) ?? this.unavailable(`failed: ${cause}. ${remedy}`);
  }

  private unavailable(problem: string): DeskhandError {
    const { url, model } = this.config;
    this.wasUnavailable = true;
    return new DeskhandError('MODEL_UNAVAILABLE', `The ${this.role} (${model} at ${url.origin}) ${problem}`);
  }
}

export function createModels(config: ModelsConfig, secrets: Secrets, schedule?: Schedule): Models {
  requireAllowedModels(config);
  return Object.fromEntries(
    ROLES.flatMap((role) => (config[role] ? [[role, new Model(role, config[role], secrets, schedule)]] : [])),
  );
}

export function tokensOf(models: Models): Tokens {
  const used = (kind: keyof Tokens): number => Object.values(models).reduce((sum, { tokens }) => sum + tokens[kind], 0);
  return { input: used('input'), output: used('output') };
}

export function addUsage(total: { modelCalls: ModelCalls; tokens: Tokens }, models: Models): void {
  const { input, output } = tokensOf(models);
  for (const { role, calls } of Object.values(models)) total.modelCalls[role] += calls;
  total.tokens = { input: total.tokens.input + input, output: total.tokens.output + output };
}

/** A screen no wider than the model takes it. */
export async function scaledFor({ config }: Model, frame: Frame): Promise<{ shown: Frame; factor: number }> {
  const factor = Math.min(1, (config.maxWidth ?? DEFAULT_MAX_WIDTH) / frame.width);
  return { shown: factor < 1 ? await scale(frame, factor) : frame, factor };
}

/** The JSON in a reply, which some models put in a code fence even under a schema. */
export function jsonIn({ text, flaw }: ChatReply): unknown {
  try {
    return flaw ? undefined : JSON.parse(text.replace(/^\s*(<think>.*?<\/think>)?\s*(```(json)?)?|```\s*$/gs, ''));
  } catch {
    return undefined;
  }
}
