import { bottom, grow, overlaps, sameRegion, union, type Region } from '../core/geometry.ts';
import { pageTopOf } from '../image/browser-window.ts';
import { linesIn, type View } from '../reader/reader.ts';
import { findText } from '../scene/text/search.ts';
import { echoesOf } from './echoes.ts';
import { keepsItsStyle } from './line-style.ts';
import { keywordsOf, quotationsIn } from './statement.ts';
import type { BaselineSample, SampleRecord } from './store.ts';

const LONGER_VALUE_PX = 200; // By which a short line may grow with another value.

/** An `expect` with its variables filled in. */
export interface Expectation {
  statement: string;
  values: Record<string, string>;
  within?: Region;
  ignore: Region[];
}

/** Finds the parts of a verified frame that the expectation rests on. */
export async function evidenceFor(
  view: View,
  expectation: Expectation,
  named: Region[],
): Promise<Pick<SampleRecord, 'evidence' | 'values' | 'valueLines'>> {
  const find = async (texts: string[]): Promise<Region[]> => {
    const seen = await Promise.all(texts.filter((text) => text.trim()).map((text) => findText(view, { text })));
    return seen.flat().flatMap(({ lines }) => lines);
  };
  const quoted = await find(quotationsIn(expectation.statement).map(({ text }) => text));
  const showingValues = await find(Object.values(expectation.values));
  const lines = await linesIn(view);
  const evidence = [...named, ...quoted, ...showingValues];
  if (quoted.length === 0) {
    // The verifier's region may be wrong, so it only adds to this. Any line that shares a word with the statement may be its evidence.
    const keywords = keywordsOf(expectation.statement);
    evidence.push(
      ...lines.filter(({ text }) => keywordsOf(text).some((word) => keywords.includes(word))).map(({ box }) => box),
    );
  }
  const valueLines = lines
    .filter(({ box }) => showingValues.some((line) => sameRegion(line, box)))
    .map(({ box, text }) => ({ box, text }));
  return { evidence: evidence.map((region) => grow(region, 2)), values: expectation.values, valueLines };
}

/**
 * The regions of a sample that show other values now, once the reader has confirmed each such line whole.
 * Undefined if it cannot: the sample then says nothing about this expectation.
 */
export async function confirmValues(
  view: View,
  expectation: Expectation,
  sample: BaselineSample,
): Promise<Region[] | undefined> {
  const changes = Object.entries(expectation.values)
    .map(([name, now]) => ({ then: sample.values[name] ?? '', now }))
    .filter(({ then, now }) => then !== now);
  if (changes.some(({ then }) => !then || !sample.valueLines.some(({ text }) => text.includes(then)))) return undefined;
  const vouched: Region[] = [];
  const isInBars = (box: Region): boolean => bottom(box) < pageTopOf(view.frame);
  for (const { box, text } of sample.valueLines) {
    const expected = changes.reduce((line, { then, now }) => line.replaceAll(then, () => now), text);
    if (expected === text) continue;
    const bounds = grow(box, Math.max(box.width, LONGER_VALUE_PX), 2);
    const seen = await findText({ ...view, bounds }, { text: expected, exact: true });
    const line = seen.flatMap(({ lines }) => lines).find((each) => overlaps(each, box));
    // A title is cut short wherever its room ends, so it is judged as an echo.
    if (!line && isInBars(box) && !sample.valueLines.every((each) => isInBars(each.box))) continue;
    if (!line || !keepsItsStyle(union(line, box), sample.frame, view.frame)) return undefined;
    vouched.push(grow(union(line, box), 2));
  }
  return [...vouched, ...(await echoesOf(view, sample.frame, changes, vouched))];
}
