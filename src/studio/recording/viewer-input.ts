import { approve } from '../../engine/gate/execute.ts';
import type { Intent } from '../../engine/gate/gate.ts';
import type { Observation } from '../../engine/screen/observation.ts';

import type { LiveDesktop } from '../../authoring/live.ts';
import { hasCode, messageOf } from '../../core/errors.ts';
import type { Point } from '../../core/geometry.ts';
import { MODIFIERS, parseChord, type Chord, type Modifier } from '../../core/keys.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import type { Gesture } from '../../desktop/gestures.ts';
import { keyboardFor, keysymOf } from '../../desktop/keyboard.ts';
import { isKeyEvent, keyEvent, pointOf } from '../../desktop/rfb/client-messages.ts';
import { characterOf } from '../../desktop/rfb/keysyms.ts';
import type { InputSink } from '../../vm/kept/relay.ts';
import { ViewerOutput } from '../../vm/kept/viewer-output.ts';
import { GestureReader, type Reading } from './gestures.ts';

export interface InputListener {
  /** False while steps are running. */
  takesInput(): boolean;
  /** A key or a button was pressed meanwhile. */
  refused(): void;
  /** `seen` is the screen just before the gesture reached the desktop. */
  began(gesture: Gesture, seen: Observation): void;
  continued(gesture: Gesture): void;
  moved(point: Point): void;
  warn(text: string): void;
}

const LONGEST_HOLD_MS = 700; // That input waits for the screen to come to rest. A person notices more.
const POINTER_KINDS = {
  left: ['click', 'doubleClick', 'tripleClick'],
  right: ['rightClick'],
  middle: ['middleClick'],
} as const;

export function intentOf(gesture: Gesture): Intent {
  if (gesture.kind === 'type') return { kind: 'type', pieces: [{ kind: 'value', text: gesture.text }], enter: 'enter' };
  if (gesture.kind === 'move') return { kind: 'hover', at: gesture.at };
  if (gesture.kind !== 'click') return gesture;
  return { kind: POINTER_KINDS[gesture.button][gesture.count - 1]!, at: gesture.at, modifiers: gesture.modifiers };
}

/** Left and right keys alike. `mod` comes last, so that a suite says "mod+s" and runs on either system. */
function modifiersOf({ connection, os }: Desktop): Map<number, Modifier> {
  const keyboard = keyboardFor(connection.isApple, os);
  const keysymOf = (modifier: Modifier): number => keyboard.chord({ modifiers: [modifier] })[0]!;
  return new Map(
    MODIFIERS.flatMap((each) => [keysymOf(each), keysymOf(each) + 1].map((keysym) => [keysym, each] as const)),
  );
}

/** Passes a person's input to the desktop, in order and through the gate, and tells what gestures it makes up. */
export class ViewerInput implements InputSink {
  private readonly reader: GestureReader;
  private readonly output: ViewerOutput;
  private queue = Promise.resolve();
  /** The gesture under way was refused, so the rest of it is dropped too. */
  private isRefused = false;
  /** The screen before the gesture under way, until that has drawn a warning. */
  private seen: Observation | undefined;

  constructor(
    private readonly live: LiveDesktop,
    private readonly desktop: Desktop,
    private readonly listener: InputListener,
  ) {
    this.output = new ViewerOutput(desktop);
    this.reader = new GestureReader(modifiersOf(desktop), () =>
      listener.warn('No step can press that key, so a recording lacks it.'),
    );
  }

  /** It returns at once, so that the time between two clicks is that of their arrival. */
  send(message: Buffer): Promise<void> {
    const isPress = !!message[1];
    if (!this.listener.takesInput() && (isPress || !isKeyEvent(message))) {
      if (isPress) this.listener.refused();
      return Promise.resolve();
    }
    const reading = this.reader.read(message, performance.now());
    this.queue = this.queue
      .then(() => this.pass(message, reading))
      .catch((error: unknown) => this.listener.warn(messageOf(error)));
    return Promise.resolve();
  }

  flush(): Promise<void> {
    return this.queue.then(() => this.output.flush());
  }

  /** Keeps later input back until `release` settles. Resolves once the earlier input has reached the desktop. */
  holdUntil(release: Promise<unknown>): Promise<void> {
    const flushed = this.flush();
    this.reader.cut();
    this.queue = flushed
      .then(() => release)
      .then(
        () => undefined,
        () => undefined,
      );
    return flushed;
  }

  /** Types a text from the host as if its keys were pressed. A line break is Enter, and a tab is Tab. */
  paste(text: string, isSecret: boolean): Promise<void> {
    const gestureOf = (part: string): Gesture =>
      /[\n\t]/.test(part)
        ? { kind: 'press', chord: parseChord(part === '\t' ? 'tab' : 'enter') as Chord }
        : { kind: 'type', text: part, secret: isSecret };
    const typed = this.queue.then(async () => {
      for (const gesture of text
        .split(/([\n\t])/)
        .filter(Boolean)
        .map(gestureOf)) {
        await this.begin(gesture);
        if (this.isRefused) return;
        const receipt = await this.desktop.input.perform([gesture], this.live.idle);
        if (receipt.status !== 'executed') throw receipt.cause;
      }
    });
    this.reader.cut();
    this.queue = typed.catch(() => undefined);
    return typed;
  }

  private async pass(message: Buffer, reading: Reading | undefined): Promise<void> {
    const { desktop, listener } = this;
    const isKey = isKeyEvent(message);
    if (reading && !reading.continues) await this.begin(reading.gesture);
    else if (reading && !this.isRefused) this.continue(reading.gesture);
    if (this.isRefused && message[1] && (reading ?? !isKey)) return;
    const character = isKey ? characterOf(message.readUInt32BE(4)) : undefined;
    if (reading && character && character > '~' && desktop.connection.kind === 'x')
      await desktop.guest?.prepareKeys?.([character], this.live.idle);
    if (isKey || reading) desktop.screen.noteInput();
    else listener.moved(pointOf(message));
    // A character can have two keysyms, and the desktop is prepared for the one that a run sends.
    await this.output.send(character ? keyEvent(keysymOf(character), !!message[1]) : message);
  }

  private async begin(gesture: Gesture): Promise<void> {
    const { screen } = this.desktop;
    const { idle } = this.live;
    await this.output.flush();
    const settled = await idle
      .within(LONGEST_HOLD_MS, ['TIMEOUT', 'The screen moves.'], (limited) => screen.settle(limited))
      .catch(() => ({ frame: screen.last, animations: [] }));
    const seen = (this.seen = await this.live.observe(settled));
    const refusal = this.refusalOf(gesture, seen);
    this.isRefused = !!refusal;
    if (refusal) this.listener.warn(`Not sent, because a run would refuse it. ${refusal}`);
    else this.listener.began(gesture, seen);
  }

  /** Half a drag cannot be taken back, so the rest of it is sent all the same. */
  private continue(gesture: Gesture): void {
    this.listener.continued(gesture);
    const refusal = this.seen && this.refusalOf(gesture, this.seen);
    if (!refusal) return;
    this.seen = undefined;
    this.listener.warn(`That was sent, but a run would refuse it. ${refusal}`);
  }

  private refusalOf(gesture: Gesture, seen: Observation): string | undefined {
    try {
      approve(this.live.context!, intentOf(gesture), seen, 'person');
      return undefined;
    } catch (error) {
      if (!hasCode(error, 'REFUSED')) throw error;
      return error.message;
    }
  }
}
