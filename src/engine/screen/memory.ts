import type { Cache } from '../../core/cache.ts';
import { clock } from '../../core/clock.ts';
import { whole } from '../../core/geometry.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import type { Frame } from '../../image/frame.ts';
import { tilesOf, type Tiles } from '../../image/tiles.ts';
import { isKnownScreen, knownScreenOf, type KnownScreen } from '../../scene/changes/known-screen.ts';
import type { Proof } from '../proof/reducer.ts';
import type { Redactor } from './redactor.ts';

const SCREENS_PER_INPUT = 3; // An app may have several, as after a first and a later sign-in.
const SUSPECT_INPUTS = 3; // Before a failure. Haste in one of them may have caused it.

/** `stillMs` is how long it was seen to stay. */
type Rest = KnownScreen & { stillMs: number };

/** From one input to the next. */
interface Phase {
  key: string;
  before: Tiles;
  isExact: boolean;
  known: Rest[] | 'wait';

  /** The first frame of the latest stillness. */
  rest?: { frame: Frame; since: number };
}

/**
 * What the last green run of a test has left for this one, in the cache. It says when waiting can end, and never
 * whether a check holds.
 */
export class TestMemory {
  private readonly counts = new Map<string, number>();
  private readonly learnt = new Map<string, unknown>();
  private phase: Phase | undefined;
  private hurried: string[] = [];

  constructor(
    private readonly services: { cache: Cache; desktop: Desktop; redactor: Redactor },
    private readonly test: unknown,
  ) {}

  /** Tells this use of a name from the earlier ones. */
  keyFor(name: string): string {
    this.counts.set(name, (this.counts.get(name) ?? 0) + 1);
    return `${name} ${this.counts.get(name)}`;
  }

  recall<T>(key: string): T | undefined {
    return this.services.cache.get<T>(JSON.stringify([this.test, key]))?.value;
  }

  /** It is kept if the test ends green. */
  learn(key: string, value: unknown): void {
    this.learnt.set(key, value);
  }

  /** It is kept in any case. */
  correct(key: string, value: unknown): void {
    this.services.cache.set(JSON.stringify([this.test, key]), value);
  }

  /** Input is about to go out. With `isExact`, no letter of its effect may differ from the last time. */
  noteInput(step: string, before: Frame, isExact: boolean): void {
    this.endPhase();
    const key = this.keyFor(`input of ${step}`);
    this.phase = { key, before: tilesOf(before), isExact, known: this.recall(key) ?? [] };
  }

  get hasScreens(): boolean {
    return !!this.phase && this.phase.known !== 'wait' && this.phase.known.length > 0;
  }

  /** The last input has not led to another screen in every run. */
  get isSteady(): boolean {
    return this.hasScreens && this.phase!.known.length < SCREENS_PER_INPUT;
  }

  /** For how long the screen was still when the last input led to this frame before. Undefined if it never has. */
  stillnessOf(now: Tiles): number | undefined {
    const { phase } = this;
    if (!phase || phase.known === 'wait') return undefined;
    const shown = phase.known.find((known) => isKnownScreen(known, phase.before, now, phase.isExact));
    if (shown && this.hurried.at(-1) !== phase.key) this.hurried = [...this.hurried, phase.key].slice(-SUSPECT_INPUTS);
    return shown?.stillMs;
  }

  readonly isKnown = (now: Tiles): boolean => this.stillnessOf(now) !== undefined;

  noteSettled(frame: Frame): void {
    const since = this.services.desktop.screen.quietSince;
    if (this.phase && this.phase.rest?.since !== since) this.phase.rest = { frame, since };
  }

  async save({ fault, missing, healed }: Proof): Promise<void> {
    this.endPhase();
    if (fault === 'failed') for (const key of this.hurried) this.correct(key, 'wait');
    for (const [key, learning] of fault || missing || healed ? [] : this.learnt) {
      const value = await learning;
      if (value) this.correct(key, value);
    }
    this.services.cache.save();
  }

  private endPhase(): void {
    const [{ phase }, { desktop, redactor }] = [this, this.services];
    this.phase = undefined;
    if (!phase?.rest || phase.known === 'wait' || phase.rest.since !== desktop.screen.quietSince) return;
    const [{ key, before, isExact }, known, { frame, since }] = [phase, phase.known, phase.rest];
    const [stillMs, same] = [
      clock.now() - since,
      known.find((each) => isKnownScreen(each, before, tilesOf(frame), isExact)),
    ];
    if (same && same.stillMs >= stillMs) return;
    const rests = redactor.regionsIn(frame, whole(frame)).then((secrets) => {
      const screen = knownScreenOf(before, tilesOf(frame), secrets);
      return screen && [{ ...screen, stillMs }, ...known.filter((each) => each !== same)].slice(0, SCREENS_PER_INPUT);
    });
    this.learn(
      key,
      rests.catch(() => undefined),
    );
  }
}
