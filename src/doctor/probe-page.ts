import { z } from 'zod';
import { DeskhandError } from '../core/errors.ts';
import { encloses, union, type Point, type Region } from '../core/geometry.ts';
import { parseChord, type Chord } from '../core/keys.ts';
import { packagePath } from '../core/package.ts';
import { formatDuration, type Progress } from '../core/progress.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { Gesture } from '../desktop/gestures.ts';
import { pixelsOf, type Frame } from '../image/frame.ts';

const stateSchema = z.object({
  events: z.number(),
  text: z.string(),
  /** The last key, with its modifiers. */
  key: z.string(),
  /** The last press of a button: where, from the corner of the code, which button, and its number in a row. */
  click: z.tuple([z.number(), z.number(), z.number(), z.number()]),
  scrolled: z.number(),
  size: z.tuple([z.number(), z.number()]),
  isMac: z.boolean(),
});
export type PageState = z.infer<typeof stateSchema>;

/** As in vm/probe.html, in CSS pixels. */
const CODE = { columns: 128, rows: 32, cell: 4, border: 8 };
const CODE_WIDTH = CODE.columns * CODE.cell + 2 * CODE.border;
const LEVELS = { lit: 200, unlit: 110, black: 128 }; // Of 255. A colour profile may shift the code's colours a good deal.
export const PAGE_QUIET_MS = 500; // Generous, because the guest's speed is not known yet.
const KEY_MS = 1500; // A key that has not arrived by then is lost.
const OPEN_MS = 60_000; // For a browser's first start.
const PAGE = packagePath('vm/probe.html');

/** A page in the guest that draws what it has received as a block of bits, so that no text reader comes between. */
export class ProbePage {
  private constructor(
    readonly desktop: Desktop,
    readonly progress: Progress,
    private readonly code: Region,
  ) {}

  static async open(desktop: Desktop, progress: Progress): Promise<ProbePage> {
    const late = `No window opened within ${formatDuration(OPEN_MS)}.`;
    await progress.within(OPEN_MS, ['TIMEOUT', late], async (limited) => desktop.guest?.openFile(PAGE, limited));
    for (const deadline = performance.now() + (desktop.guest ? OPEN_MS : 2000); performance.now() < deadline;) {
      const { frame } = await desktop.screen.settle(progress, PAGE_QUIET_MS);
      const code = findCode(frame);
      if (code && decode(frame, code)) return new ProbePage(desktop, progress, code);
      await desktop.screen.changesFrom(frame, 1000, progress);
    }
    const remedy = desktop.guest
      ? 'Look at the screen with "deskhand vm start" and "deskhand vm view".'
      : `This desktop has no guest commands, so open a copy of ${PAGE} in its browser first.`;
    throw new DeskhandError('DESKTOP_UNAVAILABLE', `The test page is not on screen. ${remedy}`);
  }

  /** Screen pixels for each CSS pixel: 2 on a Retina display. */
  get scale(): number {
    return this.code.width / CODE_WIDTH;
  }

  onScreen({ x, y }: Point): Point {
    return { x: Math.round(this.code.x + x * this.scale), y: Math.round(this.code.y + y * this.scale) };
  }

  isInside(windows: Region[]): boolean {
    return windows.some((window) => encloses(window, this.code));
  }

  /** What the page took a key for. Undefined if it got nothing. */
  async arrivalOf(keys: string): Promise<string | undefined> {
    const { events } = await this.state();
    await this.send(press(keys));
    const state = await this.state((now) => now.events > events, KEY_MS);
    return state.events > events ? state.key : undefined;
  }

  stateIn(frame: Frame): PageState | undefined {
    return decode(frame, this.code);
  }

  async send(...gestures: Gesture[]): Promise<void> {
    const receipt = await this.desktop.input.perform(gestures, this.progress);
    if (receipt.status !== 'executed') throw receipt.cause;
  }

  /** The page's state once it is as `wanted`, or as it is after a few seconds. */
  async state(wanted: (state: PageState) => boolean = () => true, ms = 4000): Promise<PageState> {
    const { screen } = this.desktop;
    for (const deadline = performance.now() + ms; ;) {
      const { frame } = await screen.settle(this.progress);
      const state = this.stateIn(frame);
      const remaining = deadline - performance.now();
      if (state && (wanted(state) || remaining <= 0)) return state;
      if (remaining <= 0)
        throw new DeskhandError('DESKTOP_UNAVAILABLE', 'The test page has moved, or something covers it.');
      await screen.changesFrom(frame, remaining, this.progress);
    }
  }

  /** Puts the caret in the page's text box, which empties it. */
  async focusText(): Promise<void> {
    await this.send(click(this.onScreen({ x: 200, y: 190 })));
    await this.state(({ text }) => text === '');
  }
}

export const click = (at: Point, button: 'left' | 'right' = 'left', count = 1): Gesture => ({
  kind: 'click',
  at,
  button,
  count,
});
export const press = (keys: string): Gesture => ({ kind: 'press', chord: parseChord(keys) as Chord });

/** By its magenta border. */
function findCode(frame: Frame): Region | undefined {
  let found: Region | undefined;
  const pixels = pixelsOf(frame);
  for (let y = 0; y < frame.height; y++)
    for (let x = 0, run = 0; x <= frame.width; x++) {
      const pixel = x < frame.width ? pixels[y * frame.width + x]! : 0;
      if ((pixel & 255) > LEVELS.lit && ((pixel >> 8) & 255) < LEVELS.unlit && ((pixel >> 16) & 255) > LEVELS.lit)
        run++;
      else {
        const stretch = { x: x - run, y, width: run, height: 1 };
        if (run >= CODE_WIDTH / 2) found = found ? union(found, stretch) : stretch;
        run = 0;
      }
    }
  return found;
}

function decode(frame: Frame, code: Region): PageState | undefined {
  const pixels = pixelsOf(frame);
  const scale = code.width / CODE_WIDTH;
  const bytes = Buffer.alloc((CODE.columns * CODE.rows) / 8);
  const middleOf = (cell: number): number => Math.floor((CODE.border + (cell + 0.5) * CODE.cell) * scale);
  for (let bit = 0; bit < CODE.columns * CODE.rows; bit++) {
    const x = code.x + middleOf(bit % CODE.columns);
    const y = code.y + middleOf(Math.floor(bit / CODE.columns));
    if ((((pixels[y * frame.width + x] ?? 0) >> 8) & 255) < LEVELS.black) bytes[bit >> 3]! |= 128 >> (bit % 8);
  }
  try {
    return stateSchema.parse(JSON.parse(bytes.toString().replace(/\0+$/, '')));
  } catch {
    return undefined;
  }
}
