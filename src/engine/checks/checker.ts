import type { Frame } from '../../image/frame.ts';
import type { View } from '../../reader/reader.ts';
import type { Context } from '../context.ts';
import type { Observation } from '../screen/observation.ts';

import type { Finding, Holds, Poll } from '../screen/wait.ts';
import type { FailureDetail, StepRecord } from '../trace/record.ts';

/** A check that holds, with its evidence. */
export interface Pass extends Holds, Pick<StepRecord['checks'][number], 'by' | 'on' | 'box'> {
  /** The frame that passed, if it is not the present one. With `shownAt`, it has gone since that time. */
  frame?: Frame;
  shownAt?: number;
  /** Whether the check held in an earlier frame too. */
  heldIn(earlier: Frame): boolean | Promise<boolean>;
  /** After `heldIn`: why it counts as having held, if that could not be seen. */
  doubtOfChange?(): string | undefined;
  /** Whether it holds in a later frame too. Only about the `present` one may a model be asked. */
  standsIn?(view: View, age: 'present' | 'past'): boolean | Promise<boolean>;
  /** It says nothing of the last action, and need not. */
  isMoot?: boolean;
  /** Why it proves nothing, although it may not have held before. */
  warning?: string;
  /** Stores what passing has taught. It is not called for a check that proves nothing. */
  keep?: () => void | Promise<void>;
}

/** One check, for as long as its step waits for it. */
export interface Checker {
  judge(poll: Poll): Finding<Pass> | Promise<Finding<Pass>>;
  /** Waiting cannot change its answer. */
  isFinal?: true;
  /** Says more about a failure, which may take more reading than is worth doing on each frame. */
  explain?(seen: Observation): Promise<Partial<FailureDetail> & { advice?: string }>;
}

export interface CheckSetting {
  /** Only `proof` is about an action. For a `requirement`, frames that came and went do not count. */
  purpose: 'proof' | 'condition' | 'requirement';
  /** Another check of the step finds something on screen, so a page that looks empty is the right one. */
  hasContent: boolean;
  /** The texts that the step's other checks look for. */
  sought: string[];
}

export interface CheckType<C> {
  create(context: Context, check: C, setting: CheckSetting): Checker;
  /** Decides it from one frame of a recording. Without this, it is not recorded. */
  recompute?: (view: View, check: C) => boolean | Promise<boolean>;
  /** It can fail because of earlier frames, or for lack of stillness, so only its passes are recorded. */
  failsByHistory?: true;
}
