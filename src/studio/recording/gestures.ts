import type { Point } from '../../core/geometry.ts';
import { KEYSYMS, type Modifier } from '../../core/keys.ts';
import type { Gesture } from '../../desktop/gestures.ts';
import { isKeyEvent, pointOf, WHEELS } from '../../desktop/rfb/client-messages.ts';
import { accentOf, characterOf } from '../../desktop/rfb/keysyms.ts';

/** With `continues`, it takes the place of the gesture before it. */
export interface Reading {
  gesture: Gesture;
  continues: boolean;
}

const DOUBLE_CLICK = { ms: 400, px: 5, most: 3 }; // Apps take two clicks this close for a double one.
const DRAG_PX = 8; // A hand moves less than this during a click.
const SAME_WHEEL_PX = 60; // Further off, the wheel may be over another pane.
const BUTTONS = { 1: 'left', 2: 'middle', 4: 'right' } as const;
const ALIASES = new Map([
  [0xff8d, KEYSYMS.enter!],
  [0xfe20, KEYSYMS.tab!],
  [0xff9e, KEYSYMS.insert!],
  [0xff9f, KEYSYMS.delete!],
  ...'home left up right down pageup pagedown end'
    .split(' ')
    .map((name, at): [number, number] => [0xff95 + at, KEYSYMS[name]!]),
  ...[...'*+,-./0123456789'].map((sign, at): [number, number] => [0xffaa + at, sign.charCodeAt(0)]),
]);
// Locks and level shifts, which only change what the next key sends.
const SHIFTS = new Set([0xff7f, 0xffe5, 0xffe6, 0xfe08, 0xfe11]);
const SPACING_ACCENTS: Record<string, string> = {
  '\u0300': '`',
  '\u0301': "'",
  '\u0302': '^',
  '\u0303': '~',
  '\u0308': '"',
}; // A dead key and then a space.
const NAMES = new Map(Object.entries(KEYSYMS).map(([name, keysym]) => [keysym, name]));
const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

function withAccent(character: string | undefined, accent: string | undefined): string | undefined {
  if (!character || !accent) return character;
  return (character === ' ' && SPACING_ACCENTS[accent]) || (character + accent).normalize();
}

/** Reads a viewer's key and pointer events as the gestures that they make up. */
export class GestureReader {
  private readonly held = new Set<number>();
  private mask = 0;
  private last: Gesture | undefined;
  private pressedAt = -Infinity;
  /** From a dead key, for the next letter. */
  private accent: string | undefined;

  /** `modifiers` names the keysyms that are modifiers on this desktop. */
  constructor(
    private readonly modifiers: ReadonlyMap<number, Modifier>,
    private readonly onUnnamedKey?: () => void,
  ) {}

  read(message: Buffer, timeMs: number): Reading | undefined {
    const reading = isKeyEvent(message)
      ? this.key(message.readUInt32BE(4), !!message[1])
      : this.pointer(pointOf(message), message[1]!, timeMs);
    if (reading) this.last = reading.gesture;
    return reading;
  }

  /** Whatever comes next is a gesture of its own. */
  cut(): void {
    this.last = undefined;
  }

  private get heldModifiers(): Modifier[] {
    return [...new Set([...this.held].map((keysym) => this.modifiers.get(keysym)!))];
  }

  private key(sent: number, isDown: boolean): Reading | undefined {
    if (this.modifiers.has(sent)) return void this.held[isDown ? 'add' : 'delete'](sent);
    if (!isDown || SHIFTS.has(sent)) return undefined;
    const keysym = ALIASES.get(sent) ?? sent;
    const modifiers = this.heldModifiers;
    const character = withAccent(characterOf(keysym), this.accent);
    const typed = this.last?.kind === 'type' ? this.last.text : undefined;
    this.accent = accentOf(keysym);
    const isPlain = modifiers.every((each) => each === 'shift');
    // A space by itself presses a button or ticks a box.
    if (isPlain && character && (character !== ' ' || typed !== undefined))
      return { gesture: { kind: 'type', text: (typed ?? '') + character }, continues: typed !== undefined };
    if (isPlain && keysym === KEYSYMS.backspace && typed)
      return { gesture: { kind: 'type', text: [...typed].slice(0, -1).join('') }, continues: true };
    const key = NAMES.get(keysym) ?? character?.toLowerCase().match(/^[!-~]$/)?.[0];
    if (key) return { gesture: { kind: 'press', chord: { modifiers, key } }, continues: false };
    if (!this.accent) this.onUnnamedKey?.();
    return undefined;
  }

  private pointer(at: Point, mask: number, timeMs: number): Reading | undefined {
    const pressed = mask & ~this.mask;
    const wasDragging = this.mask & 1;
    const { last } = this;
    this.mask = mask;
    const held = this.heldModifiers.length > 0 ? { modifiers: this.heldModifiers } : {};
    const direction = WHEELS[pressed];
    const button = BUTTONS[pressed as keyof typeof BUTTONS];
    if (direction) {
      const continues =
        last?.kind === 'scroll' && last.direction === direction && distance(last.at, at) < SAME_WHEEL_PX;
      const gesture = continues
        ? { ...last, notches: last.notches + 1 }
        : ({ kind: 'scroll', at, direction, notches: 1, ...held } as const);
      return { gesture, continues };
    }
    if (button) {
      const isQuick = timeMs - this.pressedAt < DOUBLE_CLICK.ms && button === 'left';
      this.pressedAt = timeMs;
      if (isQuick && last?.kind === 'click' && last.button === button && distance(last.at, at) <= DOUBLE_CLICK.px)
        return { gesture: { ...last, count: Math.min(DOUBLE_CLICK.most, last.count + 1) }, continues: true };
      return { gesture: { kind: 'click', at, button, count: 1, ...held }, continues: false };
    }
    if (!wasDragging) return undefined;
    if (last?.kind === 'drag') return { gesture: { ...last, to: at }, continues: true };
    if (last?.kind !== 'click' || distance(last.at, at) < DRAG_PX) return undefined;
    return { gesture: { kind: 'drag', from: last.at, to: at, ...held }, continues: true };
  }
}
