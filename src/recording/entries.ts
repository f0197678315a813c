import type { PhaseEvent } from '../agent/events.ts';
import type { Consultation, Inquiry } from '../models/consultation.ts';
import type { ChatReply } from '../models/servers/chat.ts';
import type { Frame } from '../vision/frame.ts';
import type { Entry } from './format.ts';

/** An entry whose frames are still in memory, and whose texts have not been scrubbed. */
export type Draft = Omit<Entry, 'images' | 'step'> & { frames: Frame[] };

export interface ConsultationInput extends Pick<Consultation, 'role' | 'settings'> {
  kind: Inquiry['kind'];
  asked: unknown;
  replies: ChatReply[];
}

const PHASE_OF_ROLE = { navigator: 'propose', verifier: 'audit', reasoner: 'finalize' } as const;

export function draftOf(event: PhaseEvent): Draft {
  const { kind } = event;
  switch (kind) {
    case 'sight': {
      const { frame, windows, obstacle } = event.sight;
      return { phase: 'perceive', kind, frames: [frame], input: { windows, obstacle } };
    }
    case 'consultation': {
      const { role, settings, inquiry, exchanges } = event.consultation;
      const replies = exchanges.map(({ reply }) => reply);
      const input: ConsultationInput = { role, settings, kind: inquiry.kind, asked: inquiry.asked, replies };
      const frames = inquiry.frame ? [inquiry.frame] : [];
      return { phase: PHASE_OF_ROLE[role], kind, frames, input, output: outputOf(event.consultation) };
    }
    case 'gate':
      return { phase: 'gate', kind, frames: [], input: event.petition, output: event.decision };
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
export function outputOf({ exchanges, outcome }: Consultation): unknown {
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
