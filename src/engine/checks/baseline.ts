import { Comparer, type Comparison } from '../../baseline/compare.ts';
import { confirmValues, evidenceFor, type Expectation } from '../../baseline/evidence.ts';
import { askVerifier, contradictionOfQuotes } from '../../baseline/second-opinion.ts';
import { quotationsIn } from '../../baseline/statement.ts';
import type { BaselineKey, BaselineSample, NewSample } from '../../baseline/store.ts';
import { whole, type Region } from '../../core/geometry.ts';
import { Variables } from '../../language/variables.ts';
import type { View } from '../../reader/reader.ts';
import type { Context } from '../context.ts';
import type { Observation } from '../screen/observation.ts';

type Age = 'present' | 'past';

/** The tier of one `expect` that needs no model. */
export class BaselineTier {
  private readonly comparer: Comparer<BaselineSample>;

  private constructor(
    private readonly context: Context,
    readonly key: BaselineKey,
    readonly samples: BaselineSample[],
    private readonly expectation: Expectation,
  ) {
    this.comparer = new Comparer(samples, expectation);
  }

  static async load(context: Context, key: BaselineKey, expectation: Expectation): Promise<BaselineTier> {
    const samples = await context.services.baselines.load(key);
    return new BaselineTier(context, key, await reverified(context, key, expectation, samples), expectation);
  }

  get changing(): Region[] {
    return [...this.comparer.learnt.values()].flatMap(({ changing }) => changing.map(({ region }) => region));
  }

  /** A stored frame has its secrets blacked out. Finding those takes reading, which most comparisons can do without. */
  async compare(view: View, age: Age): Promise<Comparison<BaselineSample>> {
    const plain = await this.compareAsItIs(view, age);
    const frame = plain.kind === 'differs' ? await this.context.services.redactor.redact(view.frame) : view.frame;
    return frame === view.frame ? plain : this.compareAsItIs({ ...view, frame }, age);
  }

  async sampleOf(seen: Observation, named: Region[], by: NewSample['by'], transient = false): Promise<NewSample> {
    const { redactor, secrets, policy } = this.context.services;
    const { unlisted } = this.context.scope.suite;
    const frame = await redactor.redact(seen.frame);
    const evidence = await evidenceFor({ ...seen, frame }, this.expectation, named);
    const valueLines = evidence.valueLines.filter(({ text }) => !secrets.resemble(text));
    return { frame, run: policy.runId, by, transient, unlisted, animations: seen.animations, ...evidence, valueLines };
  }

  /** A frame that has gone can match only a sample that went too. A state that should have lasted has failed. */
  private async compareAsItIs(view: View, age: Age): Promise<Comparison<BaselineSample>> {
    const excused = new Map<BaselineSample, Region[] | undefined>();
    for (const sample of this.samples)
      if (age === 'present' || sample.transient)
        excused.set(sample, await confirmValues(view, this.expectation, sample));
    const comparison = await this.comparer.compare(view, (sample) => excused.get(sample));
    // A text that must be absent could turn up in a region that is allowed to change.
    const deniesText = quotationsIn(this.expectation.statement).some(({ shown }) => shown === false);
    const reason = comparison.kind === 'match' && deniesText && (await contradictionOfQuotes(view, this.expectation));
    return reason ? { kind: 'differs', regions: [], reason, contradicts: true } : comparison;
  }
}

/** With --reverify, drops the samples that the verifier no longer passes, whatever becomes of the test. */
async function reverified(
  { services, scope, attempt }: Context,
  key: BaselineKey,
  expectation: Expectation,
  samples: BaselineSample[],
): Promise<BaselineSample[]> {
  const { reader, baselines, policy, models } = services;
  if (!policy.reverify || !models.verifier) return samples;
  const drop: string[] = [];
  for (const { frame, values, file } of samples) {
    const statement = Variables.of(Object.entries({ ...expectation.values, ...values })).fill(key.statement);
    const view = { frame, bounds: whole(frame), reader, progress: scope.progress };
    const opinion = await askVerifier(models.verifier, view, { ...expectation, statement }, []);
    if (opinion.kind === 'holds') continue;
    drop.push(file);
    const fate = policy.frozen ? 'is rejected, but kept by --frozen' : 'is dropped';
    attempt.trace.warn(scope.record, `The baseline ${file} ${fate}. ${opinion.reason}`);
  }
  if (drop.length > 0 && !policy.frozen) await baselines.drop(key, drop);
  return samples.filter(({ file }) => !drop.includes(file));
}
