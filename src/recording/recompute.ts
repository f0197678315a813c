import { ignoring } from '../core/errors.ts';
import { startOf } from '../core/files.ts';
import type { Region } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import { Secrets } from '../core/secrets.ts';
import { checkerFor } from '../engine/checks/table.ts';
import { decisionOn, type GateRequest } from '../engine/gate/gate.ts';
import { statusOf, type Ending } from '../engine/proof/status.ts';
import type { Frame } from '../image/frame.ts';
import type { Check } from '../language/checks.ts';
import type { ModelQuery } from '../models/conversation.ts';
import { Model } from '../models/model.ts';
import { nextMoves, pointAt } from '../models/navigator.ts';
import { chooseDescription, summarise } from '../models/reasoner.ts';
import type { Chat } from '../models/servers/chat.ts';
import { judge, readValues, type Question } from '../models/verifier.ts';
import type { Reader } from '../reader/reader.ts';
import { changesBetween } from '../scene/changes/effect.ts';
import { outputOf, type ConversationInput } from './entries.ts';
import type { Entry } from './format.ts';

/** Decides an entry again with today's code, from what was recorded. It touches no desktop and no model. */
export async function recompute(
  { kind, input }: Entry,
  frames: Frame[],
  reader: Reader,
  progress: Progress,
): Promise<unknown> {
  const frame = frames[0]!;
  switch (kind) {
    case 'consultation':
      return askAgain(input as ConversationInput, frame, progress);
    case 'gate':
      return decisionOn(input as GateRequest);
    case 'effect':
      return { changed: changesBetween(frame, frames[1]!, (input as { animations: Region[] }).animations).length > 0 };
    case 'check': {
      const { check, bounds } = input as CheckInput;
      return { holds: await checkerFor(check).recompute!({ frame, bounds, reader, progress }, check) };
    }
    case 'ending':
      return { status: statusOf(input as Ending) };
    default:
      return undefined;
  }
}

export interface CheckInput {
  check: Check;
  bounds: Region;
}

async function askAgain(
  { role, settings, replies, kind, asked }: ConversationInput,
  frame: Frame,
  progress: Progress,
): Promise<unknown> {
  const unread = [...replies];
  const chat: Chat = () =>
    Promise.resolve(unread.shift() ?? { text: '', flaw: 'the recording holds no further reply' });
  const config = { ...settings, url: new URL('recording:'), position: startOf('.'), mayBeRemote: false };
  const model = new Model(role, config, new Secrets([], {}), undefined, chat);
  let output: unknown;
  model.observer = { beforeCall: () => undefined, ended: (conversation) => (output = outputOf(conversation)) };
  await ASK[kind](model, asked as never, frame, progress).catch(ignoring('MODEL_REPLY_UNUSABLE'));
  return output;
}

const ASK: Record<
  ModelQuery['kind'],
  (model: Model, asked: never, frame: Frame, progress: Progress) => Promise<unknown>
> = {
  navigate: nextMoves,
  point: pointAt,
  judge: (model, asked: Question, frame, progress) => judge(model, { ...asked, frame }, progress),
  extract: readValues,
  choose: chooseDescription,
  summarise: (model, asked, _frame, progress) => summarise(model, asked, progress),
};
