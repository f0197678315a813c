// npm run bench [-- NAME [FOLDER]]. FOLDER holds further screens with known answers; docs/benchmarks.md gives its format.
import { availableParallelism, cpus } from 'node:os';

const BENCHMARKS = ['reader', 'checks', 'verify', 'drift'];
const [name, folder] = process.argv.slice(2);
if (name && !BENCHMARKS.includes(name)) throw new Error(`The benchmarks are ${BENCHMARKS.join(', ')}.`);

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}`);
for (const each of name ? [name] : BENCHMARKS) {
  console.log(`\n== ${each} ==`);
  await (await import(`./${each}.ts`)).run(folder);
}
