// npm run bench [-- NAME [PART...] [--models FILE] [--sample N] [--reader NAME,...]].
// docs/benchmarks.md says what each benchmark means.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { figuresNameFor, formatTables, provenanceNow, storeFigures, updatePage } from './lib/figures.ts';

const DEFAULT_BENCHMARKS = [
  'speed',
  'screens',
  'controls',
  'checks',
  'values',
  'verify',
  'drift',
  'miniwob',
  'endurance',
];
const BENCHMARKS = [
  ...DEFAULT_BENCHMARKS,
  'reading',
  'scene',
  'icons',
  'apps',
  'rounds',
  'warm',
  'retina',
  'flows',
  'record',
  'report',
  'mcp',
  'faults',
  'models',
];

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    models: { type: 'string' },
    sample: { type: 'string' },
    reader: { type: 'string' },
  },
});
const [name, ...folders] = positionals;
if (name && !BENCHMARKS.includes(name)) throw new Error(`The benchmarks are ${BENCHMARKS.join(', ')}.`);
const options = {
  folder: folders[0],
  folders,
  reader: values.reader,
  models: values.models && resolve(values.models),
  sample: values.sample && +values.sample,
};

// A cache from the caller's environment would make the cold runs warm.
delete process.env.DESKHAND_CACHE;

// The commit is noted first, since the checkout can move on during a long run.
const provenance = await provenanceNow();
console.log(provenance.machine);

for (const benchmark of name ? [name] : options.models ? ['models', 'miniwob'] : DEFAULT_BENCHMARKS) {
  const figuresName = figuresNameFor(benchmark, options, process.env);
  console.log(`\n== ${benchmark}${figuresName ? '' : ' (a partial run, so its figures are not stored)'} ==`);
  const { run } = await import(`./${benchmark}.ts`);
  const tables = await run(options);
  console.log(await formatTables(tables));
  if (!figuresName) continue;
  await storeFigures(figuresName, { ...provenance, tables });
  await updatePage();
  console.log(`Wrote bench/figures/${figuresName}.json and docs/benchmarks.md.`);
}
