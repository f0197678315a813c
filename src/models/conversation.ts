import type { Frame } from '../image/frame.ts';
import type { Role, RoleConfig } from '../language/models-config.ts';
import type { ChatReply, ChatRequest } from './servers/chat.ts';

/** All that a role's prompts are made from. */
export interface ModelQuery {
  kind: 'navigate' | 'point' | 'judge' | 'extract' | 'summarise' | 'choose';
  asked: unknown;
  frame?: Frame;
}

/** What decides a model's answers. Where it runs does not. */
export type ModelSettings = Pick<RoleConfig, 'api' | 'model' | 'dialect' | 'coordinates' | 'maxWidth'>;

/** One query, the calls that it took, and what was made of the replies. */
export interface Conversation {
  role: Role;
  settings: ModelSettings;
  query: ModelQuery;
  exchanges: { request: ChatRequest; reply: ChatReply }[];
  outcome: { answer: unknown } | { unusable: string };
}

/** Watches the calls of a model for one attempt. */
export interface ModelObserver {
  /** Throws to refuse a call. */
  beforeCall?(): void;
  ended(conversation: Conversation): void;
}

export function settingsOf({ api, model, dialect, coordinates, maxWidth }: RoleConfig): ModelSettings {
  return { api, model, dialect, coordinates, maxWidth };
}
