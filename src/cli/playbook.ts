import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { DeskhandError } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { count, didYouMean } from '../core/names.ts';
import { isReplayed, scoreOf } from '../playbook/confidence.ts';
import { Journal } from '../playbook/journal.ts';
import { PlaybookStore } from '../playbook/store.ts';
import { preview, writeBack } from '../playbook/write-back.ts';
import { describeUpdate } from '../report/wording.ts';
import { finishKilledRuns, isJournalPath, REPAIRS } from '../runner/learning.ts';
import { PLAYBOOKS } from '../runner/project.ts';
import { unusedImages } from '../runner/unused.ts';
import { printJson, printTable } from './print.ts';

export async function list(only: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const store = new PlaybookStore(resolve(PLAYBOOKS));
  const services = await store.services();
  if (only && !services.includes(only))
    throw new DeskhandError('BAD_OPTION', `There is no playbook for "${only}".${didYouMean(only, services)}`);
  const flows = [];
  for (const service of only ? [only] : services)
    for (const flow of (await store.load(service)).flows.values()) {
      const use = isReplayed(flow, store.folder, { frozen: false, hasNavigator: true }) ? 'replay' : 'hint';
      flows.push({
        service,
        flow: flow.name,
        goal: flow.goal,
        ...scoreOf(flow),
        locked: flow.locked ?? false,
        use,
        steps: flow.steps.length,
      });
    }
  if (json) return printJson(flows);
  if (flows.length === 0) return console.log(`There are no flows under ${PLAYBOOKS}/ yet.`);
  const rows = flows.map((each) => [
    `${each.service}/${each.flow}`,
    each.confidence.toFixed(2),
    each.streak,
    each.locked ? 'locked' : each.use,
    each.steps,
    each.goal,
  ]);
  printTable([['FLOW', 'CONFIDENCE', 'STREAK', 'USE', 'STEPS', 'GOAL'], ...rows]);
}

export async function apply(out: string, { dryRun }: { dryRun?: boolean }): Promise<void> {
  const store = new PlaybookStore(resolve(PLAYBOOKS));
  const updates = dryRun ? [] : await finishKilledRuns(out);
  const paths = out.endsWith('.jsonl')
    ? [out]
    : [...(await Journal.inFolder(join(out, REPAIRS))), ...(await Journal.inFolder(out)).filter(isJournalPath)];
  if (paths.length + updates.length === 0)
    throw new DeskhandError(
      'BAD_OPTION',
      `There are no repairs under ${out}. Give the folder that a --frozen run had as --out.`,
    );
  // The newest first: an older repair of the same flow then finds it changed, and leaves it alone.
  for (const path of paths.toReversed()) {
    const journal = await Journal.open(path);
    updates.push(...(await (dryRun ? preview(store, journal.outcomes) : writeBack(store, journal))));
  }
  for (const update of updates)
    console.log(
      `${update.file}${dryRun ? ' (not written)' : ''}: ${describeUpdate(update) || 'no change'}\n${update.diff}`,
    );
}

export async function prune(paths: string[], { dryRun }: { dryRun?: boolean }): Promise<void> {
  const images = await unusedImages(paths);
  for (const image of images) {
    if (!dryRun) await rm(image);
    console.log(displayPath(image));
  }
  console.log(`${count(images.length, 'unused image')}${dryRun ? '' : ' deleted'}.`);
}
