import { area, formatRegion, overlaps, sameSize, totalArea, type Region } from '../core/geometry.ts';
import { count } from '../core/names.ts';
import { differences } from '../image/difference.ts';
import type { View } from '../reader/reader.ts';
import { withoutCursors } from '../scene/changes/cursors.ts';
import { learnChanging, type Changing, type Learnt, type Sample } from './changing.ts';
import { histogramOverlap } from './histogram.ts';
import { isEmpty, keepsItsStyle } from './line-style.ts';
import { changesAsLearnt } from './shape.ts';

export type Comparison<S> =
  | { kind: 'match'; sample: S; reason: string }
  | { kind: 'differs'; regions: Region[]; reason: string; sample?: S; contradicts?: true }
  | { kind: 'no-baseline'; reason: string };

/** What a person wrote beside `expect`. */
export interface Focus {
  within?: Region;
  ignore?: readonly Region[];
}

const MIN_COMMON_COLOUR_SHARE = 0.6; // Frames that have less in common are not worth comparing pixel by pixel.

/** The model-free tier: the histogram can rule a sample out, and only the comparison of regions can pass a frame. */
export class Comparer<S extends Sample> {
  readonly learnt: Map<S, Learnt>;

  constructor(
    samples: readonly S[],
    private readonly focus: Focus = {},
  ) {
    this.learnt = learnChanging(samples.toReversed());
  }

  /** `excused` gives the regions of a sample that something else has vouched for, or undefined to leave the sample out. */
  async compare(view: View, excused: (sample: S) => Region[] | undefined = () => []): Promise<Comparison<S>> {
    const { frame } = view;
    if (this.learnt.size === 0) return { kind: 'no-baseline', reason: 'there is no baseline' };
    let closest: Region[] | undefined;
    let nearest: S | undefined;
    let reason = `no baseline has the size ${frame.width}x${frame.height}`;
    for (const [sample, learnt] of this.learnt) {
      if (!sameSize(sample.frame, frame)) continue;
      nearest ??= sample;
      const vouched = excused(sample);
      const wholeScreen = !this.focus.within && !this.focus.ignore?.length;
      if (!vouched || (wholeScreen && histogramOverlap(sample.frame, frame) < MIN_COMMON_COLOUR_SHARE)) {
        reason = vouched ? 'its colours rule out every baseline (histogram)' : 'no baseline applies to it';
        continue;
      }
      const regions = await this.differencesFrom(sample, learnt, view, vouched);
      if (regions.length === 0)
        return { kind: 'match', sample, reason: 'the same as a baseline, outside what is known to change' };
      if (!closest || totalArea(regions) < totalArea(closest)) {
        closest = regions;
        nearest = sample;
      }
    }
    if (!closest) return { kind: 'differs', regions: [], reason, sample: nearest };
    const largest = closest.toSorted((a, b) => area(b) - area(a)).slice(0, 4);
    reason = `differs from the closest baseline in ${count(closest.length, 'region')}: ${largest.map(formatRegion).join(', ')}`;
    return { kind: 'differs', regions: closest, sample: nearest, reason };
  }

  private async differencesFrom(
    sample: S,
    { changing, evidence, peers }: Learnt,
    view: View,
    vouched: Region[],
  ): Promise<Region[]> {
    const { within } = this.focus;
    const { frame } = view;
    const ignored = [...(this.focus.ignore ?? []), ...vouched];
    // "within" names the evidence, so nothing learnt applies there.
    const tolerated = within ? [] : changing;
    const layers = [
      { regions: tolerated.map(({ region }) => region), count: false },
      { regions: evidence, count: true },
      { regions: ignored, count: false },
    ];
    const regions = withoutCursors(differences(sample.frame, frame, { within, layers }), sample.frame, frame);
    if (regions.length > 0) return regions;
    const watched = tolerated.filter(({ region }) => !ignored.some((each) => overlaps(each, region)));
    const isAmiss = ({ kind, region }: Changing): boolean =>
      kind === 'line'
        ? !keepsItsStyle(region, sample.frame, frame)
        : isEmpty(frame, region) && !isEmpty(sample.frame, region);
    const amiss = watched.filter(isAmiss);
    for (const each of amiss.length > 0 ? [] : watched) {
      const isKnown = peers.some((peer) => differences(peer, frame, { within: each.region }).length === 0);
      if (!isKnown && !(await changesAsLearnt(view, each, peers))) amiss.push(each);
    }
    return amiss.map(({ region }) => region);
  }
}
