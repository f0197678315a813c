import type { Progress } from '../../core/progress.ts';

/** A way to run a script in the guest. */
export interface Transport {
  /** How much one call can carry, each way. */
  readonly maxBytes: number;
  /** Runs it with /bin/sh in the guest's home folder. Rejects with CONNECTION_DROPPED if it may have begun. */
  send(script: string, progress: Progress): Promise<string>;
  /** Passes connections to a port of the guest's loopback on to one of the host's, until it is cancelled or closed. */
  forward(guestPort: number, hostPort: number, progress: Progress): Promise<void>;
  cancelForward(guestPort: number): Promise<void>;
  close(): Promise<void>;
}
