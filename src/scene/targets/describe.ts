import { centre, contains, grow, overlaps, union, type Region } from '../../core/geometry.ts';
import type { Target } from '../../language/target.ts';
import { isIcon, lineText } from '../../reader/placed-words.ts';
import { isSure, type ReadLine, type View } from '../../reader/reader.ts';
import { isCaptioned, type Control } from '../controls/control.ts';
import { isWeak, labelsOf } from '../controls/labels.ts';
import { sceneOf } from '../scene.ts';
import { TextKinds } from '../text/kinds.ts';
import { nameOfIcon } from './by-icon.ts';
import { locate } from './locate.ts';
import { countedPlacings, landmarksFor, placingsBy } from './placings.ts';

/** A control, or a text. */
export interface Thing {
  box: Region;
  control?: Control;
}

const TRIED = { labels: 2, nth: 40 }; // Each try is a search.
const WORD = { letters: 2, percent: 55, aspect: 1.5 }; // With less, it is an icon that was read as letters.

export function isText({ text, confidence, box }: ReadLine): boolean {
  const letters = text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
  return letters > WORD.letters
    ? confidence >= WORD.percent || box.width > 2 * WORD.letters * box.height
    : letters > 0 && isSure({ confidence }) && (letters > 1 || /\d/.test(text));
}

/** The screen's texts, each without the checkbox or icon before it. Those that `isPrivate` names are left out. */
export async function textsOn(view: View, isPrivate: (text: string) => boolean = () => false): Promise<ReadLine[]> {
  await sceneOf(view.frame).ready();
  const boxes = sceneOf(view.frame)
    .texts()
    .filter((box) => overlaps(box, view.bounds));
  const lines = await view.reader.readBoxes(view.frame, boxes, view.progress);
  return lines.map(withoutIcons).filter((line) => line.words.length > 0 && isText(line) && !isPrivate(line.text));
}

function withoutIcons(line: ReadLine): ReadLine {
  const last = line.words.length - 1;
  const words = line.words.filter(
    (word, at) =>
      last === 0 || (at > 0 && at < last) || !isIcon(word) || word.box.width > WORD.aspect * word.box.height,
  );
  return words.length === 0
    ? { ...line, words }
    : { ...line, words, text: lineText(words), confidence: Math.min(...words.map(({ confidence }) => confidence)) };
}

/** The words of a line that are in `box`. Buttons that stand side by side are read as one line. */
export function partIn(line: ReadLine, box: Region): ReadLine | undefined {
  const words = line.words.filter((word) => contains(box, centre(word.box)) && word.text !== '|');
  if (words.length === line.words.length) return line;
  return words[0] && { ...line, words, text: lineText(words), box: words.map((word) => word.box).reduce(union) };
}

/** What a person would call a control: its labels, or a button's own text. */
export function namesOf(view: View, { box, control }: Thing, texts: readonly ReadLine[]): string[] {
  if (!control || isCaptioned(control))
    return texts
      .flatMap((line) => (control ? partIn(line, box) : contains(box, centre(line.box)) && line) || [])
      .map(({ text }) => text);
  return labelsOf(sceneOf(view.frame), control)
    .filter((link) => !link.isContent || !isWeak(link))
    .flatMap(({ label }) => texts.find((line) => line.box === label)?.text.replace(/[\s:*：]+$/, '') || []);
}

/** The simplest target that selects this thing alone. Each one is tried on the frame. */
export async function targetFor(view: View, thing: Thing, texts: readonly ReadLine[]): Promise<Target | undefined> {
  const role = thing.control?.role;
  const names = namesOf(view, thing, texts).slice(0, TRIED.labels);
  const icon = role === 'icon' && nameOfIcon(sceneOf(view.frame), thing.box);
  const ways: Target[] = icon
    ? [{ icon }]
    : names.map((name) => (role && !isCaptioned({ role }) ? { label: name } : { text: name }));
  const kinds = new TextKinds(view.frame, texts);
  function* placings(way: Target): Generator<Target> {
    yield* barePlacings(thing, way);
    const landmarks = landmarksFor(kinds, thing.box, way);
    yield* placingsBy(view.frame, kinds, thing.box, landmarks);
    yield* countedPlacings(kinds, thing.box, way, landmarks, TRIED.nth);
  }
  for (const way of [...ways, ...(role ? [{ role }] : [])])
    for (const place of placings(way)) {
      const found = await locate(view, { ...way, ...place });
      if (found.kind === 'found' && contains(grow(thing.box, 2), found.point)) return { ...way, ...place };
      if (found.kind === 'missing' && (place.nth ?? Object.keys(place).length === 0)) break;
    }
  return undefined;
}

/** What needs no landmark. A control that is alone today is still better named by what stands beside it. */
export const barePlacings = ({ control }: Thing, way: Target): Target[] =>
  way.role ? [] : [{}, ...(control && !way.icon ? [{ role: control.role }] : [])];
