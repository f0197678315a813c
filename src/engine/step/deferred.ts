import { clock } from '../../core/clock.ts';
import { DeskhandError } from '../../core/errors.ts';
import { overlaps, type Region } from '../../core/geometry.ts';
import type { Context } from '../context.ts';
import type { Observation } from '../screen/observation.ts';
import { perceive } from '../screen/perceive.ts';
import { withoutDismissing } from '../screen/wait.ts';
import type { Deferred } from '../screen/watched.ts';

const QUICKEST_STEP_MS = 60; // So many steps can fit into the time of a watch.
const MAX_STEPS = 40; // A watch of some seconds needs no more.

/** Something that must stay as it is for a while after its step. */
export interface Lasting {
  /** Tells it from the step's others. */
  name: string;
  from: number;
  forMs: number;
  /** The next step may end it early, as it may any check that has held. Otherwise that step waits. */
  mayBeCutShort?: true;
  /** Nothing outside these can end it. */
  regions?: readonly Region[];
  /** `spoilt` means that there is no telling which of the steps since then has ended it. */
  stands(view: Observation): boolean | 'spoilt' | Promise<boolean | 'spoilt'>;
  /** Waits for as long as it has to, and throws if it does not last. */
  confirm(): Promise<void>;
  close?(): void;
}

/** The steps that followed it in an earlier run, and how many of them left it standing. */
interface Sequel {
  steps: string[];
  outlasted: number;
}

/**
 * Confirms it now, unless an earlier run has shown that the next step leaves it standing. Then it is watched while that
 * runs. So its end can never be the doing of a later step.
 */
export async function keepWatching(context: Context, lasting: Lasting): Promise<void> {
  const { step, ahead, irreversible, origin } = context.scope;
  const watch = new DeferredWatch(context, lasting);
  const isFollowed =
    (ahead.hasAction || lasting.mayBeCutShort) && !irreversible && !step.soft && origin !== 'dismissal';
  if (isFollowed) context.attempt.deferred.add(watch);
  if (!lasting.mayBeCutShort && !(isFollowed && watch.known?.outlasted)) await watch.confirm();
  if (!isFollowed) watch.close();
}

export async function beforeStep({ attempt }: Pick<Context, 'attempt'>, step?: string): Promise<void> {
  for (const watch of attempt.deferred) await watch.before(step);
}

class DeferredWatch implements Deferred {
  readonly known: Sequel | undefined;
  private readonly key: string;
  private readonly until: number;
  private readonly steps: string[] = [];
  private readonly recoveries: number;
  private readonly stopWatching: () => void;
  private isDue = true;
  private hasChangedInTime: boolean;

  constructor(
    private readonly context: Context,
    private readonly lasting: Lasting,
  ) {
    const [{ attempt, scope, services }, { name, from, forMs, regions }] = [context, lasting];
    [this.key, this.until] = [attempt.memory.keyFor(`${name} of ${scope.key}`), from + forMs];
    [this.known, this.recoveries] = [attempt.memory.recall(this.key), attempt.trace.recoveries];
    this.hasChangedInTime = !regions;
    this.stopWatching = services.desktop.screen.watch((changes) => {
      if (clock.now() > this.until) this.stopWatching();
      else this.hasChangedInTime ||= changes.some((change) => regions!.some((region) => overlaps(region, change)));
    });
  }

  async before(next?: string): Promise<void> {
    const { context, lasting, known, steps } = this;
    // The navigator's input is no step, and may have done anything.
    if (context.attempt.trace.recoveries > this.recoveries) return this.close();
    const [isAsKnown, started] = [
      !!known && [...steps, next].every((step, at) => step === known.steps[at]),
      clock.now(),
    ];
    const goesOn = isAsKnown && steps.length < known!.outlasted;
    try {
      const mustWait = this.isDue && !goesOn && (next === undefined || !lasting.mayBeCutShort);
      if (mustWait && steps.length === 0 && !lasting.mayBeCutShort) await this.confirm();
      else if (mustWait) await context.scope.progress.pause(Math.max(0, this.until - started));
      const isOver = clock.now() >= this.until || !goesOn;
      const stands = (steps.length === 0 && !(mustWait && this.isDue)) || (await this.look(isAsKnown));
      this.isDue &&= !isOver;
      if (stands !== true) return this.end(stands === 'spoilt' ? 0 : Math.max(0, steps.length - 1));
      if (isAsKnown && !this.isDue) return this.close();
      if (next === undefined || steps.length >= Math.min(MAX_STEPS, lasting.forMs / QUICKEST_STEP_MS))
        return this.end(steps.length, next);
      steps.push(next);
    } finally {
      // Like the `hold` at a test's end, a last wait belongs to no step.
      if (next !== undefined) context.scope.record.durationMs += Math.round(clock.now() - started);
    }
  }

  async confirm(): Promise<void> {
    const { attempt, scope } = this.context;
    try {
      await this.lasting.confirm();
      this.isDue = false;
    } catch (error) {
      this.abandon();
      if (attempt.trace.isRunning(scope.record)) throw error;
      attempt.apply({ kind: 'refuted' });
      scope.record.status = 'failed';
      throw error instanceof DeskhandError
        ? attempt.trace.attribute(error, { step: scope.record, frame: attempt.frames.last })
        : error;
    }
  }

  /** The app may have changed, so that a later step now ends it rightly. From the next run on, that step waits. */
  abandon(): void {
    if (this.isDue && this.steps.length > 0)
      this.context.attempt.memory.correct(this.key, { steps: this.steps, outlasted: 0 });
    this.close();
  }

  close(): void {
    this.stopWatching();
    this.lasting.close?.();
    this.context.attempt.deferred.delete(this);
  }

  private async look(isAsKnown: boolean): Promise<boolean | 'spoilt'> {
    const view = await perceive(withoutDismissing(this.context));
    const stands = (isAsKnown && !this.hasChangedInTime) || (await this.lasting.stands(view));
    if (stands !== true && this.isDue && this.hasChangedInTime) await this.confirm();
    return stands;
  }

  private end(outlasted: number, next?: string): void {
    const steps = next === undefined ? this.steps : [...this.steps, next];
    this.context.attempt.memory.learn(this.key, { steps, outlasted } satisfies Sequel);
    this.close();
  }
}
