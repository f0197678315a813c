import type { Receipt } from '../desktop/input.ts';
import type { Decision } from '../engine/gate/gate.ts';
import { isInDoubt } from '../engine/proof/status.ts';
import type { Entry, Recording, Trial } from '../recording/format.ts';
import { meanOf, percentile, rateOf, type Rate } from './statistics.ts';

export interface Figures {
  completed: Rate;
  blocked: Rate;
  medianMs: number;
  p95Ms: number;
  /** These three are means for one run. */
  modelCalls: number;
  tokens: number;
  recoveries: number;
}

/** The runs of one test that can be compared. */
export interface Group extends Figures, Pick<Trial, 'name' | 'fingerprints' | 'geometry'> {
  statuses: Record<string, number>;
  receipts: Record<string, number>;
  /** The runs in which each input had a permit and a receipt, and none in doubt was sent again or ended green. */
  receiptsIntact: Rate;
  /** By how far the flows were trusted. At 0 the navigator had to find one. */
  maturity: (Figures & { confidence: number })[];
}

export interface Evaluation {
  version: 1;
  groups: Group[];
  ignored: { copies: number; withoutInput: Record<string, number> };
}

type Counted = Trial & { receipts: Receipt['status'][]; intact: boolean };
interface Delivery {
  batches: number;
  receipts: Receipt['status'][];
}

const isCompleted = ({ status }: Trial): boolean => status === 'passed' || status === 'healed';

/** Each try at a test counts as a run, so that retries hide no failure. */
export async function evaluate(recordings: readonly Recording[]): Promise<Evaluation> {
  const groups = new Map<string, Counted[]>();
  const seen = new Set<string>();
  const idle: string[] = [];
  let copies = 0;
  for (const recording of recordings)
    for (const part of recording.manifest.parts) {
      const { trial } = part;
      if (!trial) continue;
      // A copy keeps its run's id if it is accepted anew, and its seal if that id is changed.
      const marks = [`${recording.manifest.runId} ${part.file}`, part.sha256];
      const entries = await recording.entriesOf(part);
      const receipts = entries.flatMap((entry) => deliveryIn(entry)?.receipts ?? []);
      if (marks.some((mark) => seen.has(mark))) copies++;
      else if (receipts.every((receipt) => receipt === 'not_executed')) idle.push(trial.status);
      else {
        const key = JSON.stringify([trial.testId, trial.fingerprints, trial.geometry]);
        groups.set(key, [...(groups.get(key) ?? []), { ...trial, receipts, intact: isIntact(trial, entries) }]);
      }
      for (const mark of marks) seen.add(mark);
    }
  return { version: 1, groups: [...groups.values()].map(groupOf), ignored: { copies, withoutInput: tally(idle) } };
}

const deliveryIn = (entry: Entry | undefined): Delivery | undefined =>
  entry?.kind === 'receipts' ? (entry.input as Delivery) : undefined;

export function isIntact(trial: Trial, entries: readonly Entry[]): boolean {
  const input = entries.filter(({ kind }) => kind === 'gate' || kind === 'receipts');
  return input.every((entry, at) => {
    const delivery = deliveryIn(entry);
    // What the gate permits can still be refused, as when it is an irreversible step's target.
    if (!delivery) return !isCompleted(trial) || 'refused' in (entry.output as Decision) || !!deliveryIn(input[at + 1]);
    const permit = input[at - 1]?.output as Decision | undefined;
    if (!permit || !('batches' in permit) || permit.batches.length !== delivery.batches) return false;
    const executed = delivery.receipts.filter((receipt) => receipt === 'executed').length;
    const fits = isCompleted(trial) ? executed === delivery.batches : executed <= delivery.batches;
    return fits && !delivery.receipts.slice(0, -1).some(isInDoubt);
  });
}

function groupOf(runs: Counted[]): Group {
  const { name, fingerprints, geometry } = runs[0]!;
  const levels = [...new Set(runs.flatMap(({ confidence }) => confidence ?? []))].sort((a, b) => a - b);
  return {
    name,
    fingerprints,
    geometry,
    ...figuresOf(runs),
    statuses: tally(runs.map(({ status }) => status)),
    receipts: tally(runs.flatMap(({ receipts }) => receipts)),
    receiptsIntact: rateOf(runs.filter(({ intact }) => intact).length, runs.length),
    maturity: levels.map((confidence) => ({
      confidence,
      ...figuresOf(runs.filter((run) => run.confidence === confidence)),
    })),
  };
}

function figuresOf(runs: Counted[]): Figures {
  const times = runs.map(({ durationMs }) => durationMs);
  return {
    completed: rateOf(runs.filter(isCompleted).length, runs.length),
    blocked: rateOf(runs.filter(({ status }) => status === 'blocked').length, runs.length),
    medianMs: percentile(times, 0.5),
    p95Ms: percentile(times, 0.95),
    modelCalls: meanOf(runs.map(({ modelCalls }) => modelCalls)),
    tokens: meanOf(runs.map(({ tokens }) => tokens)),
    recoveries: meanOf(runs.map(({ recoveries }) => recoveries)),
  };
}

function tally(names: readonly string[]): Record<string, number> {
  const amounts: Record<string, number> = {};
  for (const name of names) amounts[name] = (amounts[name] ?? 0) + 1;
  return amounts;
}
