// A check on a sheet of 2,000 cells in LibreOffice Calc, cold and warm. FOLDER adds another checkout, built, to compare with.
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ppOcrFolder } from '../test/support/pp-ocr.ts';
import { benchProject, CLI } from './lib/project.ts';

const SHEET = { rows: 72, columns: 28, size: '2560x1440' };
const cell = (row, column) => ((row * SHEET.columns + column) * 37) / 10 + 101;
const CHECKS = { see: { see: cell(50, 21).toFixed(1) }, notSee: { notSee: '#DIV/0!' } };

export async function run({ folder, reader }) {
  const files =
    reader === 'pp-ocr' ? { 'models.config.yaml': { reader: { engine: reader, dir: await ppOcrFolder() } } } : {};
  const rows = {};
  for (const [name, check] of Object.entries(CHECKS)) {
    const other = folder && (await onSheet(benchProject({}, resolve(folder, 'dist/cli/main.js')), check, false));
    rows[name] = { ...(await onSheet(benchProject(files, CLI), check, true)), ...(other && { [folder]: other.cold }) };
  }
  console.log('Milliseconds:');
  console.table(rows);
}

async function onSheet(project, check, isOurs) {
  const line = (_, row) => Array.from({ length: SHEET.columns }, (__, column) => cell(row, column).toFixed(1)).join();
  project.write('sheet.csv', Array.from({ length: SHEET.rows }, line).join('\n'));
  const args = ['--norestore', '--nologo', '--infilter=CSV:44', join(project.folder, 'sheet.csv')];
  const steps = [
    { launch: { app: 'localc', args }, see: { text: 'Sheet', within: [0, 0, 2560, 120] } },
    { shell: 'sleep 5' },
    check,
  ];
  project.write('vm/linux.yaml', { provider: 'local', display: SHEET.size });
  project.write('a.suite.yaml', {
    timeout: '30s',
    tests: [{ name: 'sheet', steps }],
  });
  const lap = async () => {
    rmSync(join(project.folder, '.~lock.sheet.csv#'), { force: true });
    await project.cli('run', '.').catch(({ all }) => process.env.VERBOSE && console.log(all));
    const [{ status, attempts }] = project.results().tests;
    return status === 'passed' ? Math.round(attempts[0].steps.at(-1).durationMs) : status;
  };
  return { cold: await lap(), warm: isOurs ? await lap() : undefined };
}
