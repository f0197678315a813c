import type { Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import type { View } from '../../reader/reader.ts';
import type { Demand } from '../proof/lasting.ts';
import type { StepRecord } from '../trace/record.ts';

/** What a check rests on, for as long as that is watched. */
export interface Evidence {
  step: StepRecord;
  text?: string;
  box?: Region;
  frame: Frame;
  turnedTrue: boolean;
  /** When its `hold` is over. 0 if there is nothing to wait for. */
  until: number;
  standsIn(frame: Frame): Promise<boolean>;
  /** The same for the screen as it is now, which also counts towards how long it has shown. */
  stillStands(frame: Frame): Promise<boolean>;
  /** Throws if it does not count. Otherwise it says whether it has stayed. */
  judge(now: View, demand: Demand): Promise<boolean>;
}

/** The `never` checks of a step, a test or a suite. */
export interface TextWatch {
  /** For how long after the other checks it goes on. */
  readonly forMs: number;
  begin(): void;
  scan(seen: View & { animations: Region[] }): Promise<void>;
  pause(): void;
}

/** What a step has left to be watched while later steps run. */
export interface Deferred {
  /** Before a step that sends input, or with none, when no step may follow until it is over. It throws if it has failed. */
  before(step?: string): Promise<void>;
  /** The test has failed. */
  abandon(): void;
}
