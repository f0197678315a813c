import type { Sample } from '../../agent/proposer/evidence.ts';
import { withScope } from '../../engine/context.ts';
import type { Observation } from '../../engine/screen/observation.ts';

import type { LiveDesktop } from '../../authoring/live.ts';
import { hasCode, messageOf } from '../../core/errors.ts';
import type { Point } from '../../core/geometry.ts';
import type { Gesture } from '../../desktop/gestures.ts';
import { targetsOf } from '../../language/actions.ts';
import { Variables } from '../../language/variables.ts';
import { isSamePage } from '../../scene/changes/appearance.ts';
import { signOfLoading } from '../../scene/page/loading.ts';
import type { DraftTest } from './draft.ts';
import type { Entry } from './entry.ts';
import { foldEntries, mayBeAbsorbed, RecordingDescriber } from './folding.ts';
import { hoverBefore } from './hover.ts';
import { RecordedChecks } from './step-checks.ts';
import { SecretFields } from './secret-fields.ts';

const PAUSE_MS = 350; // With no input and no change for this long, the steps are brought up to date.
const WATCH_MS = 15_000; // After the last input, for a slow page to come and a toast to go.
const LAST_LOOK_MS = { newPage: 2000, samePage: 6000 }; // After the last input, before a test is saved. A toast goes within the longer.
const TYPING_FRAMES = 2; // The last, and one more in case that is half drawn.
const MAX_SAMPLES = 12; // For one gesture. Each holds a frame.

/** Turns a person's gestures into the steps of a draft, as they come. */
export class GestureRecorder {
  /** Those whose steps may still change. */
  private open: Entry[] = [];
  private last: Entry | undefined;
  /** For a click, until it is known whether it took a hover. */
  private readonly previous = new WeakMap<Entry, Entry>();
  private readonly describer: RecordingDescriber;
  private readonly checks: RecordedChecks;
  private readonly secretFields: SecretFields;
  private pointer: Point | undefined;
  private lastInputAt = -Infinity;
  private timer: NodeJS.Timeout | undefined;
  private work = Promise.resolve();
  private isQueued = false;
  private digestedId = 0;
  private readonly stopWatching: () => void;
  /** The secrets that steps may name so far. */
  private readonly variables: Variables;

  constructor(
    private readonly live: LiveDesktop,
    private readonly draft: DraftTest,
    private readonly listener: { changed(): void; warn(text: string): void },
  ) {
    const context = live.context!;
    this.variables = Variables.of([]);
    this.secretFields = new SecretFields(draft);
    this.describer = new RecordingDescriber(withScope(context, { variables: this.variables }), '', `${Date.now()}`);
    this.checks = new RecordedChecks((text) => context.services.secrets.resemble(text));
    this.stopWatching = context.services.desktop.screen.watch(() => this.lookSoon());
  }

  get isBehind(): boolean {
    return !!this.last && this.last.id > this.digestedId;
  }

  began(gesture: Gesture, seen: Observation): void {
    const { last } = this;
    if (last) this.noteAfter(last, seen);
    this.last = { id: this.draft.newId(), gesture, seen, after: seen, samples: [] };
    this.open.push(this.last);
    if (last && gesture.kind === 'click') this.previous.set(this.last, last);
    this.continued(gesture);
    this.listener.changed();
  }

  continued(gesture: Gesture): void {
    if (!this.last) return;
    const { gesture: before, seen, during = [] } = this.last;
    const frame = this.live.desktop!.screen.last;
    // A field that sends or empties itself at the last key shows only now whether it is masked.
    if (before.kind === 'type' && frame !== seen.frame && frame !== during.at(-1)?.frame)
      this.last.during = [...during, { frame, text: before.text }].slice(-TYPING_FRAMES);
    Object.assign(this.last, { gesture, samples: [] });
    this.lastInputAt = performance.now();
    this.lookSoon(true);
  }

  moved(point: Point): void {
    this.pointer = point;
    this.lookSoon(true);
  }

  /** Makes every step so far final. With `waits`, the last one first gets time to show what stays. */
  async seal(waits = false): Promise<void> {
    const { last } = this;
    if (last && waits) await this.watchToTheEnd(last);
    clearTimeout(this.timer);
    this.timer = undefined;
    await this.look();
    this.last = undefined;
    await (this.work = this.work.then(() => this.digest(true)));
  }

