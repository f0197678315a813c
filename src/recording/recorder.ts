import type { Secrets } from '../core/secrets.ts';
import type { Ending } from '../engine/proof/status.ts';
import type { Redactor } from '../engine/screen/redactor.ts';
import type { PhaseEvent } from '../engine/trace/events.ts';
import type { Frame } from '../image/frame.ts';
import { draftOf, type PendingEntry } from './entries.ts';
import type { Entry, Recording, Trial } from './format.ts';

/** Writes one part of a recording. Frames are written as they come, so that they need not be held. */
export class RunRecorder {
  private readonly entries: Entry[] = [];
  private readonly stored = new WeakMap<Frame, { name: string; wasCovered: boolean }>();
  private written: Promise<void> = Promise.resolve();

  constructor(
    private readonly recording: Recording,
    /** The secrets, and the variables under "redact". */
    private readonly hidden: Secrets,
    private readonly redactor?: Redactor,
  ) {}

  readonly record = (event: PhaseEvent, step?: string): void => this.add(draftOf(event), step);

  async finish(file: string, end?: { trial: Trial; ending: Ending }): Promise<void> {
    const output = { status: end?.trial.status };
    if (end) this.add({ phase: 'finalize', kind: 'ending', frames: [], input: end.ending, output });
    await this.written;
    if (this.entries.length > 0)
      await this.recording.save(file, end && { ...end.trial, name: this.hidden.scrub(end.trial.name) }, this.entries);
  }

  private add({ frames, phase, kind, ...told }: PendingEntry, step?: string): void {
    const clean = this.hidden.scrubData({ ...told, step });
    const wasScrubbed = JSON.stringify(clean.input) !== JSON.stringify(told.input);
    this.written = this.written.then(async () => {
      const images = [];
      for (const frame of frames) images.push(await this.store(frame));
      // What was decided from pixels or words that are now hidden cannot be decided again.
      const isHidden = wasScrubbed || images.some((image) => image.wasCovered);
      const output = isHidden && (kind === 'check' || kind === 'effect') ? undefined : clean.output;
      this.entries.push({ phase, kind, ...clean, images: images.map(({ name }) => name), output });
    });
    // `finish` reports it.
    this.written.catch(() => undefined);
  }

  private async store(frame: Frame): Promise<{ name: string; wasCovered: boolean }> {
    if (!this.stored.has(frame)) {
      const covered = (await this.redactor?.redact(frame, this.hidden)) ?? frame;
      this.stored.set(frame, { name: await this.recording.saveImage(covered), wasCovered: covered !== frame });
    }
    return this.stored.get(frame)!;
  }
}
