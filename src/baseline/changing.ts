import {
  area,
  centre,
  contains,
  encloses,
  grow,
  intersection,
  mergeRegions,
  overlaps,
  right,
  sameRow,
  sameSize,
  union,
  whole,
  type Region,
} from '../core/geometry.ts';
import { differences, FAINT_LEVELS } from '../image/difference.ts';
import type { Frame } from '../image/frame.ts';
import { INK_LEVELS, inkOf } from '../image/ink.ts';
import { layoutOf } from '../reader/layout.ts';
import { withoutCursors } from '../scene/changes/cursors.ts';
import { shareOf } from '../scene/changes/effect.ts';
import { keepsItsStyle } from './line-style.ts';

/** A verified frame. */
export interface Sample {
  frame: Frame;
  /** Frames of one run may be steps of one repaint, so they teach nothing about each other. */
  run: string;
  /** Where the proof was seen. No change here is ever tolerated. */
  evidence: Region[];
  animations: Region[];
}

/** A place where verified frames differ from each other. A line must keep its shape, and a block its words. */
export interface Changing {
  kind: 'line' | 'block';
  region: Region;
}

export interface Learnt {
  changing: Changing[];
  evidence: Region[];
  /** The frames that it was learnt from. */
  peers: Frame[];
}

const MAX_CHANGING_SHARE = 0.12; // Of the screen. Frames that differ in more are two states, not one with a clock.
const ONE_LINE_HEIGHTS = 1.5; // A taller difference is a block.
const MIN_WORD_ASPECT = 1.3; // A checkbox or an icon is squarer. If one differs, that is a state of the app.
const DIGIT = { maxAspect: 0.9, maxInkShare: 0.45 }; // Narrower and thinner than an icon.
const MAX_FRAME_RATIO = 6; // Of a block's area, which the box around it may have and still belong to it.
const ROOM = { heights: 2.5, widthShare: 0.3, descenderShare: 0.3 }; // For tomorrow's text, which may be longer or taller.

/** What may change around each sample, going by the other samples of the same state. */
export function learnChanging<S extends Sample>(samples: readonly S[]): Map<S, Learnt> {
  const learnt = new Map(
    samples.map((sample): [S, Learnt] => [sample, { changing: [], evidence: [...sample.evidence], peers: [] }]),
  );
  const variantOf = new Map(samples.map((sample) => [sample, [sample]]));
  const found = new Map(samples.map((sample): [S, Changing[]] => [sample, []]));
  samples.forEach((a, index) => {
    for (const b of samples.slice(0, index)) {
      const changing = a.run !== b.run && sameSize(a.frame, b.frame) && changingBetween(a, b);
      if (!changing) continue;
      found.get(a)!.push(...changing);
      const joined = [...new Set([...variantOf.get(a)!, ...variantOf.get(b)!])];
      for (const sample of joined) variantOf.set(sample, joined);
    }
  });
  for (const sample of samples) {
    const variant = variantOf.get(sample)!;
    const changing = withoutRepeats(variant.flatMap((each) => found.get(each)!));
    if (isModest(regionsOf(changing), sample.frame))
      learnt.set(sample, {
        changing,
        evidence: variant.flatMap((each) => each.evidence),
        peers: variant.map(({ frame }) => frame),
      });
  }
  return learnt;
}

function changingBetween(a: Sample, b: Sample): Changing[] | undefined {
  const raw = withoutCursors(differences(a.frame, b.frame), a.frame, b.frame);
  if (!isModest(raw, a.frame)) return undefined;
  const grown = raw.flatMap((region) => growToItsPlace(region, a, b) ?? []);
  return isModest(regionsOf(grown), a.frame) ? grown : undefined;
}

function withoutRepeats(changing: Changing[]): Changing[] {
  const largestFirst = changing.toSorted((a, b) => area(b.region) - area(a.region));
  // Two adverts can happen to differ in their words alone.
  const covers = (other: Changing, each: Changing): boolean =>
    encloses(other.region, each.region) ||
    (other.kind === 'block' && each.kind === 'line' && contains(other.region, centre(each.region)));
  return largestFirst.filter((each, index) => !largestFirst.slice(0, index).some((other) => covers(other, each)));
}

const regionsOf = (changing: Changing[]): Region[] => changing.map(({ region }) => region);
const isModest = (regions: Region[], frame: Frame): boolean =>
  shareOf(mergeRegions(regions), frame) <= MAX_CHANGING_SHARE;

function growToItsPlace(difference: Region, a: Sample, b: Sample): Changing | undefined {
  const animation = [...a.animations, ...b.animations].find((region) => overlaps(region, difference));
  if (animation) return { kind: 'block', region: grow(union(animation, difference), 2) };

  const layouts = [layoutOf(a.frame), layoutOf(b.frame)];
  const lines = layouts.map((layout) => layout.lines.filter((line) => overlaps(line, difference)));
  const text = lines.flat().reduce(union, difference);
  const tallest = Math.max(0, ...lines.flat().map((line) => line.height));
  const isOneLine = lines.every((each) => each.length > 0) && text.height <= ONE_LINE_HEIGHTS * tallest + 2;
  if (isOneLine && keepsItsStyle(text, a.frame, b.frame)) {
    if (text.width < MIN_WORD_ASPECT * text.height && !isDigit(a.frame, text)) return undefined;
    const everyLine = layouts.flatMap((layout) => layout.lines);
    return { kind: 'line', region: withRoomToGrow(text, everyLine, a.frame) };
  }
  // Something that is in one frame and not in the other is a message, and its place stays watched.
  if (![a, b].every(({ frame }) => inkOf(frame, grow(difference, 2)).contrast > FAINT_LEVELS)) return undefined;
  const frames = layouts
    .flatMap((layout) => layout.boxes)
    .filter((box) => overlaps(box, difference) && area(union(box, difference)) < MAX_FRAME_RATIO * area(difference));
  return { kind: 'block', region: grow(frames.reduce(union, difference), 2) };
}

/** Tomorrow's text may be longer at either end. It gets room up to its neighbours. */
function withRoomToGrow(text: Region, lines: Region[], frame: Frame): Region {
  const room = Math.round(Math.max(ROOM.heights * text.height, ROOM.widthShare * text.width));
  const neighbours = lines.filter((line) => sameRow(line, text) && !overlaps(line, text));
  const start = Math.max(text.x - room, ...neighbours.filter((line) => line.x < text.x).map((line) => right(line) + 1));
  const end = Math.min(right(text) + room, ...neighbours.filter((line) => line.x > text.x).map((line) => line.x - 1));
  const wider = { ...text, x: start, width: Math.max(end - start, text.width) };
  return intersection(grow(wider, 0, Math.ceil(ROOM.descenderShare * text.height)), whole(frame));
}

function isDigit(frame: Frame, region: Region): boolean {
  const inked = inkOf(frame, region).strength.filter((level) => level > INK_LEVELS.strong);
  return region.width < DIGIT.maxAspect * region.height && inked.length < DIGIT.maxInkShare * area(region);
}
