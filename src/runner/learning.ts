import { rename } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { BaselineStore } from '../baseline/store.ts';
import { hasCode, messageOf } from '../core/errors.ts';
import { isRunning, removeTemporaryFiles, unlessMissing } from '../core/files.ts';
import { fingerprint } from '../core/names.ts';
import type { Progress } from '../core/progress.ts';
import type { AttemptState } from '../engine/attempt.ts';
import { statusOf } from '../engine/proof/status.ts';
import { addUsage, tokensOf, type Model } from '../models/model.ts';
import type { PlaybookCache } from '../playbook/cache.ts';
import { withChoices, type OpenChoices, type WrittenFlow } from '../playbook/choose.ts';
import { condense } from '../playbook/condense.ts';
import { scoreOf } from '../playbook/confidence.ts';
import { Journal } from '../playbook/journal.ts';
import type { Outcome } from '../playbook/outcomes.ts';
import { PlaybookStore } from '../playbook/store.ts';
import { preview, writeBack, type PlaybookUpdate } from '../playbook/write-back.ts';
import { BASELINES, PLAYBOOKS } from './project.ts';
import { isGreen, type TestResult } from './results.ts';
import type { Shard } from './shards.ts';

/** Under --out: what a run has yet to write, what a frozen run leaves for review, and what a shard leaves for "merge". */
export const JOURNALS = 'journal';
export const REPAIRS = 'repairs';
export const LEARNT = 'shard-learnt';

export const journalPath = (out: string, folder: string, runId: string): string =>
  join(out, folder, `${Date.now()}-${runId}.${process.pid}.jsonl`);

/** A history can lie in the same folder as journals. */
export const isJournalPath = (path: string): boolean => /^\d+-.+\.\d+\.jsonl$/.test(basename(path));

const asLogged = (goal: string): string => `The flow for "${goal}" is written as it was logged.`;

/** Whether no other process of the same run has had this outcome. */
export type ScoreGuard = (outcome: string) => Promise<boolean>;

/** Takes in what each attempt taught, and writes it to the playbooks when the tests are over. */
export class Learning {
  baselinesAdded = 0;
  private readonly journal: Journal;
  private readonly baselines: BaselineStore;
  private readonly forReasoner: { flow: WrittenFlow; open: OpenChoices; test: TestResult }[] = [];
  private readonly scored = new Set<string>();
  private anyHealed = false;

  constructor(
    private readonly options: { out: string; frozen: boolean; shard?: Shard; isFirst?: ScoreGuard },
    runId: string,
    private readonly playbooks: PlaybookCache,
    baselines: BaselineStore,
  ) {
    const { out, shard, frozen } = options;
    this.baselines = shard ? new BaselineStore(join(out, LEARNT, BASELINES)) : baselines;
    this.journal = new Journal(journalPath(out, shard ? LEARNT : frozen ? REPAIRS : JOURNALS, runId));
  }

  async take({ proof, lessons }: AttemptState, blamed: Outcome[], test: TestResult): Promise<void> {
    const { frozen } = this.options;
    for (const outcome of blamed) await this.note(outcome);
    if (!isGreen(statusOf(proof))) return;
    this.anyHealed ||= proof.healed;
    for (const lesson of lessons.provenBy(proof)) {
      if ('sample' in lesson) {
        if (frozen) continue;
        await this.baselines.add(lesson.key, lesson.sample);
        if (!this.options.shard) this.baselinesAdded++;
        continue;
      }
      const { outcome } = lesson;
      await this.playbooks.learn(outcome);
      await this.note(outcome);
      if (lesson.open && (outcome.kind === 'discovered' || outcome.kind === 'healed'))
        this.forReasoner.push({ flow: outcome, open: lesson.open, test });
    }
  }

  /** A score moves once, so the same success or failure is noted once. */
  private async note(given: Outcome): Promise<void> {
    const outcome = await this.withScore(given);
    if (outcome.kind !== 'replayed') return this.journal.add(outcome);
    const key = fingerprint([outcome.service, outcome.flow, outcome.ran, outcome.success], 16);
    if (this.options.frozen || this.scored.has(key)) return;
    this.scored.add(key);
    if ((await this.options.isFirst?.(key)) ?? true) this.journal.add(outcome);
  }

  /** A shard notes the score that it read, so that "merge" applies nothing twice. */
  private async withScore(outcome: Outcome): Promise<Outcome> {
    if (!this.options.shard || !('flow' in outcome)) return outcome;
    const flow = (await this.playbooks.store.load(outcome.service)).flows.get(outcome.flow);
    return { ...outcome, score: flow && scoreOf(flow) };
  }

  /** The reasoner is loaded only now, so that it costs one swap of models. Returns what to warn of. */
  async askReasoner(reasoner: Model, progress: Progress): Promise<string[]> {
    const warnings: string[] = [];
    let canSee = true;
    const edit = async (flow: WrittenFlow, open: OpenChoices): Promise<void> => {
      let chosen = flow;
      try {
        if (canSee && open.choices.length > 0) chosen = await withChoices(reasoner, flow, open, progress);
      } catch (error) {
        if (!hasCode(error, 'MODEL_UNSUITABLE')) throw error;
        canSee = false;
        warnings.push(`${error.message} The first description of each control is written.`);
      }
      if (chosen !== flow) this.journal.add(await this.withScore(chosen));
      if (chosen.kind === 'healed') return;
      const { edited, objection } = await condense(reasoner, chosen, progress);
      if (edited ?? objection) this.journal.add({ ...chosen, edited, objection });
      if (objection) warnings.push(`No flow is learnt for "${open.goal}", because the reasoner objects: ${objection}`);
      else if (!edited) warnings.push(`The reasoner's reply did not fit the step log. ${asLogged(open.goal)}`);
    };
    for (const { flow, open, test } of this.forReasoner)
      try {
        reasoner.calls = 0;
        reasoner.tokens = tokensOf({});
        await edit(flow, open).finally(() => addUsage(test, { reasoner }));
      } catch (error) {
        if (hasCode(error, 'MODEL_FORBIDDEN', 'BAD_OPTION')) throw error;
        return [...warnings, `${messageOf(error)} ${asLogged(open.goal)}`];
      }
    return warnings;
  }

  async finish(): Promise<PlaybookUpdate[]> {
    const { journal, playbooks } = this;
    const { frozen, shard } = this.options;
    if (!frozen || this.anyHealed || this.forReasoner.length > 0)
      return shard ? [] : frozen ? preview(playbooks.store, journal.outcomes) : writeBack(playbooks.store, journal);
    // Anchors alone are a speed-up, and not worth a review.
    await journal.remove();
    return [];
  }
}

/** Writes what runs that were killed had learnt, and removes the files that they were in the middle of. */
export async function finishKilledRuns(out: string): Promise<PlaybookUpdate[]> {
  const store = new PlaybookStore(resolve(PLAYBOOKS));
  for (const folder of [PLAYBOOKS, BASELINES]) await removeTemporaryFiles(folder);
  const updates: PlaybookUpdate[] = [];
  for (const path of await Journal.inFolder(join(out, JOURNALS))) {
    const [stem, pid] = basename(path).split('.');
    // In a container, each run can have the same process id.
    if (Number(pid) !== process.pid && isRunning(Number(pid))) continue;
    // Of two runs that start together, only one wins the rename.
    const own = join(dirname(path), `${stem}.${process.pid}.jsonl`);
    if (await unlessMissing(rename(path, own).then(() => true)))
      updates.push(...(await writeBack(store, await Journal.open(own))));
  }
  return updates;
}
