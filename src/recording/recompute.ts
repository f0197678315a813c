import { pixelsNear } from '../agent/checks/pixels.ts';
import { conclude, type Ending } from '../agent/ending.ts';
import { decisionOn } from '../agent/gate/admit.ts';
import type { Petition } from '../agent/gate/gate.ts';
import { hasCode } from '../core/errors.ts';
import type { Region } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import { Secrets } from '../core/secrets.ts';
import type { Check } from '../language/step.ts';
import type { Inquiry } from '../models/consultation.ts';
import { Model } from '../models/model.ts';
import { nextMoves, pointAt } from '../models/navigator.ts';
import { summarise } from '../models/reasoner.ts';
import type { Chat } from '../models/servers/chat.ts';
import { judge, readValues } from '../models/verifier.ts';
import { changesBetween } from '../verify/effect.ts';
import { doubtOfAbsence, sightingsOf } from '../verify/text-checks.ts';
import type { Frame } from '../vision/frame.ts';
import type { View } from '../vision/targets/narrow.ts';
import type { Reader } from '../vision/text/reader.ts';
import { outputOf, type ConsultationInput } from './entries.ts';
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
      return consultAgain(input as ConsultationInput, frame, progress);
    case 'gate':
      return decisionOn(input as Petition);
    case 'effect':
      return { changed: changesBetween(frame, frames[1]!, (input as { animations: Region[] }).animations).length > 0 };
    case 'check': {
      const { check, bounds } = input as CheckInput;
      return { holds: await holdsOn({ frame, bounds, reader, progress }, check) };
    }
    case 'ending':
      return { status: conclude(input as Ending) };
    default:
      return undefined;
  }
}

export interface CheckInput {
  check: Exclude<Check, { kind: 'expect' | 'file' }>;
  bounds: Region;
}

async function holdsOn(view: View, check: CheckInput['check']): Promise<boolean> {
  if (check.kind === 'pixels') return pixelsNear(view, check) >= check.atLeast;
  if (check.kind === 'notSee') return !(await doubtOfAbsence(view, check.query));
  return (await sightingsOf(view, check.query, {})).length > 0;
}

async function consultAgain(
  { role, settings, replies, ...rest }: ConsultationInput,
  frame: Frame,
  progress: Progress,
): Promise<unknown> {
  const unread = [...replies];
  const chat: Chat = () =>
    Promise.resolve(unread.shift() ?? { text: '', flaw: 'the recording holds no further reply' });
  const config = {
    ...settings,
    url: new URL('recording:'),
    position: { file: '', line: 1, column: 1 },
    mayBeRemote: false,
  };
  const model = new Model(role, config, new Secrets([], {}), undefined, chat);
  let output: unknown;
  model.overseer = { admit: () => undefined, witness: (consultation) => (output = outputOf(consultation)) };
  await ask(model, { ...rest, frame } as Inquiry, progress).catch((error: unknown) => {
    if (!hasCode(error, 'MODEL_REPLY_UNUSABLE')) throw error;
  });
  return output;
}

function ask(model: Model, { kind, asked, frame }: Inquiry, progress: Progress): Promise<unknown> {
  switch (kind) {
    case 'navigate':
      return nextMoves(model, asked, frame, progress);
    case 'point':
      return pointAt(model, asked, frame, progress);
    case 'judge':
      return judge(model, { ...asked, frame }, progress);
    case 'extract':
      return readValues(model, asked, frame, progress);
    case 'summarise':
      return summarise(model, asked, progress);
  }
}
