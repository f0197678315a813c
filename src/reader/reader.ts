import { formatRegion, union, type Region } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import type { Frame } from '../image/frame.ts';
import { Phrase, type Strictness } from './words.ts';

const SURE_PERCENT = 85; // Below this confidence, a reader has likely taken an icon for letters.
const CLOSEST_EDITS_SHARE = 0.5; // Of a text's letters. A line that differs in more is no help in a message.

/** Stands for words that are there but were not read. */
export const UNREAD = '\uFFFD';

export interface TextMatch {
  /** The matched words, on the line where they begin. */
  box: Region;
  /** The lines of the frame's layout that the words were read from. */
  lines: Region[];
  /** Nothing else stands on those lines, bar an icon. */
  whole: boolean;
  /** It is whole, or the rest of its line is no part of it, as a count or the sentence around a link is not. */
  isLabel: boolean;
  /** It is one word in a fixed-width font, with another word a space away. */
  runsOn?: boolean;
  /** It follows a negation, as "Paid" does in "Not Paid". */
  isDenied?: boolean;
  /** A line runs through it. */
  struck: 'yes' | 'no' | 'unknown';
  /** That the screen says this and nothing else, by the reader's measure. */
  probability?: number;
  /** The text has accents, and the words on screen have none. */
  lacksAccents?: boolean;
  exactCase: boolean;
  /** It has as many words as the text, and its colon: "Log in" is not "Login", if there are both. */
  exactSpacing: boolean;
  /** In the channel where it is greatest, so that a blue link is as strong as black text. */
  contrast: number;
}

export interface Search {
  strictness: Strictness;
  within?: Region;
  /** More lines to read, such as labels without the checkbox that the layout has joined them to. */
  also?: Region[];
}

export interface Findings {
  /** In reading order. */
  matches: TextMatch[];
  /** Regions that could hold the text, but were not read with enough confidence to tell. */
  doubts: Region[];
}

export interface ReadLine {
  box: Region;
  text: string;
  /** In percent. */
  confidence: number;
  words: { text: string; box: Region; confidence: number; struck: number }[];
}

/** All that targets and checks know of a text reader. readers.ts chooses one. */
export interface Reader {
  find(frame: Frame, text: string, search: Search, progress: Progress): Promise<Findings>;
  /** The first character of `text` that it could never read. */
  unreadable(text: string): string | undefined;
  /** What to do about such a text. */
  readonly advice: string;
  /** Every line that touches `region`, in reading order. */
  read(frame: Frame, region: Region, progress: Progress): Promise<ReadLine[]>;
  /** As `read`, with the lines that the layout has missed. */
  readAll(frame: Frame, region: Region, progress: Progress): Promise<ReadLine[]>;
  /** Each box as one line, with nothing left out for an icon. */
  readBoxes(frame: Frame, boxes: readonly Region[], progress: Progress): Promise<ReadLine[]>;
  /** The answer that it has given to this question about these very pixels, if it has. That is a copy. */
  remember<T>(frame: Frame, question: unknown, answer: () => T | Promise<T>): Promise<T>;
  /** Starts loading, so that this can pass while a desktop boots. */
  warmUp(): void;
  /** Safe at any time. Reads that are waiting reject, and so do later ones. */
  close(): Promise<void>;
}

/** One frame, the part of it that counts, and the means to read it. */
export interface View {
  frame: Frame;
  bounds: Region;
  reader: Reader;
  progress: Progress;
  /** Where the headings of columns have stood while this page was scrolled, by their text. A search adds to it. */
  headings?: Map<string, Region[]>;
  /** The top and height of the target's row, whose text has been scrolled out of view sideways. */
  row?: Region;
}

/** `ask` may depend on nothing but the view's frame and bounds, the reader, and its other arguments, which are plain data. */
export const remembered =
  <Args extends unknown[], T>(name: string, ask: (view: View, ...args: Args) => T | Promise<T>) =>
  (view: View, ...args: Args): Promise<T> =>
    args.some(namesFile)
      ? Promise.resolve(ask(view, ...args))
      : view.reader.remember(view.frame, [name, view.bounds, args], () => ask(view, ...args));

/** The picture that a check looks for may be another tomorrow. */
const namesFile = (query: unknown): boolean => (query as { is?: string } | undefined)?.is === 'image';

export const isSure = ({ confidence }: Pick<ReadLine, 'confidence'>): boolean => confidence >= SURE_PERCENT;
export const linesIn = (view: View, region = view.bounds): Promise<ReadLine[]> =>
  view.reader.read(view.frame, region, view.progress);

/** For when only their texts and places count. */
export const linesOn = remembered('lines', (view) => linesIn(view));

/** The lines that could be `text` with a part left out, as their ellipsis shows. */
export async function cutShort(view: View, text: string, region = view.bounds): Promise<ReadLine[]> {
  const phrase = new Phrase(text, 'label');
  const cut = (line: ReadLine): ReadLine[] =>
    phrase.isCutShortIn(line.text) ? [line] : cellsOf(line).filter(({ text: part }) => phrase.isCutShortIn(part));
  return (await linesOn({ ...view, bounds: region })).flatMap(cut);
}

/** A cell that is cut short runs into the next one, and the two are read as one line. */
function cellsOf(line: ReadLine): ReadLine[] {
  const cells: ReadLine['words'][] = [[]];
  for (const word of line.words) if (cells.at(-1)!.push(word) && /(\.\.|…)$/.test(word.text)) cells.push([]);
  return cells.slice(0, -1).map((words) => ({
    ...line,
    words,
    text: words.map(({ text }) => text).join(' '),
    box: words.map(({ box }) => box).reduce(union),
  }));
}

/** The line that comes closest to `text`, for an error message. */
export async function closestLine(view: View, text: string): Promise<ReadLine | undefined> {
  const phrase = new Phrase(text, 'label');
  const rated = (await linesIn(view)).map((line) => ({
    line,
    edits: phrase.nearest(line.text.split(' '))?.edits ?? Infinity,
  }));
  return rated.filter(({ edits }) => edits <= CLOSEST_EDITS_SHARE * phrase.length).sort((a, b) => a.edits - b.edits)[0]
    ?.line;
}

export const describeUnread = (region: Region): string =>
  `The text in ${formatRegion(region)} could not be read with confidence, and could be it.`;

/** Why a reader can never find a text, if it cannot. */
export function whyUnreadable(reader: Pick<Reader, 'unreadable' | 'advice'>, text: string): string | undefined {
  const sign = reader.unreadable(text);
  return sign && `The text reader cannot read the "${sign}" of ${JSON.stringify(text)}. ${reader.advice}`;
}
