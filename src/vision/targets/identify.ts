import {
  around,
  centre,
  encloses,
  gap,
  grow,
  overlaps,
  sameRow,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import type { Narrowing, Target } from '../../language/target.ts';
import type { Frame } from '../frame.ts';
import { layoutOf } from '../layout.ts';
import { isInput, isToggle } from '../model/control.ts';
import { modelOf } from '../model/screen.ts';
import { isSure, linesIn, type ReadLine, type View } from '../text/reader.ts';
import { anchorFor, type NewAnchor } from './anchor.ts';
import { namesOf, textsOn } from './describe.ts';
import { locate } from './locate.ts';
import { findLandmarks, landmarkLines } from './narrow.ts';

export interface Identity {
  /** With variables filled in, and no `image` yet. */
  target: Target;
  anchor: NewAnchor;
}

export interface Clues {
  /** Values that the goal names. What stands in their row depends on them. */
  values: string[];
  /** Texts that must not be written down. */
  isPrivate: (text: string) => boolean;
  /** What to call a control that has no text. */
  description: string;
}

// Heights are those of a line of text.
const MAX_NTH = 50; // Each try is a search, and no later match would stay in its place.
const HIT_HEIGHTS = 0.4; // A click this near a text is on it.
const BOX_HEIGHTS = { field: 4, button: 5 }; // A taller box is a panel.
const WORD = { letters: 3, percent: 40 }; // So many letters, read with this confidence, are no icon.
const MAX_LABELS = 3; // Further ones are a neighbour's.
const MAX_LABEL_WORDS = 4; // A longer line is a sentence, of which only a part was meant.

/** Describes what is at `point` so that it can be found again. Each description is tried on this very frame. */
export async function identify(view: View, point: Point, clues: Clues): Promise<Identity | undefined> {
  const read = await linesIn(view);
  const texts = read.filter((line) => isText(line) && !clues.isPrivate(line.text));
  const control = controlAt(view, point);
  if (!control) return undefined;

  const model = modelOf(view.frame);
  const hit = model.controlAt(point);
  const field = hit && (isInput(hit) || isToggle(hit)) ? hit : undefined;
  const names = field ? namesOf(view, { box: field.box, control: field }, await textsOn(view, clues.isPrivate)) : [];
  const showsSecret = read.some((line) => line.box === control.box && clues.isPrivate(line.text));
  const own = texts.find((line) => line.box === control.box);
  const ways: [Target, Region][] = [
    ...names.slice(0, MAX_LABELS).map((label): [Target, Region] => [{ label }, field!.box]),
    ...(own ? textsFor(own, point, clues).map((text): [Target, Region] => [{ text }, own.box]) : []),
  ];
  if (!showsSecret) ways.push([{ looks: clues.description }, control.box]);
  for (const [way, box] of ways) {
    const picture = way.looks === undefined ? undefined : anchorFor(view.frame, { box, lines: [], whole: [] });
    for (const narrowing of narrowings(view.frame, box, texts, clues, way)) {
      const target = { ...way, ...narrowing };
      const found = await locate(view, target, picture);
      if (found.kind === 'missing' && (narrowing.nth ?? Object.keys(narrowing).length === 0)) break;
      if (found.kind !== 'found' || !overlaps(found.box, box)) continue;
      const match = found.match ?? { box, ...landmarkLines(await findLandmarks(view, target, 'label')), lines: [] };
      const aside = way.label === undefined && !control.direct;
      return { target, anchor: anchorFor(view.frame, { ...match, point: aside ? point : undefined }) };
    }
  }
  return undefined;
}

/** The text or icon that was hit, the one inside the button that was hit, or failing both the nearest. */
export function controlAt({ frame }: View, point: Point): { box: Region; direct: boolean } | undefined {
  const { lines } = layoutOf(frame);
  const spot = around(point);
  const [nearest] = lines.toSorted((a, b) => gap(a, spot) - gap(b, spot));
  if (nearest && gap(nearest, spot) <= HIT_HEIGHTS * nearest.height) return { box: nearest, direct: true };
  const button = modelOf(frame).controlAt(point);
  const [label, more] =
    button?.role === 'button' || button?.role === 'icon'
      ? lines.filter((line) => encloses(grow(button.box, 2), line))
      : [];
  if (label && !more) return { box: label, direct: true };
  return nearest && { box: nearest, direct: false };
}

function isText(line: ReadLine): boolean {
  const letters = line.text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
  if (letters >= WORD.letters) return line.confidence >= WORD.percent && line.box.width > line.box.height;
  return letters > 0 && isSure(line) && (letters === 2 || /\d/.test(line.text));
}

/** In a long line, such as a sentence with a link in it, the text is found again but the point would be lost. */
function textsFor(line: ReadLine, point: Point, clues: Clues): string[] {
  const offset = ({ box }: { box: Region }): number => Math.abs(centre(box).x - point.x);
  const hit = line.words.toSorted((a, b) => offset(a) - offset(b))[0]!;
  const value = clues.values.find((each) => line.text !== each && line.text.includes(each) && each.includes(hit.text));
  const index = line.words.indexOf(hit);
  const nearby = line.words.map((word) => word.text).slice(Math.max(0, index - 1), index + 2);
  return [
    ...(value ? [value] : []),
    ...(line.words.length > MAX_LABEL_WORDS ? [hit.text, nearby.join(' ')] : []),
    line.text,
  ];
}

function* narrowings(frame: Frame, box: Region, texts: ReadLine[], clues: Clues, way: Target): Generator<Narrowing> {
  const inputs = modelOf(frame)
    .controls()
    .filter((control) => isInput(control) && !control.isDoubtful)
    .map((control) => control.box)
    .filter((input) => !encloses(input, box));
  // What is in a field was typed there, and is no name for what stands beside it.
  const isValue = (line: Region): boolean =>
    inputs.some((input) => encloses(input, line) && input.height < BOX_HEIGHTS.field * line.height);
  const others = texts
    .filter((line) => !isValue(line.box) && !overlaps(line.box, box))
    .sort((a, b) => gap(a.box, box) - gap(b.box, box));
  const row = others.filter((line) => sameRow(line.box, box));
  const named = (line: ReadLine): string[] => clues.values.filter((value) => ` ${line.text} `.includes(` ${value} `));
  // Even a control that is alone today belongs to its row: tomorrow the only row may be someone else's.
  if (way.label === undefined && !clues.values.includes(way.text ?? ''))
    for (const value of row.flatMap(named)) yield { row: value };
  yield {};
  for (const value of others.slice(0, 4).flatMap(named)) yield { near: value };
  // Names outlast amounts and dates, and a row's name is usually on its left.
  const isUnique = (line: ReadLine): boolean => texts.filter((other) => other.text === line.text).length === 1;
  const steady = (lines: ReadLine[]): ReadLine[] =>
    lines.filter(isUnique).sort((a, b) => Number(/\d/.test(a.text)) - Number(/\d/.test(b.text)));
  const leftFirst = row.filter((line) => !isDivided(frame, line.box, box)).sort((a, b) => a.box.x - b.box.x);
  for (const { text } of steady(leftFirst).slice(0, 3)) yield { row: text };
  for (const { text } of steady(others.slice(0, 6))) yield { near: text };
  for (let nth = 1; nth <= MAX_NTH; nth++) yield { nth };
}

/** A sidebar entry can be level with a table row by chance, but it stands in another panel. */
function isDivided(frame: Frame, a: Region, b: Region): boolean {
  const panels = layoutOf(frame, 'faint').boxes.filter((box) => box.height > BOX_HEIGHTS.button * a.height);
  return panels.some((panel) => encloses(panel, a) !== encloses(panel, b));
}
