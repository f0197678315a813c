import { area, union, type Region } from '../core/geometry.ts';
import type { Model } from '../models/model.ts';
import { judge, type Verdict } from '../models/verifier.ts';
import type { View } from '../vision/targets/narrow.ts';
import type { Claim } from './evidence.ts';
import { quotationsIn } from './statement.ts';
import { sightingsOf } from './text-checks.ts';

export type Opinion = { holds: true; observed: string; regions: Region[] } | { holds: false; reason: string };

/** The top tier. It passes a frame only if the reader finds what is quoted, and two differently framed looks agree. */
export async function askVerifier(
  verifier: Model,
  view: View,
  claim: Claim,
  differing: readonly Region[],
): Promise<Opinion> {
  const contradiction = await contradictionOfQuotes(view, claim);
  if (contradiction) return { holds: false, reason: contradiction };

  const { statement } = claim;
  const { frame, progress } = view;
  const detail = claim.within ?? legiblePart(differing, area(frame));
  const first = await judge(verifier, { statement, frame, detail, framing: 'plain' }, progress);
  if (first.verdict !== 'pass') return { holds: false, reason: describe(first) };
  const second = await judge(
    verifier,
    { statement, frame, detail: first.region ?? detail, framing: 'sceptical' },
    progress,
  );
  if (second.verdict !== 'pass')
    return { holds: false, reason: `The verifier passed it at first, but not on a second look. ${describe(second)}` };
  return {
    holds: true,
    observed: first.observed,
    regions: [first.region, second.region].filter((region) => region !== undefined),
  };
}

export async function contradictionOfQuotes(view: View, claim: Claim): Promise<string | undefined> {
  for (const { text, shown } of quotationsIn(claim.statement)) {
    if (shown === undefined) continue;
    const found = (await sightingsOf(view, { text, within: claim.within }, {})).length > 0;
    if (found !== shown)
      return `The reader ${found ? 'finds' : 'does not find'} "${text}" on screen, so the statement cannot hold.`;
  }
  return undefined;
}

/** As many of the differences as fit in a crop that is still legible, the largest first. */
function legiblePart(regions: readonly Region[], screenArea: number): Region | undefined {
  const [largest, ...rest] = regions.toSorted((a, b) => area(b) - area(a));
  return (
    largest &&
    rest.reduce((part, region) => (area(union(part, region)) < screenArea / 4 ? union(part, region) : part), largest)
  );
}

function describe({ verdict, observed }: Verdict): string {
  const says = { pass: 'passes it', fail: 'says no', unsure: 'is unsure', malformed: 'gave no usable answer' }[verdict];
  return `The verifier ${says}: ${observed}`;
}

/** Whether a reason for not passing is a plain no, rather than doubt. */
export const isDenial = (reason: string): boolean =>
  /The verifier says no|so the statement cannot hold/.test(reason) && !reason.includes('at first, but');
