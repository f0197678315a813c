import type { Role, RoleConfig } from '../language/models-config.ts';
import type { Frame } from '../vision/frame.ts';
import type { Situation } from './navigator.ts';
import type { StepLog } from './reasoner.ts';
import type { ChatReply, ChatRequest } from './servers/chat.ts';
import type { Question, Wanted } from './verifier.ts';

/** All that a role's prompts are made from. */
export type Inquiry =
  | { kind: 'navigate'; asked: Situation; frame: Frame }
  | { kind: 'point'; asked: string; frame: Frame }
  | { kind: 'judge'; asked: Omit<Question, 'frame'>; frame: Frame }
  | { kind: 'extract'; asked: Wanted[]; frame: Frame }
  | { kind: 'summarise'; asked: StepLog; frame?: undefined };

/** What decides a model's answers. Where it runs does not. */
export type ModelSettings = Pick<RoleConfig, 'api' | 'model' | 'dialect' | 'coordinates' | 'maxWidth'>;

/** One inquiry, the calls that it took, and what was made of the replies. */
export interface Consultation {
  role: Role;
  settings: ModelSettings;
  inquiry: Inquiry;
  exchanges: { request: ChatRequest; reply: ChatReply }[];
  outcome: { answer: unknown } | { unusable: string };
}

/** Whoever a model is working for at the moment. */
export interface Overseer {
  /** Throws to refuse a call. */
  admit(): void;
  witness(consultation: Consultation): void;
}

export function settingsOf({ api, model, dialect, coordinates, maxWidth }: RoleConfig): ModelSettings {
  return { api, model, dialect, coordinates, maxWidth };
}
