import { DeskhandError, hasCode, messageOf } from '../core/errors.ts';
import type { Gesture } from '../desktop/gestures.ts';
import type { Receipt } from '../desktop/input.ts';
import type { Frame } from '../vision/frame.ts';
import type { StepContext } from './context.ts';
import { pointsOf, requireInside, type Batch, type Intent, type Permit } from './gate/gate.ts';
import { oneTimeCode } from './one-time-code.ts';
import { placeNow } from './perceive.ts';
import { reconnected } from './reconnect.ts';

/** Sends what the gate permitted. `before` is the frame that the input was decided on. */
export async function execute(context: StepContext, { intent, batches }: Permit, before: Frame): Promise<void> {
  const { attempt, record } = context;
  if (!context.aside) attempt.turnPage('next action');
  attempt.trace.film.acting(before);
  if (intent.kind === 'type')
    attempt.typed.push(intent.pieces.map((piece) => (piece.kind === 'secret' ? '' : piece.text)).join(''));
  for (const point of pointsOf(intent)) attempt.touch(point);
  const receipts: Receipt['status'][] = [];
  try {
    for (let index = 0; index < batches.length;) {
      const receipt = await send(context, intent, batches[index]!, before, index === 0);
      receipts.push(receipt.status);
      if (receipt.status !== 'not_executed' && !context.aside) attempt.actions++;
      if (context.irreversible && receipt.status !== 'not_executed') attempt.sentIrreversible = true;
      if (receipt.status === 'executed') index++;
      else await sendAgainOrThrow(context, receipt, index > 0);
    }
  } finally {
    record.receipts.push(...receipts);
    attempt.receipts.push(...receipts);
    attempt.witness({ kind: 'receipts', batches: batches.length, receipts });
  }
}

async function send(
  context: StepContext,
  intent: Intent,
  batch: Batch,
  before: Frame,
  isFirst: boolean,
): Promise<Receipt> {
  const { desktop, attempt, secrets, pins, curtain, progress } = context;
  let justBefore: Frame, gestures: Gesture[];
  try {
    if (Array.isArray(batch)) gestures = batch;
    else {
      const text = batch.totp ? await oneTimeCode(context, batch.secret) : secrets.reveal(batch.secret);
      gestures = [{ kind: 'type', text, secret: true }];
    }
    justBefore = isFirst && Array.isArray(batch) ? before : (await desktop.screen.settle(progress)).frame;
    // Another app may have come to the front since the gate looked.
    requireInside(intent, await placeNow(context));
  } catch (cause) {
    return { status: 'not_executed', cause };
  }
  pins.close();
  if (!context.aside) attempt.beginMoment(intent.kind, before, isFirst ? before : justBefore);
  const receipt = await desktop.input.perform(gestures, progress);
  if (Array.isArray(batch) || receipt.status === 'not_executed') return receipt;
  const { frame, animations } = await desktop.screen
    .settle(progress)
    .catch(() => ({ frame: desktop.screen.last, animations: [] }));
  curtain.noteTyping(justBefore, frame, animations, attempt.touched.at(-1));
  return receipt;
}

/** Returns only for a batch that certainly was not sent, when there is a new connection to send it on. */
async function sendAgainOrThrow(
  context: StepContext,
  { status, cause }: Exclude<Receipt, { status: 'executed' }>,
  followsOthers: boolean,
): Promise<void> {
  // After input in doubt, a new connection serves only to let go of keys, and for the clean-up.
  if ((await reconnected(context, cause)) && status === 'not_executed') return;
  if ((status === 'not_executed' && !followsOthers) || hasCode(cause, 'INTERRUPTED', 'REFUSED')) throw cause;
  const extent =
    status === 'outcome_uncertain' ? 'The input was sent, and may have landed' : 'Part of the input was sent';
  throw new DeskhandError(
    'INPUT_UNCERTAIN',
    `${extent}, so it is not sent again. Look at the app's state. ${messageOf(cause)}`,
  );
}
