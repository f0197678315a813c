import type { Direction, Point } from '../core/geometry.ts';
import type { Chord, Modifier } from '../core/keys.ts';
import type { Keyboard, Stroke } from './keyboard.ts';
import { keyEvent, pointerEvent } from './rfb/client-messages.ts';

/** Only the doctor names one, to try it by itself. */
export type ScrollWay = 'wheel' | 'guest' | 'bar';

/** Its `modifiers` are held all through it. */
type PointerGesture = { modifiers?: Modifier[] } & (
  | { kind: 'click'; at: Point; button: 'left' | 'middle' | 'right'; count: number }
  | { kind: 'move'; at: Point }
  | { kind: 'drag'; from: Point; to: Point }
  | { kind: 'scroll'; at: Point; direction: Direction; notches: number; way?: ScrollWay }
);

export type Gesture =
  PointerGesture | { kind: 'press'; chord: Chord } | { kind: 'type'; text: string; secret?: boolean };

export interface InputEvent {
  message: Buffer;
  /** What undoes this event, if it leaves a key or button down. */
  release?: Buffer;
  pauseMs: number;
}

/** Pauses in milliseconds. Apple's are those of Lume's own client; its login window drops faster keys. */
const PACES = {
  standard: { key: 2, chord: 10, aim: 15, button: 10, drag: 25 },
  apple: { key: 50, chord: 300, aim: 50, button: 100, drag: 50 },
};
const BUTTONS = { left: 1, middle: 2, right: 4 };
const WHEEL = { up: 8, down: 16, left: 32, right: 64 };
const ENTER_MS = 80; // As a finger holds it. A form that gets the release before it has submitted takes that for a new edit.
const DRAG_STEPS = 8; // Apps notice a drag only by the moves on its way.

/** Spells gestures as RFB events, at the pace that the server needs. */
export class EventWriter {
  private readonly pace: (typeof PACES)['standard'];

  constructor(
    private readonly keyboard: Keyboard,
    isApple: boolean,
  ) {
    this.pace = isApple ? PACES.apple : PACES.standard;
  }

  eventsFor(gesture: Exclude<Gesture, { kind: 'type' }>): InputEvent[] {
    if (gesture.kind === 'press') {
      const { modifiers, key } = gesture.chord;
      return this.strike(
        this.keyboard.chord(gesture.chord),
        modifiers.length > 0 ? this.pace.chord : key === 'enter' ? ENTER_MS : 0,
      );
    }
    const [press, release] = this.holding(gesture.modifiers);
    return [...press, ...this.pointerEventsFor(gesture), ...release];
  }

  holding(modifiers: Modifier[] = []): [press: InputEvent[], release: InputEvent[]] {
    const keys = this.strike(this.keyboard.chord({ modifiers }), this.pace.chord);
    return [keys.slice(0, keys.length / 2), keys.slice(keys.length / 2)];
  }

  private pointerEventsFor(gesture: PointerGesture): InputEvent[] {
    const { pace } = this;
    const move = (at: Point): InputEvent => ({ message: pointerEvent(at, 0), pauseMs: pace.aim });
    const tap = (at: Point, mask: number): InputEvent[] => [
      { message: pointerEvent(at, mask), release: pointerEvent(at, 0), pauseMs: pace.button },
      { message: pointerEvent(at, 0), pauseMs: 0 },
    ];
    const repeat = (times: number, events: InputEvent[]): InputEvent[] =>
      Array.from({ length: times }, () => events).flat();
    switch (gesture.kind) {
      case 'move':
        return [move(gesture.at)];
      case 'click':
        return [move(gesture.at), ...repeat(gesture.count, tap(gesture.at, BUTTONS[gesture.button]))];
      case 'drag': {
        const { from, to } = gesture;
        const path = Array.from({ length: DRAG_STEPS + 1 }, (_, step) => ({
          x: Math.round(from.x + ((to.x - from.x) * step) / DRAG_STEPS),
          y: Math.round(from.y + ((to.y - from.y) * step) / DRAG_STEPS),
        }));
        // Drop targets notice a drag only when it moves within them.
        const linger = [{ ...to, y: Math.max(0, to.y - 1) }, to];
        const pulls = [...path, ...linger].map((at) => ({
          message: pointerEvent(at, BUTTONS.left),
          pauseMs: pace.drag,
        }));
        return [move(from), { ...pulls[0]!, release: pointerEvent(to, 0) }, ...pulls.slice(1), move(to)];
      }
      case 'scroll':
        return [move(gesture.at), ...repeat(gesture.notches, tap(gesture.at, WHEEL[gesture.direction]))];
    }
  }

  strike(stroke: Stroke, holdMs = 0): InputEvent[] {
    const afterLast = (index: number, ms: number): number => (index === stroke.length - 1 ? ms : 0);
    return [
      ...stroke.map((keysym, index) => ({
        message: keyEvent(keysym, true),
        release: keyEvent(keysym, false),
        pauseMs: afterLast(index, holdMs),
      })),
      ...stroke
        .toReversed()
        .map((keysym, index) => ({ message: keyEvent(keysym, false), pauseMs: afterLast(index, this.pace.key) })),
    ];
  }
}
