import {
  area,
  bottom,
  centre,
  contains,
  encloses,
  gap,
  grow,
  overlaps,
  overlapX,
  sameRow,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import type { Narrowing, Target } from '../../language/step.ts';
import type { Frame } from '../frame.ts';
import { layoutOf } from '../layout.ts';
import type { ReadLine } from '../text/reader.ts';
import { anchorFor, type Anchor } from './anchor.ts';
import { inputsOn, isCentred } from './fields.ts';
import { locate, seenAround } from './locate.ts';
import { findLandmarks, type View } from './narrow.ts';

export interface Identity {
  /** With variables filled in, and no `image` yet. */
  target: Target;
  anchor: Required<Anchor>;
}

export interface Clues {
  /** Values that the goal names. What stands in their row depends on them. */
  values: string[];
  /** Texts that must not be written down. */
  isPrivate(text: string): boolean;
  /** What to call a control that has no text. */
  description: string;
}

const MAX_NTH = 50;

/** Describes what is at `point` so that it can be found again. Each description is tried on this very frame. */
export async function identify(view: View, point: Point, clues: Clues): Promise<Identity | undefined> {
  const read = await view.reader.read(view.frame, view.bounds, view.progress);
  const texts = read.filter((line) => isText(line) && !clues.isPrivate(line.text));
  const control = controlAt(view, point);
  if (!control) return undefined;

  const field = fieldAt(view, point);
  const showsSecret = read.some((line) => line.box === control.box && clues.isPrivate(line.text));
  const own = texts.find((line) => line.box === control.box);
  const ways: [Target, Region][] = [
    ...(field ? labelsOf(field, texts).map((line): [Target, Region] => [{ label: line.text }, field]) : []),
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
      const seen = found.seen ?? { box, ...seenAround(await findLandmarks(view, target, 'label')), lines: [] };
      const aside = way.label === undefined && !control.direct;
      return { target, anchor: anchorFor(view.frame, { ...seen, point: aside ? point : undefined }) };
    }
  }
  return undefined;
}

/** The text or icon that was hit, the one inside the button that was hit, or failing both the nearest. */
export function controlAt({ frame }: View, point: Point): { box: Region; direct: boolean } | undefined {
  const { lines } = layoutOf(frame);
  const spot = { ...point, width: 1, height: 1 };
  const [nearest] = lines.toSorted((a, b) => gap(a, spot) - gap(b, spot));
  if (nearest && gap(nearest, spot) <= 0.4 * nearest.height) return { box: nearest, direct: true };
  const [button] = layoutOf(frame, 'faint')
    .boxes.filter((box) => contains(box, point))
    .sort((a, b) => area(a) - area(b));
  const inside = button ? lines.filter((line) => encloses(button, line)) : [];
  if (button && inside.length === 1 && button.height < 5 * inside[0]!.height && isCentred(inside[0]!, button))
    return { box: inside[0]!, direct: true };
  return nearest && { box: nearest, direct: false };
}

function fieldAt({ frame }: View, point: Point): Region | undefined {
  const toggle = layoutOf(frame, 'faint').marks.find(
    (mark) => contains(grow(mark, 2), point) && Math.abs(mark.width - mark.height) <= 3 && mark.height >= 11,
  );
  const input = inputsOn(frame, 12).find(
    (box) =>
      contains(box, point) &&
      layoutOf(frame).lines.filter((line) => overlaps(line, box) && line.width > 2 * line.height).length <= 1,
  );
  return input ?? toggle;
}

function isText({ text, confidence, box }: ReadLine): boolean {
  const letters = text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
  return letters >= 3
    ? confidence >= 40 && box.width > box.height
    : letters > 0 && confidence >= 85 && (letters === 2 || /\d/.test(text));
}

/** The nearest texts outside the field come first: what is inside may be a value, and gone next time. */
function labelsOf(field: Region, texts: ReadLine[]): ReadLine[] {
  const placed = texts.filter(
    ({ box }) => sameRow(box, field) || (overlapX(box, field) > 0 && bottom(box) <= field.y + 2),
  );
  const cost = ({ box }: ReadLine): number =>
    encloses(field, box) ? 1000 : gap(box, field) / (sameRow(box, field) ? 6 : 1);
  const near = placed.filter((line) => cost(line) < 60 || encloses(field, line.box));
  return near.sort((a, b) => cost(a) - cost(b)).slice(0, 3);
}

/** In a long line, such as a sentence with a link in it, the text is found again but the point would be lost. */
function textsFor(line: ReadLine, point: Point, clues: Clues): string[] {
  const hit = line.words.toSorted(
    (a, b) => Math.abs(centre(a.box).x - point.x) - Math.abs(centre(b.box).x - point.x),
  )[0]!;
  const value = clues.values.find((each) => line.text !== each && line.text.includes(each) && each.includes(hit.text));
  const index = line.words.indexOf(hit);
  const around = line.words
    .slice(Math.max(0, index - 1), index + 2)
    .map((word) => word.text)
    .join(' ');
  return [...(value ? [value] : []), ...(line.words.length > 4 ? [hit.text, around] : []), line.text];
}

function* narrowings(frame: Frame, box: Region, texts: ReadLine[], clues: Clues, way: Target): Generator<Narrowing> {
  const inputs = inputsOn(frame, 12);
  // What is in a field was typed there, and is no name for what stands beside it.
  const others = texts
    .filter(
      (line) =>
        !inputs.some(
          (input) => encloses(input, line.box) && input.height < 4 * line.box.height && !encloses(input, box),
        ),
    )
    .filter((line) => !overlaps(line.box, box))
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
  const panels = layoutOf(frame, 'faint').boxes.filter((box) => box.height > 5 * a.height);
  return panels.some((panel) => encloses(panel, a) !== encloses(panel, b));
}
