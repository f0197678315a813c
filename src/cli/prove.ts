import { describeProof, proofAsJson } from '../report/prove.ts';
import { proveTests } from '../runner/prove.ts';
import { emptyResult, exitCodeOf } from '../runner/results.ts';
import { interruptibleProgress } from './interrupt.ts';
import { BAR_PARTS, printJson, progressBar } from './print.ts';
import { optionsOf, type RunFlags } from './run.ts';

export async function prove(paths: string[], { json, ...flags }: RunFlags & { json?: boolean }): Promise<void> {
  const { stderr } = process;
  const progress = interruptibleProgress();
  const tests = await proveTests(optionsOf(paths, flags), progress, {
    warn: (text) => console.error(text),
    progress(done, total, doing) {
      const line = `${progressBar(Math.floor((BAR_PARTS * done) / Math.max(1, total)))} ${done}/${total} ${doing}`;
      if (stderr.isTTY) stderr.write(`\r\x1b[K${doing ? line.slice(0, stderr.columns - 1) : ''}`);
      else if (doing) stderr.write(`${line}\n`);
    },
  });
  const interrupted = progress.signal.aborted;
  if (json) printJson(proofAsJson(tests, interrupted));
  else console.log(describeProof(tests, interrupted));
  const results = tests.map(({ result, broken }) => broken ?? result);
  const isMissed = tests.some(({ actions }) => actions.some(({ noticed }) => !noticed));
  process.exitCode = exitCodeOf({ ...emptyResult(), tests: results, interrupted }) || Number(isMissed);
}
