import { DeskhandError, hasCode, messageOf } from '../core/errors.ts';
import { formatDuration, type Progress } from '../core/progress.ts';
import type { Secrets } from '../core/secrets.ts';
import { ROLES, type ModelsConfig, type Role, type RoleConfig } from '../language/models-config.ts';
import { settingsOf, type Consultation, type Inquiry, type Overseer } from './consultation.ts';
import type { Schedule } from './memory/schedule.ts';
import type { Chat, ChatReply, ChatRequest, ServerReply, Tokens } from './servers/chat.ts';
import { requireAllowedModels } from './servers/local-only.ts';
import { ollamaChat, statusOf } from './servers/ollama.ts';
import { openAiChat } from './servers/openai.ts';
import { onlyThinks, unsuitableFor } from './servers/unsuitable.ts';

export type Models = Partial<Record<Role, Model>>;
export type ModelCalls = Record<Role, number>;

const DEFAULT_TIMEOUT_MS = 300_000;

/** One role's model. Its server is first contacted by the first call. */
export class Model {
  calls = 0;
  wasUnavailable = false;
  readonly tokens: Tokens = { input: 0, output: 0 };
  overseer: Overseer | undefined;
  private exchanges: Consultation['exchanges'] | undefined;

  constructor(
    readonly role: Role,
    readonly config: RoleConfig,
    private readonly secrets: Secrets,
    private readonly schedule?: Schedule,
    private readonly chat: Chat = config.api === 'ollama' ? ollamaChat(config) : openAiChat(config),
  ) {}

  /** Runs the calls of one inquiry, and shows them to the overseer. One that the server failed has nothing to show. */
  async consult<T>(inquiry: Inquiry, work: () => Promise<T>): Promise<T> {
    const exchanges = (this.exchanges = []);
    const show = (outcome: Consultation['outcome']): void =>
      this.overseer?.witness({ role: this.role, settings: settingsOf(this.config), inquiry, exchanges, outcome });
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
    this.overseer?.admit();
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
    const remedy = `Run: deskhand models ${api === 'ollama' && statusOf(error) === 404 ? 'pull' : 'status'}`;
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

export function callsOf(models: Models, before?: ModelCalls): ModelCalls {
  const made = (role: Role): number => (models[role]?.calls ?? 0) - (before?.[role] ?? 0);
  return { navigator: made('navigator'), verifier: made('verifier'), reasoner: made('reasoner') };
}

export function tokensOf(models: Models, before?: Tokens): Tokens {
  const used = (kind: keyof Tokens): number =>
    Object.values(models).reduce((sum, { tokens }) => sum + tokens[kind], 0) - (before?.[kind] ?? 0);
  return { input: used('input'), output: used('output') };
}

/** The JSON in a reply, which some models put in a code fence even under a schema. */
export function jsonIn({ text, flaw }: ChatReply): unknown {
  try {
    return flaw ? undefined : JSON.parse(text.replace(/^\s*(<think>.*?<\/think>)?\s*(```(json)?)?|```\s*$/gs, ''));
  } catch {
    return undefined;
  }
}
