import { clock } from './clock.ts';
import { DeskhandError, type ErrorCode } from './errors.ts';

/** The error for work that runs out of time. */
export type Expiry = [code: ErrorCode, message: string];

/** Carries one piece of work's deadline and abort signal to everything that waits on its behalf. */
export class Progress {
  constructor(
    readonly signal: AbortSignal = new AbortController().signal,
    private readonly deadline = Infinity,
  ) {}

  get remainingMs(): number {
    return Math.max(0, this.deadline - clock.now());
  }

  /** Runs `work` under a tighter deadline. When it passes, every wait inside rejects with `expiry`. */
  async within<T>(ms: number, expiry: Expiry | (() => Error), work: (progress: Progress) => Promise<T>): Promise<T> {
    this.signal.throwIfAborted();
    const controller = new AbortController();
    const relay = (): void => controller.abort(this.signal.reason);
    this.signal.addEventListener('abort', relay);
    const cancel = clock.after(ms, () =>
      controller.abort(Array.isArray(expiry) ? new DeskhandError(...expiry) : expiry()),
    );
    try {
      return await work(new Progress(controller.signal, Math.min(this.deadline, clock.now() + ms)));
    } catch (error) {
      // Libraries wrap an abort in errors of their own.
      throw controller.signal.aborted && !(error instanceof DeskhandError) ? controller.signal.reason : error;
    } finally {
      cancel();
      this.signal.removeEventListener('abort', relay);
    }
  }

  race<T>(promise: Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const abort = (): void => reject(this.signal.reason as Error);
      if (this.signal.aborted) abort();
      this.signal.addEventListener('abort', abort);
      void promise.then(resolve, reject).finally(() => this.signal.removeEventListener('abort', abort));
    });
  }

  /** Waits for `ms`, or until `early` resolves. */
  async pause(ms: number, early = new Promise<void>(() => undefined)): Promise<void> {
    let end = (): void => undefined;
    const ended = new Promise<void>((resolve) => (end = resolve));
    await clock.sleep(ms, this.race(Promise.race([early, ended]))).finally(end);
  }
}

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(1))} s`;
}
