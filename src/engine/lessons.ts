import type { BaselineKey, NewSample } from '../baseline/store.ts';
import type { OpenChoices } from '../playbook/choose.ts';
import type { Outcome } from '../playbook/outcomes.ts';
import type { Proof } from './proof/reducer.ts';

export type Lesson = { outcome: Outcome; open?: OpenChoices } | { key: BaselineKey; sample: NewSample };

/** A flow that a failure counts against: while it runs, and then until a check has shown that it worked, or the next action. */
export interface Suspect {
  failure: Outcome;
  /** The proof's `actionNumber` when the flow ended. */
  endedAt?: number;
  /** The pending check that clears it. This is set once the checks of its own step have passed. */
  clearedBy?: number;
}

/** What an attempt would write to playbooks and baselines. */
export class Lessons {
  readonly suspects: Suspect[] = [];
  private readonly proposed: { lesson: Lesson; needs: number[] }[] = [];

  /** It is kept only if the test ends green, and each of the pending checks in `needs` has come. */
  propose(lesson: Lesson, ...needs: number[]): void {
    this.proposed.push({ lesson, needs });
  }

  provenBy({ proven }: Proof): Lesson[] {
    return this.proposed.filter(({ needs }) => needs.every((id) => proven.includes(id))).map(({ lesson }) => lesson);
  }

  /** The failures to record for an error now. No flow is blamed twice. */
  takeBlame({ actionNumber, proven }: Proof): Outcome[] {
    return this.suspects
      .splice(0)
      .filter(({ clearedBy }) => clearedBy === undefined || !proven.includes(clearedBy))
      .flatMap(({ failure, endedAt = actionNumber }) => (endedAt === actionNumber ? [failure] : []));
  }
}