  close(): void {
    clearTimeout(this.timer);
    this.stopWatching();
  }

  /** The time for a last look counts from when the app has stopped loading. */
  private async watchToTheEnd(last: Entry): Promise<void> {
    for (let since = this.lastInputAt; performance.now() - this.lastInputAt < WATCH_MS;) {
      await this.look();
      if (await signOfLoading(last.after, last.after.animations)) since = performance.now();
      const kind = isSamePage(last.seen.frame, last.after.frame) ? 'samePage' : 'newPage';
      if (performance.now() - since >= LAST_LOOK_MS[kind]) return;
      await this.live.idle.pause(PAUSE_MS);
    }
  }

  /** A screen that never rests must not put the look off for ever, so only input does that. */
  private lookSoon(isInput = false): void {
    if (!this.last || (!isInput && (this.timer ?? performance.now() - this.lastInputAt > WATCH_MS))) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      void this.look().then(() => this.digestSoon());
    }, PAUSE_MS);
  }

  private async look(): Promise<void> {
    const { last, live } = this;
    const gesture = this.last?.gesture;
    if (!last) return;
    // A desktop that has gone leaves the last look as it was.
    const seen = await live
      .desktop!.screen.settle(live.idle)
      .then((settled) => live.observe(settled))
      .catch(() => undefined);
    if (seen && last === this.last && last.gesture === gesture) this.noteAfter(last, seen);
  }

  private noteAfter(entry: Entry, seen: Observation): void {
    const sample: Sample = { frame: seen.frame, pointer: this.pointer };
    if (entry.samples.at(-1)?.frame !== seen.frame) entry.samples.push(sample);
    if (entry.samples.length > MAX_SAMPLES) entry.samples.splice(1, 1);
    entry.after = seen;
  }

  private digestSoon(): void {
    if (this.isQueued) return;
    this.isQueued = true;
    this.work = this.work.then(() => {
      this.isQueued = false;
      return this.digest(false);
    });
  }

  private async digest(isFinal: boolean): Promise<void> {
    // Input goes on while this works, so it takes a copy. Typing that has not been looked at may be a password.
    const isLookedAt = (entry: Entry): boolean => isFinal || entry.samples.length > 0;
    const entries = this.open.filter(isLookedAt).map((entry) => this.copyOf(entry));
    try {
      const withSecrets = await this.secretFields.fold(entries, isFinal);
      for (const { secret } of withSecrets) if (secret) this.variables.addSecret(secret);
      const folds = await foldEntries(this.describer, withSecrets);
      const lastFixed = folds.findLastIndex((fold) => !mayBeAbsorbed(fold));
      // A hover belongs with the click after it.
      const firstOpen = isFinal
        ? folds.length
        : folds.slice(0, Math.max(0, lastFixed)).findLastIndex(({ entries: own }) => own.length > 0) + 1;
      const steps = await this.checks.withChecks(folds, firstOpen);
      this.draft.update(
        steps,
        firstOpen,
        this.describer.imagesFor(folds.flatMap(({ step }) => targetsOf(step.action))),
      );
      this.forget(isFinal ? entries : folds.slice(0, firstOpen).flatMap((fold) => fold.entries));
    } catch (error) {
      if (!hasCode(error, 'INTERRUPTED'))
        this.listener.warn(`The last input could not be made into steps. ${messageOf(error)}`);
    }
    this.digestedId = entries.at(-1)?.id ?? this.digestedId;
    this.listener.changed();
  }

  private copyOf(entry: Entry): Entry {
    const previous = this.previous.get(entry);
    const { gesture } = entry;
    if (previous && gesture.kind === 'click') entry.hover = hoverBefore(entry, gesture.at, previous);
    this.previous.delete(entry);
    return { ...entry, samples: [...entry.samples] };
  }

  private forget(sealed: readonly Entry[]): void {
    const lastId = sealed.at(-1)?.lastId ?? sealed.at(-1)?.id ?? -1;
    this.open = this.open.filter(({ id }) => id > lastId);
  }
}
