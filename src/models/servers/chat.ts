import type { Progress } from '../../core/progress.ts';

export interface Message {
  role: 'system' | 'user' | 'assistant';
  text: string;
  /** PNG files. */
  images?: Buffer[];
}

export interface ChatRequest {
  messages: Message[];
  maxTokens: number;
  /** A JSON Schema that the reply must follow. */
  schema?: Record<string, unknown>;
}

export interface ChatReply {
  text: string;
  /** False when the server stopped early: out of tokens, or the model repeated itself. */
  complete: boolean;
}

export type Chat = (request: ChatRequest, progress: Progress) => Promise<ChatReply>;
