import { didYouMean } from './names.ts';

export const MODIFIERS = ['ctrl', 'alt', 'shift', 'cmd', 'mod'] as const;
export type Modifier = (typeof MODIFIERS)[number];

/** Named keys and their X11 keysyms, which is what RFB sends. */
export const KEYSYMS: Readonly<Record<string, number>> = {
  enter: 0xff0d,
  tab: 0xff09,
  escape: 0xff1b,
  space: 0x20,
  backspace: 0xff08,
  delete: 0xffff,
  insert: 0xff63,
  home: 0xff50,
  end: 0xff57,
  pageup: 0xff55,
  pagedown: 0xff56,
  left: 0xff51,
  up: 0xff52,
  right: 0xff53,
  down: 0xff54,
  plus: 0x2b,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`f${index + 1}`, 0xffbe + index])),
};

const ALIASES = new Map(
  Object.entries({
    control: 'ctrl',
    option: 'alt',
    opt: 'alt',
    command: 'cmd',
    meta: 'cmd',
    super: 'cmd',
    win: 'cmd',
    return: 'enter',
    esc: 'escape',
    del: 'delete',
    pgup: 'pageup',
    pgdn: 'pagedown',
    minus: '-',
    comma: ',',
    '+': 'plus',
  }),
);

export interface Chord {
  modifiers: Modifier[];
  /** A name from KEYSYMS or one printable ASCII character. A modifier pressed alone has none. */
  key?: string;
}

/** Reads `cmd+shift+s`, in any letter case. Returns what is wrong with it as a string. */
export function parseChord(text: string): Chord | string {
  const chord: Chord = { modifiers: [] };
  for (const written of text.trim().split(/(?<=[^+\s])\s*\+\s*/)) {
    const plain = written.toLowerCase().replace(/(?<=\w)[ _-](?=up$|down$)|^arrow[ _-]?/, '');
    const name = ALIASES.get(plain) ?? plain;
    const modifier = MODIFIERS.find((each) => each === name);
    if (modifier) chord.modifiers.push(modifier);
    else if (!Object.hasOwn(KEYSYMS, name) && !/^[!-~]$/.test(name))
      return `"${written}" is not a key.${didYouMean(name, [...MODIFIERS, ...Object.keys(KEYSYMS)])} Write one key, or a chord such as mod+s.`;
    else if (chord.key) return `"${text}" has two keys that are not modifiers. Press them in two steps.`;
    else chord.key = name;
  }
  return chord;
}

export function formatChord({ modifiers, key }: Chord): string {
  return [...modifiers, ...(key ? [key] : [])].join('+');
}
