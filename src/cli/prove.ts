import { proofAsJson, describeProof } from '../report/prove.ts';
import { proveTests } from '../runner/prove.ts';
import { exitCodeOf, emptyResult } from '../runner/results.ts';
import { interruptibleProgress } from './interrupt.ts';
import { BAR_PARTS, printJson, progressBar } from './print.ts';
import { optionsOf, type RunFlags } from './run.ts';

export async function prove(paths: string[], { json, ...flags }: RunFlags & { json?: boolean }): Promise<void> {
  const { stderr } = process;
  const tests = await proveTests(optionsOf(paths, flags), interruptibleProgress(), {
    warn: (text) => console.error(text),
    progress(done, total, doing) {
      const line = `${progressBar(Math.floor((BAR_PARTS * done) / Math.max(1, total)))} ${done}/${total} ${doing}`;
      if (stderr.isTTY) stderr.write(`\r\x1b[K${doing ? line.slice(0, stderr.columns - 1) : ''}`);
      else if (doing) stderr.write(`${line}\n`);
    },
  });
  if (json) printJson(proofAsJson(tests));
  else console.log(describeProof(tests));
  const results = tests.map(({ result, broken }) => broken ?? result);
  const isMissed = tests.some(({ actions }) => actions.some(({ noticed }) => !noticed));
  process.exitCode = exitCodeOf({ ...emptyResult(), tests: results }) || Number(isMissed);
}
