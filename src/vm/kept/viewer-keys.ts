import type { Modifier } from '../../core/keys.ts';
import type { Keyboard } from '../../desktop/keyboard.ts';
import { isKeyEvent, keyEvent } from '../../desktop/rfb/client-messages.ts';
import { accentOf, characterOf } from '../../desktop/rfb/keysyms.ts';

// A viewer on a Mac sends the Option keys as Mode_switch and Level3, and the right Command key as Super.
const LEVEL_SHIFTS = new Set([0xff7e, 0xfe03]);
const SUPERS = new Set([0xffeb, 0xffec]);
const SHIFTS = new Set([0xffe1, 0xffe2]);
const LAST_MODIFIER = 0xffee;

/** Turns the keys that a person's viewer sends into those that this desktop wants. */
export class ViewerKeys {
  /** What is down on the desktop for each key that is down in the viewer. */
  private readonly down = new Map<number, number[]>();

  constructor(private readonly keyboard: Keyboard) {}

  translate(message: Buffer): Buffer[] {
    if (!isKeyEvent(message)) return [...(message[1] ? this.holdOption() : []), message];
    const keysym = message.readUInt32BE(4);
    const held = this.down.get(keysym);
    if (!message[1]) {
      this.down.delete(keysym);
      return (held ?? [keysym]).toReversed().map((each) => keyEvent(each, false));
    }
    // Option is a modifier for an arrow or a shortcut, and only picks the character otherwise. The next key tells which.
    if (LEVEL_SHIFTS.has(keysym)) return (this.down.set(keysym, held ?? []), []);
    const isText = !!(characterOf(keysym) ?? accentOf(keysym)) && !this.isShortcut;
    const option = isText || isModifier(keysym) ? [] : this.holdOption();
    const stroke = SUPERS.has(keysym) ? this.keysOf('cmd') : [keysym];
    this.down.set(keysym, stroke);
    return [...option, ...stroke.map((each) => keyEvent(each, true))];
  }

  private get isShortcut(): boolean {
    return [...this.down.keys()].some((keysym) => isModifier(keysym) && !SHIFTS.has(keysym));
  }

  private keysOf(modifier: Modifier): number[] {
    return this.keyboard.chord({ modifiers: [modifier] });
  }

  private holdOption(): Buffer[] {
    const [pending] = [...this.down].find(([keysym, sent]) => LEVEL_SHIFTS.has(keysym) && sent.length === 0) ?? [];
    if (pending === undefined) return [];
    this.down.set(pending, this.keysOf('alt'));
    return this.keysOf('alt').map((each) => keyEvent(each, true));
  }
}

const isModifier = (keysym: number): boolean => keysym >= Math.min(...SHIFTS) && keysym <= LAST_MODIFIER;
