import { area, union, type Region } from '../core/geometry.ts';
import type { Model } from '../models/model.ts';
import { judge, type Question, type Verdict } from '../models/verifier.ts';
import type { View } from '../reader/reader.ts';
import { showsText } from '../scene/text/search.ts';
import type { Expectation } from './evidence.ts';
import { denies, quotationsIn } from './statement.ts';

const LEGIBLE_CROP_SHARE = 1 / 2; // Of the screen. A larger crop shows no more than the whole screen does.

export type Opinion =
  { kind: 'holds'; observed: string; regions: Region[] } | { kind: 'fails' | 'unknown'; reason: string };

/** The top tier. It passes a frame only if the reader finds what is quoted, and two differently put questions agree. */
export async function askVerifier(
  verifier: Model,
  view: View,
  expectation: Expectation,
  differing: Region[],
): Promise<Opinion> {
  const contradiction = await contradictionOfQuotes(view, expectation);
  if (contradiction) return { kind: 'fails', reason: contradiction };

  const { statement, within } = expectation;
  const { frame, progress } = view;
  // A crop of only some of it would draw the verifier's eye from the rest.
  const cropOf = (regions: Region[]): Region | undefined => {
    const all = regions.length > 0 ? regions.reduce(union) : undefined;
    return within ?? (all && area(all) < LEGIBLE_CROP_SHARE * area(frame) ? all : undefined);
  };
  const detail = cropOf(differing);
  const look = async (question: Question): Promise<Verdict> => {
    const said = await judge(verifier, question, progress);
    return said.verdict === 'pass' && denies(said.observed, statement) ? { ...said, verdict: 'unsure' } : said;
  };
  const first = await look({ statement, frame, detail, framing: 'plain' });
  if (first.verdict !== 'pass')
    return { kind: first.verdict === 'fail' ? 'fails' : 'unknown', reason: describe(first) };
  const second = await look({
    statement,
    frame,
    detail: cropOf([...differing, ...[first.corners?.[0] ?? first.region ?? []].flat()]),
    framing: 'sceptical',
  });
  const reason = `The verifier passed it at first, but not on a second look. ${describe(second)}`;
  if (second.verdict !== 'pass') return { kind: 'unknown', reason };
  return {
    kind: 'holds',
    observed: first.observed,
    regions: [first, second].flatMap(({ region, corners = [] }) => [region ?? [], corners].flat()),
  };
}

export async function contradictionOfQuotes(
  view: View,
  { statement, within }: Expectation,
): Promise<string | undefined> {
  for (const { text, shown } of quotationsIn(statement))
    if (shown !== undefined && !view.reader.unreadable(text) && shown !== (await showsText(view, { text, within })))
      return `The reader ${shown ? 'does not find' : 'finds'} "${text}" on screen, so the statement cannot hold.`;
  return undefined;
}

function describe({ verdict, observed }: Verdict): string {
  const says = { pass: 'passes it', fail: 'says no', unsure: 'is unsure', malformed: 'gave no usable answer' }[verdict];
  return `The verifier ${says}: ${observed}`;
}
