import type { Progress } from '../../core/progress.ts';

/** A way to run a script in the guest. */
export interface Transport {
  /** How much one call can carry, each way. */
  readonly maxBytes: number;
  /** Runs it with /bin/sh in the guest's home folder. Rejects with DESKTOP_UNAVAILABLE if the guest is out of reach. */
  send(script: string, progress: Progress): Promise<string>;
  close(): Promise<void>;
}
