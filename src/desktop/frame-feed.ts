import { overlaps, sameSize, type Region, type Size } from '../core/geometry.ts';
import { blankFrame, cloneFrame, paste, type Frame } from '../image/frame.ts';
import { regionOf, type Patch } from './framebuffer.ts';

/** A state of the screen that has since been replaced. */
export interface PastFrame {
  frame: Frame;
  time: number;
  shownMs: number;
}

interface Update {
  time: number;
  patches: Patch[];
  size: Size;
}

const SHORTEST_SHOWING_MS = 60; // Anything shown for less is a step of a repaint.
const SAMPLE_EVERY_MS = 120; // A fade or an animation is still sampled this often.
const MAX_BYTES = 96 * 2 ** 20; // A dozen full frames at 1080p. Older ones are dropped.

/** Keeps what the screen showed while the reader or a model was busy. It stores patches, so a toast costs only its own pixels. */
export class FrameFeed {
  private readonly updates: Update[] = [];
  private bytes = 0;

  constructor(
    private base: Frame,
    private readonly unsubscribe: () => void,
  ) {}

  add(update: Update): void {
    this.updates.push(update);
    this.bytes += bytesOf([update]);
    if (this.bytes <= MAX_BYTES) return;
    const oldest = this.updates.splice(0, Math.ceil(this.updates.length / 4));
    this.base = applied(this.base, oldest);
    this.bytes -= bytesOf(oldest);
  }

  /** The states that were still showing after `time`, oldest first. The present one is left to the screen, which knows if it is fresh. */
  *since(time: number): Generator<PastFrame> {
    const updates = [...this.updates];
    let frame = this.base;
    let done = 0;
    for (let index = 0; index + 1 < updates.length; index++) {
      const update = updates[index]!;
      const shownMs = updates[index + 1]!.time - update.time;
      if (
        update.time + shownMs <= time ||
        (shownMs < SHORTEST_SHOWING_MS && update.time - updates[done]!.time < SAMPLE_EVERY_MS)
      )
        continue;
      frame = applied(frame, updates.slice(done, (done = index + 1)));
      yield { frame, time: update.time, shownMs };
    }
  }

  hasChangedIn(region: Region): boolean {
    return this.updates.some(({ patches }) => patches.some((patch) => overlaps(regionOf(patch), region)));
  }

  close(): void {
    this.unsubscribe();
    this.updates.length = 0;
  }
}

function applied(base: Frame, updates: Update[]): Frame {
  let frame = cloneFrame(base);
  for (const { patches, size } of updates) {
    if (!sameSize(size, frame)) frame = blankFrame(size);
    for (const { image, at } of patches) paste(frame, image, at);
  }
  return frame;
}

function bytesOf(updates: Update[]): number {
  return updates.flatMap(({ patches }) => patches).reduce((sum, { image }) => sum + image.data.length, 0);
}
