// Loaded into the CLI with --import. It divides the time of a test's steps after the first, and writes timeline.json.
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isMainThread } from 'node:worker_threads';

if (isMainThread && process.argv[1].endsWith('cli/main.js')) await instrument(dirname(dirname(process.argv[1])));

async function instrument(dist) {
  // The command sets these flags only after this file has loaded its modules.
  (await import(join(dist, 'core/v8-flags.js'))).tuneV8();
  const { Progress } = await import(join(dist, 'core/progress.js'));
  const { Input } = await import(join(dist, 'desktop/input.js'));
  const { Screen } = await import(join(dist, 'desktop/screen.js'));
  const { Trace } = await import(join(dist, 'engine/trace/trace.js'));
  const ms = { input: 0, app: 0, quiet: 0, proof: 0, all: 0 };
  let steps = -1;
  let isInStep = false;
  let isInWait = false;

  /** A wait inside another counts as part of the outer one. */
  function timeWait(prototype, method, divide) {
    const original = prototype[method];
    prototype[method] = async function (...args) {
      if (!isInStep || isInWait) return original.apply(this, args);
      isInWait = true;
      const start = performance.now();
      const result = await original.apply(this, args).finally(() => (isInWait = false));
      divide(start, performance.now(), this, result);
      return result;
    };
  }
  timeWait(Input.prototype, 'perform', (start, end) => (ms.input += end - start));
  timeWait(Progress.prototype, 'pause', (start, end) => (ms.proof += end - start));
  timeWait(Screen.prototype, 'changesFrom', (start, end, _, changed) => (ms[changed ? 'app' : 'proof'] += end - start));
  timeWait(Screen.prototype, 'settle', (start, end, { quietSince }) => {
    const lastChange = Math.min(end, Math.max(start, quietSince));
    ms.app += lastChange - start;
    ms.quiet += end - lastChange;
  });

  const { step } = Trace.prototype;
  Trace.prototype.step = async function (...args) {
    if (isInStep || ++steps === 0) return step.apply(this, args);
    isInStep = true;
    const start = performance.now();
    return step.apply(this, args).finally(() => {
      isInStep = false;
      ms.all += performance.now() - start;
    });
  };
  process.on('exit', () => {
    const perStep = Object.entries(ms).map(([part, total]) => [part, total / steps]);
    writeFileSync('timeline.json', JSON.stringify(Object.fromEntries(perStep)));
  });
}
