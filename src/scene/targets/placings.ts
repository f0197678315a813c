import { bottom, centre, contains, gap, overlaps, overlapX, sameRow, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import type { Target } from '../../language/target.ts';
import { isSure, type ReadLine } from '../../reader/reader.ts';
import { sceneOf } from '../scene.ts';
import type { TextKinds } from '../text/kinds.ts';
import { rowOf } from './relations.ts';

const ROW_NAME_PERCENT = 70; // A name is in no dictionary, so it is read with less confidence than a word.

/** The texts that could narrow `way` to `box`, the nearest first. Each is in its layer, and is a heading or stands only once. */
export function landmarksFor(kinds: TextKinds, box: Region, way: Target): ReadLine[] {
  const name = way.text ?? way.label;
  const own = kinds.inLayerOf(box);
  // Another layer's text is a rival too, unless a modal dialog shuts it out.
  const isUnique = (line: ReadLine): boolean =>
    kinds.of(line) === 'heading' ||
    kinds.texts.every((other) => other === line || other.text !== line.text || kinds.isShutOut(other));
  return own
    .filter((line) => !overlaps(line.box, box) && !(name && line.text.startsWith(name)))
    .filter((line) => /\p{L}{2}/u.test(line.text) && line.confidence >= ROW_NAME_PERCENT && isUnique(line))
    .sort((a, b) => gap(a.box, box) - gap(b.box, box));
}

/** Ways to say where `box` is by these landmarks, as a person would, the best first. */
export function* placingsBy(
  frame: Frame,
  kinds: TextKinds,
  box: Region,
  landmarks: readonly ReadLine[],
): Generator<Target> {
  const groups = sceneOf(frame).groups();
  const groupsOf = (text: Region): Region[] =>
    groups.filter(({ title }) => title && overlaps(title, text)).map((group) => group.box);
  const isOwnTitle = (text: Region): boolean => groupsOf(text).some((group) => contains(group, centre(box)));
  // The title of the next group would tell a reader that the control belongs to that one.
  const sure = landmarks.filter((line) => isSure(line) && (groupsOf(line.box).length === 0 || isOwnTitle(line.box)));
  const some = (test: (other: Region) => boolean, most = 1): string[] =>
    sure
      .filter((line) => test(line.box))
      .slice(0, most)
      .map(({ text }) => text);
  // A row's name is usually its first text.
  const level = rowOf(frame, box).flatMap((own) => landmarks.filter((line) => line.box === own));
  for (const { text } of level.slice(0, 2)) yield { row: text };
  for (const within of some(isOwnTitle)) yield { within };
  for (const within of some((other) => other === kinds.titleOver(box)?.box)) yield { within };
  for (const rightOf of some((other) => sameRow(other, box) && other.x < box.x)) yield { rightOf };
  for (const leftOf of some((other) => sameRow(other, box) && other.x > box.x)) yield { leftOf };
  for (const below of some((other) => bottom(other) <= box.y && overlapX(other, box) > 0, 3)) yield { below };
  for (const above of some((other) => other.y >= bottom(box) && overlapX(other, box) > 0)) yield { above };
  // A time or a measurement will be another next time.
  for (const { text } of sure.filter((line) => !/\d[.:]\d/.test(line.text)).slice(0, 1)) yield { near: text };
}

/** The last resort: a count along the row of a landmark, within the dialog, and then over the whole screen. */
export function* countedPlacings(
  kinds: TextKinds,
  box: Region,
  way: Target,
  landmarks: readonly ReadLine[],
  most: number,
): Generator<Target> {
  const row = way.role && landmarks.find((line) => isSure(line) && sameRow(line.box, box))?.text;
  if (row) for (let nth = 1; nth <= most; nth++) yield { row, nth };
  const within = landmarks.find((line) => line === kinds.titleOver(box))?.text;
  if (within) for (let nth = 1; nth <= most; nth++) yield { within, nth };
  for (let nth = 1; nth <= most; nth++) yield { nth };
}
