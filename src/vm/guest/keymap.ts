import { DeskhandError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { keysymOf } from '../../desktop/keyboard.ts';

/** Modifiers, and the keys that Chromium acts on whatever they type: Back, Reload, Search and the like. */
const TAKEN = [163, 164, 166, 167, 171, 172, 173, 174, 180, 181, 203, 204, 205, 206, 207, 225];
const SPARE_KEYCODES = Array.from({ length: 110 }, (_, index) => 146 + index).filter((code) => !TAKEN.includes(code));
const NOTICED_MS = 1000; // Nothing on screen shows when apps have fetched a new keymap.
export const LATIN_1 = Array.from({ length: 64 }, (_, index) => String.fromCharCode(0xc0 + index));

/**
 * Gives characters a key before they are typed. TigerVNC would do that at the key press itself, but Chromium
 * learns of the change too late and drops the character.
 */
export class Keymap {
  /** Least recently used first. */
  private readonly keycodes = new Map<string, number>();

  constructor(private readonly xmodmap: (script: string, progress: Progress) => Promise<boolean>) {}

  /** For a display on which apps are running. */
  async prepare(characters: readonly string[], progress: Progress): Promise<void> {
    if (await this.ensure(characters, progress)) await progress.pause(NOTICED_MS);
  }

  /** Whether the keymap had to change. */
  async ensure(characters: readonly string[], progress: Progress): Promise<boolean> {
    const wanted = [...new Set(characters)].sort((a, b) => Number(this.keycodes.has(b)) - Number(this.keycodes.has(a)));
    if (wanted.length > SPARE_KEYCODES.length)
      throw new DeskhandError(
        'CANNOT_TYPE',
        `One text may hold ${SPARE_KEYCODES.length} different characters outside ASCII. Type it in several steps.`,
      );
    const script: string[] = [];
    for (const character of wanted) {
      const known = this.keycodes.get(character);
      const keycode = known ?? SPARE_KEYCODES[this.keycodes.size] ?? this.evictOldest();
      this.keycodes.delete(character);
      this.keycodes.set(character, keycode);
      const keysym = `0x${keysymOf(character).toString(16)}`;
      if (!known) script.push(`keycode ${keycode} = ${keysym} ${keysym}\n`);
    }
    if (script.length > 0 && !(await this.xmodmap(script.join(''), progress)))
      throw new DeskhandError(
        'DESKTOP_UNAVAILABLE',
        'xmodmap could not change the keymap of the desktop. On Debian or Ubuntu, it is in x11-xserver-utils.',
      );
    return script.length > 0;
  }

  private evictOldest(): number {
    const [character, keycode] = this.keycodes.entries().next().value!;
    this.keycodes.delete(character);
    return keycode;
  }
}
