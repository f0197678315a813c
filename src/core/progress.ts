import { DeskhandError } from './errors.ts';

/** Carries one piece of work's deadline and abort signal to everything that waits on its behalf. */
export class Progress {
  constructor(
    readonly signal: AbortSignal = new AbortController().signal,
    private readonly deadline = Infinity,
  ) {}

  get remainingMs(): number {
    return Math.max(0, this.deadline - performance.now());
  }

  /** Runs `work` under a tighter deadline. When it passes, every wait inside rejects with `expired()`. */
  async within<T>(ms: number, expired: () => DeskhandError, work: (progress: Progress) => Promise<T>): Promise<T> {
    this.signal.throwIfAborted();
    const controller = new AbortController();
    const relay = (): void => controller.abort(this.signal.reason);
    this.signal.addEventListener('abort', relay);
    const timer = setTimeout(() => controller.abort(expired()), ms);
    try {
      return await work(new Progress(controller.signal, Math.min(this.deadline, performance.now() + ms)));
    } catch (error) {
      // Libraries wrap an abort in errors of their own.
      throw controller.signal.aborted && !(error instanceof DeskhandError) ? controller.signal.reason : error;
    } finally {
      clearTimeout(timer);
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

  /** For pacing input and polling processes. Waits on the screen use its updates instead. */
  async pause(ms: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await this.race(new Promise((resolve) => (timer = setTimeout(resolve, ms)))).finally(() => clearTimeout(timer));
  }
}

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(1))} s`;
}
