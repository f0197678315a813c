import type { Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import type { EvidenceOutcome, Watch } from '../proof/watches.ts';
import type { Observation } from '../screen/observation.ts';
import type { StepRecord } from '../trace/record.ts';

/** The screen's side of a watch. It only looks, and the proof decides what that means. */
export interface WatchSubject {
  /** The step that fails with it. With none, that is the step that is running. */
  readonly step?: StepRecord;
  observe(now: Observation, watch: Watch): EvidenceOutcome | Promise<EvidenceOutcome>;
  /** Says what went wrong and what to write, for an outcome that does not count. */
  describe(outcome: EvidenceOutcome, watch: Watch): string;
  /** The result may not vanish even where `strict` is off. */
  readonly mustStay?: boolean;
}

/** Where a check has held. */
export interface HeldResult {
  /** The id of its watch. */
  id: number;
  step: StepRecord;
  text?: string;
  box?: Region;
  frame: Frame;
  time: number;
  standsIn(frame: Frame): Promise<boolean>;
}

/** Looks for the texts of `never` checks in every frame. */
export interface TextScanner {
  begin(): void;
  scan(seen: Observation): Promise<void>;
  pause(): void;
  /** Lets its `for` run from now. */
  startCountdown(): void;
}
