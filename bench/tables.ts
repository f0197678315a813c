// npx tsx bench/tables.ts writes the tables of docs/benchmarks.md from the files in bench/figures.
import { updatePage } from './lib/figures.ts';

await updatePage();
