import { sameSize, type Size } from '../core/geometry.ts';
import { blankFrame, cloneFrame, paste, type Frame } from '../vision/frame.ts';
import type { Patch } from './framebuffer.ts';

/** A state of the screen that has since been replaced. */
export interface PastFrame {
  frame: Frame;
  shownMs: number;
}

/** Anything shown for less than this is a step of a repaint. A long animation is still sampled. */
const SHORTEST_SHOWING_MS = 60;
const SAMPLE_EVERY_MS = 150;
const MAX_BYTES = 96 * 2 ** 20;

/** Keeps what the screen showed while its reader was busy. It stores patches, so a toast costs only its own pixels. */
export class FrameFeed {
  private readonly updates: { time: number; patches: Patch[]; size: Size }[] = [];
  private bytes = 0;

  constructor(
    private base: Frame,
    private readonly unsubscribe: () => void,
  ) {}

  add(patches: Patch[], size: Size, time: number): void {
    this.updates.push({ time, patches, size });
    this.bytes += bytesOf(patches);
    if (this.bytes > MAX_BYTES) this.advance(Math.ceil(this.updates.length / 4));
  }

  /** The oldest state not yet handed out. The present one is left to the screen, which knows whether it is fresh. */
  next(): PastFrame | undefined {
    for (let index = 0; index + 1 < this.updates.length; index++) {
      const { time } = this.updates[index]!;
      const shownMs = this.updates[index + 1]!.time - time;
      if (shownMs >= SHORTEST_SHOWING_MS || time - this.updates[0]!.time >= SAMPLE_EVERY_MS)
        return { frame: this.advance(index + 1), shownMs };
    }
    return undefined;
  }

  close(): void {
    this.unsubscribe();
    this.updates.length = 0;
  }

  private advance(count: number): Frame {
    let frame = cloneFrame(this.base);
    for (const { patches, size } of this.updates.splice(0, count)) {
      if (!sameSize(size, frame)) frame = blankFrame(size);
      for (const { image, at } of patches) paste(frame, image, at);
      this.bytes -= bytesOf(patches);
    }
    return (this.base = frame);
  }
}

const bytesOf = (patches: Patch[]): number => patches.reduce((sum, { image }) => sum + image.data.length, 0);
