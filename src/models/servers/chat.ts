import type { Progress } from '../../core/progress.ts';

export interface Message {
  role: 'system' | 'user' | 'assistant';
  text: string;
  /** PNG files. */
  images?: Buffer[];
}

export interface Tool {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

export interface Prompt {
  /** With a tool, the first is a system message. */
  messages: Message[];
  tool?: Tool;
}

export interface ChatRequest extends Prompt {
  maxTokens: number;
  /** A JSON Schema that the reply must follow. */
  schema?: Record<string, unknown>;
}

export interface Tokens {
  input: number;
  output: number;
}

export interface ChatReply {
  /** Tool calls are part of it, as the model wrote them. */
  text: string;
  /** Why the text must not be used, such as that it was cut off. */
  flaw?: string;
  tokens?: Tokens;
}

/** A reply as a server gives it. */
export interface ServerReply extends ChatReply {
  thinking?: string;
}

export type Chat = (request: ChatRequest, progress: Progress) => Promise<ServerReply>;

export const CUT_OFF = 'it was cut off';

export const hasImages = ({ messages }: Prompt): boolean => messages.some(({ images }) => images?.length);
