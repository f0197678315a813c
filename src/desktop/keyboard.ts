import { KEYSYMS, type Chord, type Modifier } from '../core/keys.ts';

export type GuestOs = 'macos' | 'linux';

/** Keysyms to press in order and release in reverse. */
export type Stroke = number[];

/** How one kind of VNC server wants its keys. */
export interface Keyboard {
  chord(chord: Chord): Stroke;
  /** Undefined for a character that this server cannot be given as a key. */
  character(character: string): Stroke | undefined;
}

const SHIFT = 0xffe1;
const CONTROL = 0xffe3;
const META = 0xffe7;
const ALT = 0xffe9;
const SUPER = 0xffeb;
const LAST_LATIN_1 = 0xff;
const SHIFTED = '~!@#$%^&*()_+{}|:"<>?';
const UNSHIFTED = "`1234567890-=[]\\;',./";

/** X servers look a keysym up in their keymap. Shift is held where a US keyboard needs it, as a person would. */
export function standardKeyboard(os: GuestOs): Keyboard {
  const modifiers = { shift: SHIFT, ctrl: CONTROL, alt: ALT, cmd: SUPER, mod: os === 'macos' ? SUPER : CONTROL };
  return keyboard(modifiers, (each) => (baseKey(each) === each ? [keysymOf(each)] : [SHIFT, keysymOf(each)]));
}

export const keyboardFor = (isApple: boolean, os: GuestOs): Keyboard =>
  (isApple ? appleKeyboard : standardKeyboard)(os);

export function keysymOf(character: string): number {
  const code = character.codePointAt(0)!;
  return code <= LAST_LATIN_1 ? code : 0x1000000 + code;
}

/** Apple's server takes a keysym for a physical key of the US layout, reads Alt as Command and Meta as Option. */
export const appleKeyboard = (os: GuestOs): Keyboard =>
  keyboard({ shift: SHIFT, ctrl: CONTROL, alt: META, cmd: ALT, mod: os === 'macos' ? ALT : CONTROL }, (character) => {
    if (!/^[ -~]$/.test(character)) return undefined;
    const base = baseKey(character);
    return base === character ? [base.charCodeAt(0)] : [SHIFT, base.charCodeAt(0)];
  });

function keyboard(modifierKeysyms: Record<Modifier, number>, character: Keyboard['character']): Keyboard {
  return {
    character,
    chord({ modifiers, key }) {
      const held = modifiers.map((modifier) => modifierKeysyms[modifier]);
      if (key === undefined) return held;
      const named = key === 'plus' ? undefined : KEYSYMS[key];
      if (named) return [...new Set([...held, named])];
      const plain = key === 'plus' ? '+' : key;
      // Given Shift and a small letter, an X server lifts Shift to produce that letter.
      return [...new Set([...held, ...character(modifiers.includes('shift') ? shifted(plain) : plain)!])];
    },
  };
}

function baseKey(character: string): string {
  return /^[A-Z]$/.test(character) ? character.toLowerCase() : (UNSHIFTED[SHIFTED.indexOf(character)] ?? character);
}

function shifted(character: string): string {
  return SHIFTED[UNSHIFTED.indexOf(character)] ?? character.toUpperCase();
}
