import { DeskhandError, hasCode, messageOf } from '../../core/errors.ts';
import type { Region } from '../../core/geometry.ts';
import type { Gesture } from '../../desktop/gestures.ts';
import type { Receipt } from '../../desktop/input.ts';
import type { Frame } from '../../image/frame.ts';
import type { ActionKind } from '../../language/actions.ts';
import { withoutSecrets } from '../../language/variables.ts';
import type { Context } from '../context.ts';
import { mayResend } from '../proof/status.ts';
import { hasMoved, TargetMoved } from '../screen/moved.ts';
import type { Observation } from '../screen/observation.ts';
import { allowedArea, reconnected, reconnecting } from '../screen/perceive.ts';
import { stopReadingAhead } from '../screen/read-ahead.ts';
import { inFront } from '../screen/wait.ts';
import { releaseResults, reviewWatches } from '../watch/review.ts';
import {
  decisionOn,
  gate,
  pointsOf,
  requireInside,
  type AllowedArea,
  type Approval,
  type Batch,
  type GateRequest,
  type Intent,
} from './gate.ts';
import { oneTimeCode } from './one-time-code.ts';

const ECHO_MS = 2000; // A busy app draws what was typed within this. A password prompt never does.

/** Puts an intent to the gate, under the suite's rules. */
export function approve(
  { services, scope, attempt }: Context,
  intent: Intent,
  seen: Observation,
  by: GateRequest['by'],
): Approval {
  const { limits, window } = scope.suite;
  const { windows, obstacle } = seen;
  const fence = window.apps ? 'apps' : window.region ? 'region' : 'none';
  const secretTyped = services.redactor.hasSeenSecret;
  const request: GateRequest = { intent, by, windows, obstacle, os: services.desktop.os, limits, fence, secretTyped };
  attempt.trace.record({ kind: 'sight', seen });
  attempt.trace.record({ kind: 'gate', request, decision: decisionOn(request) });
  return gate(request);
}

/**
 * For input that a person wrote. With no frame given, it waits for the app to be in front. If one of the `places` that
 * the aim rests on has changed by the last moment, it throws TargetMoved and sends nothing.
 */
export async function deliver(
  context: Context,
  intent: Intent,
  seen?: Observation,
  places: readonly Region[] = [],
): Promise<void> {
  seen ??= await inFront(context);
  await execute(context, approve(context, intent, seen, 'person'), seen, places);
}

/** Sends what the gate approved. `seen` is what the input was decided on. */
export async function execute(
  context: Context,
  { intent, batches }: Approval,
  seen: Observation,
  places: readonly Region[] = [],
): Promise<void> {
  const { attempt } = context;
  const { record, irreversible, origin } = context.scope;
  const dismissal = origin === 'dismissal';
  const before = seen.frame;
  await reviewWatches(context, seen);
  // Scrolling, or clearing a dialog, changes the screen in ways that say nothing against a result.
  if (dismissal && intent.kind !== 'hover') releaseResults(context);
  if (places.length > 0) await requireUnmoved(context, batches[0] as Gesture[], seen, places);
  if (!dismissal) attempt.apply({ kind: 'action' });
  attempt.trace.actingOn(before);
  attempt.frames.noteInput(pointsOf(intent), intent.kind === 'type' ? withoutSecrets(intent.pieces) : undefined);
  const receipts: Receipt['status'][] = [];
  try {
    for (let index = 0; index < batches.length;) {
      const receipt = await send(context, intent, batches[index]!, before, index === 0);
      receipts.push(receipt.status);
      attempt.apply({ kind: 'receipt', status: receipt.status, irreversible, dismissal });
      if (receipt.status === 'executed') index++;
      // After input in doubt, the new connection serves only to let go of keys, and for the clean-up.
      else if (!(await reconnected(context, receipt.cause)) || !mayResend(attempt.proof))
        throw errorFor(receipt, index > 0);
    }
  } finally {
    record.receipts.push(...receipts);
    attempt.trace.record({ kind: 'receipts', batches: batches.length, receipts });
  }
}

/** This is the last look before the input, so every wait that the input needs comes before it. */
async function requireUnmoved(
  context: Context,
  gestures: Gesture[],
  seen: Observation,
  places: readonly Region[],
): Promise<void> {
  const { input, screen } = context.services.desktop;
  const { progress } = context.scope;
  await input.readyFor(gestures, progress);
  await reconnecting(context, () => screen.confirmAlive(progress));
  if (hasMoved(seen, screen.last, ...places)) throw new TargetMoved();
}

async function send(context: Context, intent: Intent, batch: Batch, before: Frame, isFirst: boolean): Promise<Receipt> {
  const { desktop, secrets, processes, redactor } = context.services;
  const { progress, origin } = context.scope;
  const isSecret = !Array.isArray(batch);
  let latest: Frame, gestures: Gesture[], area: AllowedArea;
  try {
    const text = isSecret && (batch.totp ? await oneTimeCode(context, batch.secret) : secrets.reveal(batch.secret));
    gestures = text ? [{ kind: 'type', text, secret: true }] : (batch as Gesture[]);
    // What the letters draw must not pass for the effect of the Enter that follows them.
    if (!isFirst && intent.kind === 'type') await desktop.screen.changesFrom(before, ECHO_MS, progress);
    latest = isFirst && !isSecret ? before : (await desktop.screen.settle(progress)).frame;
    await desktop.input.readyFor(gestures, progress);
    // Another app may have come to the front since the gate looked.
    area = await allowedArea(context);
    requireInside(intent, area);
  } catch (cause) {
    return { status: 'not_executed', cause };
  }
  processes.acceptsNew = false;
  stopReadingAhead(desktop);
  if (origin !== 'dismissal') context.attempt.beginInput(intent.kind, before, isFirst ? before : latest);
  context.attempt.trace.sending(gestures);
  const receipt = await desktop.input.perform(gestures, progress, area.windows);
  if (!isSecret || receipt.status === 'not_executed') return receipt;
  const after = await desktop.screen.settle(progress).catch(() => ({ frame: desktop.screen.last, animations: [] }));
  redactor.noteTyping(latest, after.frame, after.animations, context.attempt.frames.points.at(-1));
  return receipt;
}

function errorFor({ status, cause }: Exclude<Receipt, { status: 'executed' }>, followsOthers: boolean): unknown {
  if ((status === 'not_executed' && !followsOthers) || hasCode(cause, 'INTERRUPTED', 'REFUSED')) return cause;
  const extent =
    status === 'outcome_uncertain' ? 'The input was sent, and may have landed' : 'Part of the input was sent';
  const problem = `${extent}, so it is not sent again. Look at the app's state. ${messageOf(cause)}`;
  return new DeskhandError('INPUT_UNCERTAIN', problem);
}

/** For an action that runs a command in place of sending input. */
export function beginCommand({ scope, attempt }: Context, kind: ActionKind, before: Frame): void {
  if (scope.origin !== 'dismissal') {
    attempt.apply({ kind: 'action' });
    attempt.beginInput(kind, before);
  }
  attempt.apply({ kind: 'command', irreversible: scope.irreversible });
}
