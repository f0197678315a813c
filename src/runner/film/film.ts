import { join } from 'node:path';
import { clock } from '../../core/clock.ts';
import { saveFile } from '../../core/files.ts';
import { whole, type Point, type Region, type Size } from '../../core/geometry.ts';
import { formatChord } from '../../core/keys.ts';
import type { Secrets } from '../../core/secrets.ts';
import type { Gesture } from '../../desktop/gestures.ts';
import type { Services } from '../../engine/context.ts';
import type { Frame } from '../../image/frame.ts';
import { Camera, type Shot } from './camera.ts';
import { encodeFilm } from './encode.ts';

export interface FilmInput {
  timeMs: number;
  kind: Gesture['kind'];
  /** Where the pointer went. */
  at?: Point;
  /** The keys, or the text with its secrets taken out. */
  text?: string;
}

/** An attempt as it looked. Its times count from the attempt's start, as each step's `startMs` does. */
export interface Film extends Size {
  durationMs: number;
  /** Each is drawn over those before it. `file` is relative to results.json. */
  patches: { timeMs: number; region: Region; file: string }[];
  inputs: FilmInput[];
}

const HIDDEN_TEXT = '••••••';

/** Films one attempt in memory. Nothing is read, encoded or written unless the film is kept. */
export class FilmRecorder {
  private readonly camera: Camera;
  private readonly inputs: FilmInput[] = [];
  private stopped: { shots: Shot[]; durationMs: number } | undefined;

  /** `hidden` holds the secrets, and the variables that the suite keeps out of its results. */
  constructor(
    private readonly services: Pick<Services, 'desktop' | 'redactor' | 'secrets'>,
    private readonly hidden: () => Secrets,
  ) {
    this.camera = new Camera(services.desktop.screen);
  }

  get timeMs(): number {
    return Math.round(clock.now() - this.camera.startedAt);
  }

  noteInput(gestures: readonly Gesture[]): void {
    for (const gesture of gestures) this.inputs.push({ timeMs: this.timeMs, kind: gesture.kind, ...detailOf(gesture) });
  }

  stop(): void {
    this.stopped ??= { shots: this.camera.stop(), durationMs: this.timeMs };
  }

  /** Writes its pictures under `out`, each at a path that begins with `prefix`. */
  async keep(out: string, prefix: string): Promise<Film> {
    this.stop();
    const { shots, durationMs } = this.stopped!;
    const { redactor, secrets } = this.services;
    const secretsIn = (frame: Frame): Promise<Region[]> => redactor.regionsIn(frame, whole(frame));
    const { patches, ...size } = await encodeFilm(shots, durationMs, secrets.isEmpty ? undefined : secretsIn);
    const fileOf = (index: number): string => `${prefix}${index + 1}.webp`;
    for (const [index, { image }] of patches.entries()) await saveFile(join(out, fileOf(index)), image);
    return {
      ...size,
      durationMs,
      patches: patches.map(({ timeMs, region }, index) => ({ timeMs, region, file: fileOf(index) })),
      inputs: this.inputs.map((input) => ({ ...input, text: input.text && this.hidden().scrub(input.text) })),
    };
  }
}

function detailOf(gesture: Gesture): Pick<FilmInput, 'at' | 'text'> {
  if (gesture.kind === 'type') return { text: gesture.secret ? HIDDEN_TEXT : gesture.text };
  if (gesture.kind === 'press') return { text: formatChord(gesture.chord) };
  if (gesture.kind === 'scroll') return { at: gesture.at, text: gesture.direction };
  return { at: gesture.kind === 'drag' ? gesture.to : gesture.at };
}
