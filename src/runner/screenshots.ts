import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { asDeskhandError, type DeskhandError } from '../core/errors.ts';
import { type Services } from '../engine/context.ts';
import type { Screenshot } from '../engine/trace/record.ts';
import type { Frame } from '../image/frame.ts';
import { encodePng, encodePreview } from '../image/image-file.ts';
import { frameKey } from '../image/tiles.ts';

const MAX_WAITING_FRAMES = 3; // Each takes megabytes until it is stored.

/** Writes the frames of one attempt beside the results, off the main thread and with their secrets blacked out. */
export class ScreenshotWriter {
  private readonly pictures = new WeakMap<Frame, Screenshot>();
  private readonly waiting = new Set<Promise<void>>();
  private taken = 0;
  private failure: DeskhandError | undefined;

  constructor(
    private readonly out: string,
    /** What each file's path under `out` begins with. */
    private readonly prefix: string,
    private readonly services: Pick<Services, 'redactor' | 'cache'>,
  ) {}

  take(frame: Frame): Screenshot {
    const picture = this.pictures.get(frame) ?? this.add(frame, 'webp');
    this.pictures.set(frame, picture);
    return picture;
  }

  /** With every pixel as it was, for a picture that is to be compared with another. */
  takeInFull(frame: Frame): Screenshot {
    return this.add(frame, 'png');
  }

  async ready(): Promise<void> {
    while (this.waiting.size > MAX_WAITING_FRAMES) await Promise.race(this.waiting);
  }

  /** Returns what to warn of. A picture that is missing changes no verdict. */
  async close(): Promise<string[]> {
    await Promise.all(this.waiting);
    return this.failure ? [`A picture for the report could not be stored: ${this.failure.message}`] : [];
  }

  private add(frame: Frame, format: 'webp' | 'png'): Screenshot {
    const picture = { file: `${this.prefix}${++this.taken}.${format}`, width: frame.width, height: frame.height };
    const storing: Promise<void> = this.store(frame, join(this.out, picture.file), format)
      .catch((error: unknown) => void (this.failure ??= asDeskhandError(error, join(this.out, picture.file))))
      .finally(() => this.waiting.delete(storing));
    this.waiting.add(storing);
    return picture;
  }

  private async store(frame: Frame, path: string, format: 'webp' | 'png'): Promise<void> {
    const shown = await this.services.redactor.redact(frame);
    const image = await (format === 'png'
      ? encodePng(shown)
      : this.services.cache.remember(`preview ${frameKey(shown)}`, () => encodePreview(shown)));
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, image);
  }
}
