import type { Region } from '../../core/geometry.ts';
import type { Frame } from '../../vision/frame.ts';
import type { Sight } from '../perceive.ts';
import type { Scene, StepRecord } from '../trace.ts';
import type { Look, Miss, Unsettled } from '../wait.ts';

export interface Pass {
  kind: 'hit';
  by: StepRecord['checks'][number]['by'];
  on?: string;
  box?: Region;
  /** When the frame that passed was on screen, if it has gone since. */
  shownAt?: number;
  /** That frame. */
  frame?: Frame;
  /** Whether the check held in an earlier frame too. Unless `thorough`, it may go by pixels alone and miss that. */
  heldIn(earlier: Frame, thorough: boolean): Promise<boolean>;
  /** Stores what passing has taught. It is not called for a check that proves nothing. */
  keep?(): Promise<void>;
}

/** One check, for as long as its step waits for it. */
export interface Watcher {
  judge(look: Look): Promise<Pass | Miss | Unsettled>;
  /** A frame that may pass before the screen has settled. */
  glimpse?(): Promise<Sight | undefined>;
  /** Says more about a last miss, which may take more reading than is worth doing on each frame. */
  explain?(sight: Sight): Promise<Partial<Scene> & { advice?: string }>;
}
