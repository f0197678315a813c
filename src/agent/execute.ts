import { DeskhandError, hasCode, messageOf } from '../core/errors.ts';
import type { Receipt } from '../desktop/input.ts';
import type { Frame } from '../vision/frame.ts';
import type { Context } from './context.ts';
import { pointsOf, type Permit } from './gate.ts';

/** Sends what the gate permitted. `before` is the frame that the input was decided on. */
export async function execute(context: Context, { intent, batches }: Permit, before: Frame): Promise<void> {
  const { desktop, attempt, progress } = context;
  if (!context.aside) attempt.turnPage('next action');
  if (intent.kind === 'type')
    attempt.typed.push(intent.pieces.map((piece) => (piece.kind === 'secret' ? '' : piece.text)).join(''));
  for (const point of pointsOf(intent)) attempt.touch(point);
  for (const [index, batch] of batches.entries()) {
    const receipt = await (async (): Promise<Receipt> => {
      const justBefore = index === 0 ? before : (await desktop.screen.settle(progress)).frame;
      if (!context.aside) attempt.beginMoment(intent.kind, before, justBefore);
      return desktop.input.perform(batch, progress);
    })().catch((cause: unknown): Receipt => ({ status: 'not_executed', cause }));
    if (context.irreversible && receipt.status !== 'not_executed') attempt.sentIrreversible = true;
    if (receipt.status === 'executed') continue;
    if ((receipt.status === 'not_executed' && index === 0) || hasCode(receipt.cause, 'INTERRUPTED'))
      throw receipt.cause;
    const extent =
      receipt.status === 'outcome_uncertain' ? 'The input was sent, and may have landed' : 'Part of the input was sent';
    throw new DeskhandError(
      'INPUT_UNCERTAIN',
      `${extent}, so it is not sent again. Look at the app's state. ${messageOf(receipt.cause)}`,
    );
  }
}
