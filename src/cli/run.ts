import { Terminal } from '../report/terminal.ts';
import { mergeShards } from '../runner/merge.ts';
import type { RunOptions } from '../runner/plan.ts';
import { runSuites } from '../runner/run.ts';
import { interruptibleProgress } from './interrupt.ts';

export type RunFlags = Omit<RunOptions, 'paths' | 'vars' | 'failOn' | 'tags'> & {
  tag?: string[];
  var?: RunOptions['vars'];
  failOn?: RunOptions['failOn'];
};

export function optionsOf(
  paths: string[],
  { var: vars = new Map<string, string>(), failOn = [], tag: tags = [], ...flags }: RunFlags,
): RunOptions {
  return { ...flags, paths, vars, failOn, tags };
}

export async function run(paths: string[], flags: RunFlags): Promise<void> {
  const terminal = new Terminal(process.stdout, flags.out);
  process.exitCode = await terminal.conclude(
    await runSuites(optionsOf(paths, flags), interruptibleProgress(), terminal.show),
  );
}

export async function merge(paths: string[], { out }: { out: string }): Promise<void> {
  process.exitCode = await new Terminal(process.stdout, out).conclude(await mergeShards(paths, out));
}
