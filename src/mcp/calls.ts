import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { CallToolResult, ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import { asDeskhandError, DeskhandError } from '../core/errors.ts';
import { Progress } from '../core/progress.ts';
import type { Secrets } from '../core/secrets.ts';
import { fromApp, resultOf, type Reply } from './reply.ts';

/** One call of a tool. */
export interface Call {
  progress: Progress;
  tell(text: string): void;
}

type Request = RequestHandlerExtra<ServerRequest, ServerNotification>;

const HEARTBEAT_MS = 2000; // Clients give up on a call that is silent for a minute.

/** Runs calls one at a time, since they share a desktop. Nothing leaves it unscrubbed. */
export class Calls {
  private turn: Promise<unknown> = Promise.resolve();
  private readonly stops = new Set<() => void>();

  constructor(private readonly secrets: Secrets) {}

  async answer(request: Request, work: (call: Call) => Promise<Reply>): Promise<CallToolResult> {
    const stopper = new AbortController();
    const progressToken = request._meta?.progressToken;
    const stop = (): void => stopper.abort(new DeskhandError('INTERRUPTED', 'The call was cancelled.'));
    this.stops.add(stop);
    request.signal.addEventListener('abort', stop);
    if (request.signal.aborted) stop();
    let told = 0;
    let message = 'Working';
    const tell = (text = message): void => {
      message = this.secrets.scrub(text);
      if (progressToken === undefined) return;
      const params = { progressToken, progress: ++told, message };
      // The client may have gone.
      request.sendNotification({ method: 'notifications/progress', params }).catch(() => undefined);
    };
    const heartbeat = setInterval(tell, HEARTBEAT_MS);
    const reply = this.turn
      .then(() => (stopper.signal.throwIfAborted(), work({ progress: new Progress(stopper.signal), tell })))
      .catch(replyToError);
    this.turn = reply;
    try {
      return await resultOf(await reply, (text) => this.secrets.scrub(text));
    } finally {
      clearInterval(heartbeat);
      this.stops.delete(stop);
      request.signal.removeEventListener('abort', stop);
    }
  }

  /** Cancels what is running or waiting, and resolves once that has ended. */
  async close(): Promise<void> {
    for (const stop of this.stops) stop();
    await this.turn;
  }
}

function replyToError(thrown: unknown): Reply {
  const error = asDeskhandError(thrown);
  // A step that comes as JSON has no line in a file.
  const text = error.position?.line === 1 ? error.message : error.describe();
  return { lines: [error.fault === 'failed' ? fromApp(text.split('\n')) : text], isError: true };
}
