import type { PhaseEvent } from '../engine/trace/events.ts';
import type { Frame } from '../image/frame.ts';
import type { Conversation, ModelQuery } from '../models/conversation.ts';
import type { ChatReply } from '../models/servers/chat.ts';
import type { Entry } from './format.ts';

/** An entry whose frames are still in memory, and whose texts have not been scrubbed. */
export type PendingEntry = Omit<Entry, 'images' | 'step'> & { frames: Frame[] };

export interface ConversationInput extends Pick<Conversation, 'role' | 'settings'> {
  kind: ModelQuery['kind'];
  asked: unknown;
  replies: ChatReply[];
}

const PHASE_OF_ROLE = { navigator: 'propose', verifier: 'audit', reasoner: 'finalize' } as const;

export function draftOf(event: PhaseEvent): PendingEntry {
  const { kind } = event;
  switch (kind) {
    case 'sight': {
      const { frame, windows, obstacle } = event.seen;
      return { phase: 'perceive', kind, frames: [frame], input: { windows, obstacle } };
    }
    case 'consultation': {
      const { role, settings, query, exchanges } = event.conversation;
      const replies = exchanges.map(({ reply }) => reply);
      const input: ConversationInput = { role, settings, kind: query.kind, asked: query.asked, replies };
      const frames = query.frame ? [query.frame] : [];
      return { phase: PHASE_OF_ROLE[role], kind, frames, input, output: outputOf(event.conversation) };
    }
    case 'gate':
      return { phase: 'gate', kind, frames: [], input: event.request, output: event.decision };
    case 'receipts':
      return { phase: 'execute', kind, frames: [], input: { batches: event.batches, receipts: event.receipts } };
    case 'effect': {
      const { before, after, animations, changed } = event;
      return { phase: 'audit', kind, frames: [before, after], input: { animations }, output: { changed } };
    }
    case 'check': {
      const { frame, check, bounds, holds } = event;
      return { phase: 'audit', kind, frames: [frame], input: { check, bounds }, output: { holds } };
    }
  }
}

/** A prompt's images count by their size alone: their bytes differ from one version of an encoder to the next. */
export function outputOf({ exchanges, outcome }: Conversation): unknown {
  const prompts = exchanges.map(({ request }) => ({
    ...request,
    messages: request.messages.map(({ role, text, images }) => ({
      role,
      text,
      images: images?.map((png) => `${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`),
    })),
  }));
  return { prompts, ...outcome };
}
