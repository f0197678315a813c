import { grow, mergeRegions, overlapX, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { LATIN_ONLY } from '../alphabet.ts';
import { isRuledOut } from '../built-in.ts';
import { doubtIn, looksLikeText } from '../doubt.ts';
import { KNOWN_PERCENT } from '../known-digits.ts';
import { LineSearch, type Weighed } from '../line-search.ts';
import { lineText, matchOf, orUnread, placed, wordTexts, type PlacedWord } from '../placed-words.ts';
import type { TextMatch } from '../reader.ts';
import { hasUnspacedScript } from '../scripts.ts';
import { unify, type Phrase, type Strictness } from '../words.ts';
import { VIEWS, type PpOcr } from './pp-ocr.ts';

const QUICK_SURE_PERCENT = 80; // What Tesseract reads with less confidence goes to the network.
/** The probability, beside all its rivals, from which a text counts as read. */
const NEEDED: Record<Strictness, number> = { exact: 0.75, label: 0.5, lookalike: 0.2 };
const CLEAR = { no: 0.01, yes: 0.97 }; // Between these, the line is read in the other views too.
const DOUBTFUL_PROBABILITY = 0.05; // A text this probable is not ruled out.
const UNSURE = { minAspect: 2, blobPx: 40, marginPx: 24 }; // A blob this large may be several lines, or text on a picture.

type Candidate = { match: TextMatch; score: number };

/** PP-OCR decides. The quicker Tesseract only passes over Latin lines that are surely something else. */
export class NeuralReader extends LineSearch {
  readonly variants = VIEWS.length;
  readonly advice = 'The model under "reader:" does not know it. Use "expect" or an "image".';

  constructor(readonly network: PpOcr) {
    super(network.cache, network.name);
  }

  unreadable(text: string): string | undefined {
    const counts = /[\p{L}\p{N}]/u.test(text) ? /[\p{L}\p{N}]/u : /[^\s✓×]/u;
    return [...unify(text)].find(
      (sign) => counts.test(sign) && !this.network.signs.has(sign) && LATIN_ONLY.unreadable(sign),
    );
  }

  override close(): Promise<void> {
    this.network.close();
    return super.close();
  }

  protected async wordsOf(frame: Frame, line: Region, variant: number, phrase?: Phrase): Promise<PlacedWord[]> {
    if (variant === 0 && !(phrase && LATIN_ONLY.unreadable(phrase.text))) {
      const quick = await this.lineReader.read(frame, line);
      const isSure = quick.length > 0 && quick.every(({ confidence }) => confidence >= QUICK_SURE_PERCENT);
      const hasDigits = /\d/.test(lineText(quick));
      const isKnown = quick[0]?.confidence === KNOWN_PERCENT;
      const isIcon = line.width < line.height && !hasDigits;
      // A value goes to the network, however sure Tesseract is of it.
      if (isIcon || (isSure && (phrase || isKnown || !hasDigits))) return placed(quick, line);
    }
    return placed((await this.network.read(frame, line, variant))[0]?.words ?? [], line);
  }

  protected async weigh(frame: Frame, passage: Region[], phrase: Phrase): Promise<Weighed> {
    const first = (await Promise.all(passage.map((line) => this.wordsOf(frame, line, 0, phrase)))).flat();
    if (first.length > 0 && isRuledOut(frame, first, phrase)) return { matches: [], isPlain: true };
    const candidates: Candidate[] = [];
    const best: PlacedWord[][] = [];
    const doubts: (Region | undefined)[] = [];
    for (let view = 0; view < VIEWS.length; view++) {
      const rivals = await this.rivalsOf(frame, passage, view);
      for (const { words, probability } of rivals)
        for (const span of phrase.spansIn(wordTexts(words))) {
          const match = words[span.first]!.line === passage[0] && matchOf(frame, words, span, phrase);
          const known = match && candidates.find((each) => overlapX(each.match.box, match.box) > 0);
          if (known) known.score += probability;
          else if (match) candidates.push({ match, score: probability });
        }
      doubts.push(doubtIn(frame, rivals[0]?.words ?? [], phrase, best));
      best.push(rivals[0]?.words ?? []);
      // One wrong digit or one wrong character of a script with thousands can be very sure of itself.
      const mayStop =
        view > 0 || phrase.strictness !== 'exact' || !(/\d/.test(phrase.text) || hasUnspacedScript(phrase.text));
      const scores = candidates.map(({ score }) => score / doubts.length);
      const isFound = scores.some((score) => score >= CLEAR.yes);
      if (scores.every((score) => score < CLEAR.no || score >= CLEAR.yes) && (isFound ? mayStop : !doubts[view])) break;
    }
    const above = (probability: number): Candidate[] =>
      candidates.filter(({ score }) => score / doubts.length >= probability);
    const found = above(NEEDED[phrase.strictness]);
    const rival = above(DOUBTFUL_PROBABILITY).find((each) => !found.includes(each));
    return {
      matches: found.map(({ match }) => match),
      doubt: rival?.match.box ?? (doubts.every(Boolean) ? doubts[0] : undefined),
    };
  }

  protected override async linesAround(frame: Frame, unsure: Region[], doubts: Region[]): Promise<Region[]> {
    const { minAspect, blobPx, marginPx } = UNSURE;
    const likely = unsure.filter(
      (line) =>
        looksLikeText(frame, { box: line, line }) || (line.height > blobPx && line.width > minAspect * line.height),
    );
    const regions = mergeRegions([...likely, ...doubts].map((line) => grow(line, marginPx)));
    return (await Promise.all(regions.map((region) => this.network.detect(frame, region)))).flat();
  }

  /** The likeliest ways to read all the lines of a passage. */
  private async rivalsOf(
    frame: Frame,
    passage: Region[],
    view: number,
  ): Promise<{ words: PlacedWord[]; probability: number }[]> {
    let rivals = [{ words: [] as PlacedWord[], probability: 1 }];
    for (const line of passage) {
      const own = await this.network.read(frame, line, view);
      rivals = rivals
        .flatMap((before) =>
          own.map(({ words, probability }) => ({
            words: [...before.words, ...orUnread(placed(words, line), line)],
            probability: before.probability * probability,
          })),
        )
        .sort((a, b) => b.probability - a.probability)
        .slice(0, 2 * own.length);
    }
    return rivals;
  }
}
