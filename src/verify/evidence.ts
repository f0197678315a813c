import { grow, overlaps, union, type Region } from '../core/geometry.ts';
import type { View } from '../vision/targets/narrow.ts';
import type { BaselineSample, SampleRecord } from './baseline-store.ts';
import { keepsItsLook } from './line-look.ts';
import { keywordsOf, quotationsIn } from './statement.ts';
import { sightingsOf } from './text-checks.ts';

/** An `expect` with its variables filled in. */
export interface Claim {
  statement: string;
  values: Record<string, string>;
  within?: Region;
  ignore: Region[];
}

/** Finds the parts of a verified frame that the claim rests on. */
export async function evidenceFor(
  view: View,
  claim: Claim,
  named: Region[],
): Promise<Pick<SampleRecord, 'evidence' | 'values' | 'valueLines'>> {
  const find = async (texts: string[]): Promise<Region[]> => {
    const seen = await Promise.all(texts.filter((text) => text.trim()).map((text) => sightingsOf(view, { text })));
    return seen.flat().flatMap(({ lines }) => lines);
  };
  const quoted = await find(quotationsIn(claim.statement).map(({ text }) => text));
  const showingValues = await find(Object.values(claim.values));
  const lines = await view.reader.read(view.frame, view.bounds, view.progress);
  const evidence = [...named, ...quoted, ...showingValues];
  if (named.length + quoted.length === 0) {
    // With nothing better to go by, any line that shares a word with the statement may be its evidence.
    const keywords = keywordsOf(claim.statement);
    evidence.push(
      ...lines.filter(({ text }) => keywordsOf(text).some((word) => keywords.includes(word))).map(({ box }) => box),
    );
  }
  const valueLines = lines.filter(({ box }) => showingValues.includes(box)).map(({ box, text }) => ({ box, text }));
  return { evidence: evidence.map((region) => grow(region, 2)), values: claim.values, valueLines };
}

/**
 * The regions of a sample that show other values now, once the reader has confirmed each such line whole.
 * Undefined if it cannot: the sample then says nothing about this claim.
 */
export async function confirmValues(view: View, claim: Claim, sample: BaselineSample): Promise<Region[] | undefined> {
  const changes = Object.entries(claim.values)
    .map(([name, now]) => ({ then: sample.values[name] ?? '', now }))
    .filter(({ then, now }) => then !== now);
  if (changes.some(({ then }) => !then || !sample.valueLines.some(({ text }) => text.includes(then)))) return undefined;
  const vouched: Region[] = [];
  for (const { box, text } of sample.valueLines) {
    const expected = changes.reduce((line, { then, now }) => line.replaceAll(then, () => now), text);
    if (expected === text) continue;
    const seen = await sightingsOf(
      { ...view, bounds: grow(box, Math.max(box.width, 200), 2) },
      { text: expected, exact: true },
    );
    const line = seen.flatMap(({ lines }) => lines).find((each) => overlaps(each, box));
    if (!line || !keepsItsLook(union(line, box), sample.frame, view.frame)) return undefined;
    vouched.push(grow(union(line, box), 2));
  }
  return vouched;
}
