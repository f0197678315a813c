import { encloses, grow, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { isSure, type ReadLine } from '../../reader/reader.ts';
import { sceneOf } from '../../scene/scene.ts';
import { textsOn } from '../../scene/targets/describe.ts';
import { TextKinds, type TextKind } from '../../scene/text/kinds.ts';
import { AGE, type ScreenChange } from './evidence.ts';

const MAX_WORDS = 5; // In one text. More are not read by whoever reviews it.
const UPPER_SHARE = 0.7; // Of the screen. What is lower may be out of view in a smaller window, and a check never scrolls.
const SAME_BOX_PX = 4;
const SUREST_FIRST: TextKind[] = ['label', 'caption', 'heading', 'title', 'plain'];

/** The longest stretch of plain words in a line. Numbers, names of things and dates are different next time. */
export function wordingOf({ words }: ReadLine, entered: ScreenChange['entered'], isLegible = isSure): string {
  const own = entered.flatMap(({ text }) => text.toLowerCase().split(/\s+/));
  const stretches: string[][] = [[]];
  // As in "name, phone edited", where the order can change.
  const endsList = (at: number): boolean => !!words[at - 1]?.text.endsWith(',');
  for (const [at, word] of words.entries()) {
    const plain = /^(\p{L}[\p{L}'’-]*)[.,:!?]?$/u.exec(word.text)?.[1];
    const isKept = plain && isLegible(word) && !own.includes(plain.toLowerCase()) && !AGE.test(plain) && !endsList(at);
    if (isKept) stretches.at(-1)!.push(plain);
    if (!isKept || plain !== word.text) stretches.push([]);
  }
  return stretches.map((each) => each.slice(0, MAX_WORDS).join(' ')).sort((a, b) => b.length - a.length)[0]!;
}

export async function kindsOn(change: ScreenChange, when: 'before' | 'after'): Promise<TextKinds> {
  const view = change[when];
  const isValue = (text: string): boolean => change.entered.some((each) => each.text === text);
  return new TextKinds(view.frame, await textsOn(view), { isValue, dialog: change.dialogs?.[when] });
}

/**
 * Those lines of the front layer that are the app's own wording, the surest first. A plain text counts only in a panel
 * that `other` lacks, within the region that has `changed`.
 */
export function wordingAmong(lines: readonly ReadLine[], kinds: TextKinds, other: Frame, changed?: Region): ReadLine[] {
  const scene = sceneOf(kinds.frame);
  const isOld = (box: Region): boolean =>
    sceneOf(other)
      .enclosures()
      .some((old) => encloses(grow(old, SAME_BOX_PX), box) && encloses(grow(box, SAME_BOX_PX), old));
  const popups = scene.panels().filter((box) => changed && encloses(grow(changed, scene.unit), box) && !isOld(box));
  const rankOf = ({ box }: ReadLine): number => {
    const line = kinds.texts.find((each) => each.box === box);
    const isInFront = !kinds.dialogs[0] || !!(kinds.dialogAt(box) ?? scene.menuAt(box));
    const kind = line && isInFront && !scene.isDimmed(box) ? kinds.of(line) : 'data';
    const isOwn = kind === 'plain' ? popups.some((popup) => encloses(popup, box)) : SUREST_FIRST.includes(kind);
    const isLow = box.y > UPPER_SHARE * kinds.frame.height;
    return isOwn ? SUREST_FIRST.indexOf(kind) + Number(isLow) * SUREST_FIRST.length : Infinity;
  };
  return lines.filter((line) => rankOf(line) < Infinity).sort((a, b) => rankOf(a) - rankOf(b) || a.box.y - b.box.y);
}
