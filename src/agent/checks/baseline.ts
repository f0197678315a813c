import { whole, type Region } from '../../core/geometry.ts';
import { Scope } from '../../language/variables.ts';
import type { Model } from '../../models/model.ts';
import type { BaselineKey, BaselineSample } from '../../verify/baseline-store.ts';
import { Comparer, type Comparison } from '../../verify/compare.ts';
import { confirmValues, type Claim } from '../../verify/evidence.ts';
import { askVerifier, contradictionOfQuotes } from '../../verify/second-opinion.ts';
import { quotationsIn } from '../../verify/statement.ts';
import type { View } from '../../vision/targets/narrow.ts';
import type { StepContext } from '../context.ts';

/** The model-free tier for one `expect`. */
export class Baseline {
  private readonly comparer: Comparer<BaselineSample>;

  private constructor(
    readonly key: BaselineKey,
    readonly samples: BaselineSample[],
    private readonly claim: Claim,
  ) {
    this.comparer = new Comparer(samples, claim);
  }

  static async load(context: StepContext, key: BaselineKey, claim: Claim): Promise<Baseline> {
    const samples = await context.baselines.load(key);
    const { verifier } = context.models;
    return new Baseline(
      key,
      context.policy.reverify && verifier ? await reverified(context, verifier, key, claim, samples) : samples,
      claim,
    );
  }

  get changing(): Region[] {
    return [...this.comparer.learnt.values()].flatMap(({ changing }) => changing.map(({ region }) => region));
  }

  /** A frame that has gone can match only a sample that went too. A lasting state that did not last is a failure. */
  async compare(view: View, age: 'present' | 'past'): Promise<Comparison<BaselineSample>> {
    const excused = new Map<BaselineSample, Region[] | undefined>();
    for (const sample of this.samples)
      if (age === 'present' || sample.transient) excused.set(sample, await confirmValues(view, this.claim, sample));
    const comparison = this.comparer.compare(view.frame, (sample) => excused.get(sample));
    // A text that must be absent could turn up in a region that is allowed to change.
    const deniesText =
      comparison.kind === 'match' && quotationsIn(this.claim.statement).some(({ shown }) => shown === false);
    const contradiction = deniesText && (await contradictionOfQuotes(view, this.claim));
    return contradiction ? { kind: 'differs', regions: [], reason: contradiction } : comparison;
  }
}

/** Drops the samples that the verifier no longer passes, whatever becomes of the test. */
async function reverified(
  context: StepContext,
  verifier: Model,
  key: BaselineKey,
  claim: Claim,
  samples: BaselineSample[],
): Promise<BaselineSample[]> {
  const { reader, progress, baselines, policy, record } = context;
  const rejected: BaselineSample[] = [];
  for (const sample of samples) {
    const statement = Scope.of(Object.entries({ ...claim.values, ...sample.values })).fill(key.statement);
    const opinion = await askVerifier(
      verifier,
      { frame: sample.frame, bounds: whole(sample.frame), reader, progress },
      { ...claim, statement },
      [],
    );
    if (opinion.holds) continue;
    rejected.push(sample);
    context.attempt.trace.warn(
      record,
      `The baseline ${sample.file} ${policy.frozen ? 'is rejected, but kept by --frozen' : 'is dropped'}. ${opinion.reason}`,
    );
  }
  if (rejected.length > 0 && !policy.frozen) await baselines.change(key, { drop: rejected.map(({ file }) => file) });
  return samples.filter((sample) => !rejected.includes(sample));
}
