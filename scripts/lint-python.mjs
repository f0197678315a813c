// Lints the Python of training/ and the corpus with Ruff's WebAssembly build, so that no Python is needed for it.
import { readdirSync, readFileSync } from 'node:fs';
import { PositionEncoding, Workspace } from '@astral-sh/ruff-wasm-nodejs';

const FOLDERS = ['training/reader', 'bench/corpus'];
const settings = {
  'line-length': 120,
  'target-version': 'py311',
  lint: { select: ['E', 'F', 'W', 'B', 'UP', 'ANN'] },
};

const ruff = new Workspace(settings, PositionEncoding.Utf16);
const paths = FOLDERS.flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`));
for (const path of paths.filter((each) => each.endsWith('.py')))
  for (const { code, message, start_location: start } of ruff.check(readFileSync(path, 'utf8'))) {
    console.error(`${path}:${start.row}:${start.column} ${code} ${message}`);
    process.exitCode = 1;
  }
