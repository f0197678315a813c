// Lints the Python of training/ with Ruff's WebAssembly build, so that no Python is needed for it.
import { readdirSync, readFileSync } from 'node:fs';
import { PositionEncoding, Workspace } from '@astral-sh/ruff-wasm-nodejs';

const FOLDER = 'training/reader';
const settings = {
  'line-length': 120,
  'target-version': 'py311',
  lint: { select: ['E', 'F', 'W', 'B', 'UP', 'ANN'] },
};

const ruff = new Workspace(settings, PositionEncoding.Utf16);
for (const name of readdirSync(FOLDER).filter((each) => each.endsWith('.py')))
  for (const { code, message, start_location: start } of ruff.check(readFileSync(`${FOLDER}/${name}`, 'utf8'))) {
    console.error(`${FOLDER}/${name}:${start.row}:${start.column} ${code} ${message}`);
    process.exitCode = 1;
  }
