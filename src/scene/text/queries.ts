import {
  centre,
  contains,
  grow,
  intersection,
  overlaps,
  readingOrder,
  union,
  whole,
  type Region,
} from '../../core/geometry.ts';
import { colourAt } from '../../image/colours.ts';
import type { Frame } from '../../image/frame.ts';
import { loadImage } from '../../image/image-file.ts';
import { inkOf } from '../../image/ink.ts';
import { findCopies, formDistance } from '../../image/template.ts';
import { matchAll } from '../../language/pattern.ts';
import type { Query } from '../../language/target.ts';
import { isDenied } from '../../reader/boundaries.ts';
import { layoutOf } from '../../reader/layout.ts';
import { lineText, struckAmong } from '../../reader/placed-words.ts';
import type { Findings, ReadLine, Search, TextMatch, View } from '../../reader/reader.ts';
import { unify, type Strictness } from '../../reader/words.ts';
import { signIn } from '../controls/signs.ts';
import { SAME_FORM_DISTANCE } from '../targets/by-image.ts';

// What a check finds when it looks for a picture or a pattern, in place of a text.
const UNREAD = { percent: 45, aspect: 2.5 }; // A line of this shape that reads worse than this is unread text.

const images = new Map<string, Promise<Frame>>();

export async function findSought(view: View, query: Query, search: Search): Promise<Findings> {
  const within = search.within ?? view.bounds;
  if (query.is === 'pattern') return findPattern({ ...view, bounds: within }, query.text, search.strictness);
  if (!query.is) return view.reader.find(view.frame, query.text, search, view.progress);
  if (!images.has(query.text)) images.set(query.text, loadImage(query.text));
  const image = await images.get(query.text)!;
  const copies = findCopies(view.frame, image, within);
  const doubts = search.strictness === 'lookalike' ? restyledCopies(view.frame, image, within) : [];
  return { matches: copies.map((box) => matchAt(box, [box], true)), doubts };
}

const matchAt = (box: Region, lines: Region[], isWhole: boolean): TextMatch => ({
  box,
  lines,
  whole: isWhole,
  isLabel: isWhole,
  struck: 'no',
  exactCase: true,
  exactSpacing: true,
  contrast: 0,
});

/** The same icon on a highlighted row, or dimmed, has other pixels and is still there. */
function restyledCopies(frame: Frame, image: Frame, within: Region): Region[] {
  const sign = signIn(image, whole(image), colourAt(image, 0, 0));
  if (!sign) return [];
  const { lines, marks } = layoutOf(frame);
  const wanted = inkOf(image, intersection(grow(sign, 1), whole(image)));
  const isSized = (box: Region): boolean =>
    Math.abs(box.width - sign.width - 1) <= 2 && Math.abs(box.height - sign.height - 1) <= 2;
  return [...lines, ...marks].filter(
    (box) =>
      isSized(box) &&
      contains(within, centre(box)) &&
      formDistance(wanted, inkOf(frame, grow(box, 1))) < SAME_FORM_DISTANCE,
  );
}

/** A reading that fits says that it may be there. To say that it is, the reader must be sure of that very text. */
async function findPattern(view: View, pattern: string, strictness: Strictness): Promise<Findings> {
  const { frame, reader, progress, bounds } = view;
  const matches: TextMatch[] = [];
  const doubts: Region[] = [];
  const lines = await reader.readAll(frame, bounds, progress);
  const found = matchAll(
    pattern,
    lines.map(({ text }) => unify(text)),
  );
  for (const [at, line] of lines.entries())
    for (const { start, text } of found[at]!.filter((each) => each.text.trim())) {
      const words = wordsAt(line, start, text.length);
      const box = words.map((word) => word.box).reduce(union);
      if (!contains(bounds, centre(box)) || matches.some((known) => overlaps(known.box, box))) continue;
      const confirm = async (): Promise<boolean> =>
        (await reader.find(frame, lineText(words), { strictness, within: grow(box, 2) }, progress)).matches.length > 0;
      if (strictness === 'lookalike' || (await confirm()))
        matches.push({
          ...matchAt(box, [line.box], words.length === line.words.length),
          isDenied: isDenied(frame, words[0]!, line.words.slice(0, line.words.indexOf(words[0]!)).reverse()),
          struck: struckAmong(words),
        });
      else doubts.push(box);
    }
  const isLegible = ({ words }: ReadLine): boolean => words.some(({ confidence }) => confidence >= UNREAD.percent);
  const legible = lines.filter(isLegible).map(({ box }) => box);
  const unread = lines
    .map(({ box }) => box)
    .filter((box) => box.width > UNREAD.aspect * box.height && contains(bounds, centre(box)))
    .filter((box) => !legible.some((other) => overlaps(other, box)));
  const open = [...doubts, ...unread].filter((doubt) => !matches.some(({ box }) => overlaps(box, doubt)));
  return { matches: matches.sort((a, b) => readingOrder(a.box, b.box)), doubts: open };
}

/** The words that hold these characters of the line's text. */
function wordsAt({ words }: ReadLine, start: number, length: number): ReadLine['words'] {
  const endOf = (count: number): number => unify(lineText(words.slice(0, count))).length;
  return words.filter((_, at) => endOf(at + 1) > start && endOf(at) < start + length - 1 + +(at === 0 || length === 1));
}
