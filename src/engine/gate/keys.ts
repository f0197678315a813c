import type { Chord } from '../../core/keys.ts';
import type { GuestOs } from '../../desktop/keyboard.ts';

/** The keys that each set of modifiers turns into a way out of the app: a launcher, a switcher, the log-out. */
const LEAVING: Record<GuestOs, [RegExp, RegExp][]> = {
  macos: [
    [/cmd/, /^(tab|space|escape|h)$/],
    [/cmd\+(ctrl|shift)/, /^q$/],
    [/^ctrl$/, /^(up|down|left|right|f\d+)$/],
    [/^$/, /^f11$/],
  ],
  linux: [
    [/cmd|alt\+ctrl/, /^/],
    [/alt/, /^(tab|escape|space|f[1-3])$/],
  ],
};

const MOVING = 'left|right|up|down|home|end|backspace|delete|enter';
/** Editing, finding and saving. A new window, a file dialog and a browser's tools are not among them. */
const FOR_MODELS: [RegExp, RegExp][] = [
  [/^(shift)?$/, /^(?!f([13-46-9]|1\d)$)./],
  [/^(cmd|ctrl)$/, new RegExp(`^([abcfikrsuvxyz[\\]]|${MOVING})$`)],
  [/^(cmd|ctrl)\+shift$/, new RegExp(`^([sz]|${MOVING})$`)],
  [/^alt$/, new RegExp(`^([a-z]|${MOVING})$`)],
];

/** The modifiers in one order, with `mod` resolved, and the key. */
function spell({ modifiers, key = '' }: Chord, os: GuestOs): [string, string] {
  const real = modifiers.map((each) => (each !== 'mod' ? each : os === 'macos' ? 'cmd' : 'ctrl'));
  return [[...new Set(real)].sort().join('+'), key];
}

function isAmong(table: [RegExp, RegExp][], chord: Chord, os: GuestOs): boolean {
  const [held, key] = spell(chord, os);
  return table.some(([modifiers, keys]) => modifiers.test(held) && keys.test(key));
}

export const leavesApp = (chord: Chord, os: GuestOs): boolean => isAmong(LEAVING[os], chord, os);
export const suitsModel = (chord: Chord, os: GuestOs): boolean => isAmong(FOR_MODELS, chord, os);
export const copies = (chord: Chord, os: GuestOs): boolean =>
  isAmong(
    [
      [/cmd|ctrl/, /^[cx]$/],
      [/shift/, /^delete$/],
    ],
    chord,
    os,
  );
export const sameChord = (a: Chord, b: Chord, os: GuestOs): boolean => spell(a, os).join() === spell(b, os).join();
