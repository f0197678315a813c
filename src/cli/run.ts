import { writeReports } from '../report/files.ts';
import { printable, Terminal } from '../report/terminal.ts';
import { describeFailure } from '../report/wording.ts';
import type { RunOptions } from '../runner/plan.ts';
import { runSuites } from '../runner/run.ts';
import { interruptibleProgress } from './interrupt.ts';

type Flags = Omit<RunOptions, 'paths' | 'vars' | 'failOn'> & {
  var?: RunOptions['vars'];
  failOn?: RunOptions['failOn'];
};

export async function run(
  paths: string[],
  { var: vars = new Map<string, string>(), failOn = [], ...flags }: Flags,
): Promise<void> {
  const terminal = new Terminal(process.stdout, flags.out);
  const result = await runSuites({ ...flags, paths, vars, failOn }, interruptibleProgress(), terminal.show);
  await writeReports(result, flags.out);
  terminal.summarise(result);
  for (const error of result.errors) console.error(printable(describeFailure(error)));
  process.exitCode = result.exitCode;
}
