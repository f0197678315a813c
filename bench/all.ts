// npm run bench [-- NAME [FOLDER...] [--models FILE] [--sample N] [--reader built-in|pp-ocr] [--warm]].
// docs/benchmarks.md says what each means.
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

const WITHOUT_MODELS = [
  'speed',
  'sheet',
  'replay',
  'parts',
  'reader',
  'screens',
  'controls',
  'reading',
  'checks',
  'values',
  'verify',
  'drift',
  'miniwob',
  'limits',
  'scale',
  'endurance',
];
const BENCHMARKS = [
  ...WITHOUT_MODELS,
  'apps',
  'warm',
  'retina',
  'flows',
  'record',
  'mcp',
  'faults',
  'flakes',
  'models',
];
const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    models: { type: 'string' },
    sample: { type: 'string' },
    reader: { type: 'string' },
    warm: { type: 'boolean' },
  },
});
const [name, ...folders] = positionals;
if (name && !BENCHMARKS.includes(name)) throw new Error(`The benchmarks are ${BENCHMARKS.join(', ')}.`);
const options = {
  folder: folders[0],
  folders,
  reader: values.reader,
  warm: values.warm,
  models: values.models && resolve(values.models),
  sample: values.sample && +values.sample,
};

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}`);
for (const each of name ? [name] : options.models ? ['models', 'miniwob'] : WITHOUT_MODELS) {
  console.log(`\n== ${each} ==`);
  await (await import(`./${each}.ts`)).run(options);
}
