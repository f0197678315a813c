import { isDeepStrictEqual } from 'node:util';
import { area, sameSize, union, whole, type Point, type Region, type Size } from '../core/geometry.ts';
import { blankFrame, cloneFrame, crop, paste, pixelsOf, type BrowserWindow, type Frame } from '../image/frame.ts';
import { measured, setTiles, tilesIn, type Tiles } from '../image/tiles.ts';
import type { Change } from './rfb/server-messages.ts';

/** The pixels that one update really changed. */
export interface Patch {
  at: Point;
  image: Frame;
}

export const regionOf = ({ at, image }: Patch): Region => ({ ...at, width: image.width, height: image.height });

/** Our copy of the remote screen. Updates apply whole, so a snapshot never shows half of one. */
export class Framebuffer {
  private canvas: Frame;
  /** The canvas has been handed out, so the next change is made to a copy. */
  private isLent = false;
  private pixelsOwed: number;
  /** The tiles as they were last measured, and those that have been drawn on since. */
  private since: { tiles: Tiles; drawn: Set<number> } | undefined;

  constructor(size: Size) {
    this.canvas = blankFrame(size);
    this.pixelsOwed = area(size);
  }

  /** False from a connect or a resize until the server has sent a screenful. */
  get complete(): boolean {
    return this.pixelsOwed <= 0;
  }

  /** What is here may be out of date, and all of it is owed again. */
  expire(size: Size): void {
    this.apply([{ kind: 'resize', size }]);
    this.pixelsOwed = area(size);
  }

  get size(): Size {
    return { width: this.canvas.width, height: this.canvas.height };
  }

  /** The same object for as long as nothing changes. */
  snapshot(): Frame {
    this.isLent = true;
    setTiles(this.canvas, this.tiles);
    return this.canvas;
  }

  /** Each frame from now on says where the browser is. */
  placeBrowser(browser: BrowserWindow | undefined): void {
    if (!isDeepStrictEqual(browser, this.canvas.browser)) this.canvas = { ...this.canvas, browser };
  }

  isStill(snapshot: Frame): boolean {
    return snapshot === this.canvas;
  }

  private get tiles(): Tiles {
    if (this.since?.drawn.size !== 0) this.since = { tiles: measured(this.canvas, this.since), drawn: new Set() };
    return this.since.tiles;
  }

  /** Servers resend pixels that did not change. Those yield no patch. */
  apply(changes: readonly Change[]): Patch[] {
    let patches: Patch[] = [];
    const wasComplete = this.complete;
    for (const change of changes) {
      if (change.kind === 'resize') {
        if (sameSize(change.size, this.canvas)) continue;
        this.canvas = blankFrame(change.size);
        this.pixelsOwed = area(change.size);
        this.isLent = false;
        patches = [];
        this.since = undefined;
        continue;
      }
      const { at, image } =
        change.kind === 'pixels'
          ? change
          : { at: change.to, image: crop(this.canvas, { ...change.to, ...change.from }) };
      this.pixelsOwed -= area(image);
      const changed = this.changedPart(image, at);
      if (!changed) continue;
      const isScreenful = sameSize(image, this.canvas);
      if (isScreenful) this.canvas = { ...this.canvas, data: image.data };
      else if (this.isLent) this.canvas = cloneFrame(this.canvas);
      if (!isScreenful) paste(this.canvas, image, at);
      // A patch may hold the same image.
      this.isLent = isScreenful;
      patches.push({
        at: { x: at.x + changed.x, y: at.y + changed.y },
        image: sameSize(changed, image) ? image : crop(image, changed),
      });
      for (const tile of this.since ? tilesIn(this.canvas, regionOf(patches.at(-1)!)) : []) this.since!.drawn.add(tile);
    }
    return !wasComplete && this.complete ? [{ at: { x: 0, y: 0 }, image: this.snapshot() }] : patches;
  }

  private changedPart(image: Frame, at: Point): Region | undefined {
    if (!this.complete) return whole(image);
    const old = pixelsOf(this.canvas);
    const fresh = pixelsOf(image);
    let changed: Region | undefined;
    for (let y = 0; y < image.height; y++) {
      const oldRow = (at.y + y) * this.canvas.width + at.x;
      const freshRow = y * image.width;
      let first = 0;
      let last = image.width - 1;
      while (first <= last && old[oldRow + first] === fresh[freshRow + first]) first++;
      if (first > last) continue;
      while (old[oldRow + last] === fresh[freshRow + last]) last--;
      const row = { x: first, y, width: last - first + 1, height: 1 };
      changed = changed ? union(changed, row) : row;
    }
    return changed;
  }
}
