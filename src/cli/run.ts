import { Terminal } from '../report/terminal.ts';
import { historyPath, noteHistory } from '../runner/history.ts';
import { mergeShards } from '../runner/merge.ts';
import type { RunOptions } from '../runner/plan.ts';
import { findSuites } from '../runner/project.ts';
import { withResultsFolder } from '../runner/results-file.ts';
import { runSuites } from '../runner/suites.ts';
import { SuiteWatcher } from '../runner/watch.ts';
import { interruptibleProgress } from './interrupt.ts';

export type RunFlags = Omit<RunOptions, 'paths' | 'vars' | 'failOn' | 'tags'> & {
  tag?: string[];
  var?: Map<string, string>;
  failOn?: RunOptions['failOn'];
  onFailure?: string;
  history?: string;
  watch?: boolean;
};

export function optionsOf(
  paths: string[],
  { var: vars = new Map<string, string>(), failOn = [], tag: tags = [], ...flags }: RunFlags,
): RunOptions {
  return { ...flags, paths, vars, failOn, tags, frozen: flags.frozen || flags.from !== undefined };
}

export async function run(paths: string[], flags: RunFlags): Promise<void> {
  const progress = interruptibleProgress();
  const once = (suites: string[]): Promise<void> =>
    withResultsFolder(flags.out, async () => {
      const terminal = new Terminal(process.stdout, flags.out);
      const result = await runSuites(optionsOf(suites, flags), progress, terminal.show);
      if (flags.from === undefined) await noteHistory(historyPath(flags), result);
      process.exitCode = await terminal.conclude(result, flags.onFailure);
    });
  if (!flags.watch) return once(paths);
  const watcher = await SuiteWatcher.start(() => findSuites(paths), flags.models);
  const waiting = (): void => console.log('\nWaiting for changes. Ctrl-C ends it.');
  for (let due = paths; ; due = await watcher.nextDue(progress, waiting)) await once(due);
}

export async function merge(
  paths: string[],
  { out, onFailure, runId, history }: Pick<RunFlags, 'out' | 'onFailure' | 'runId' | 'history'>,
): Promise<void> {
  const terminal = new Terminal(process.stdout, out);
  process.exitCode = await withResultsFolder(out, async () =>
    terminal.conclude(await mergeShards(paths, { out, runId, history }), onFailure),
  );
}
