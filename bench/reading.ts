// What each reader costs in a warm suite, and on a sheet of 2,000 cells. FOLDER adds another checkout, built, to compare with.
import { join, resolve } from 'node:path';
import { ppOcrFolder } from '../test/support/pp-ocr.ts';
import { FLOW, serveFlow } from './lib/flow.ts';
import { benchProject, CLI, timed } from './lib/project.ts';
import { median } from './lib/tally.ts';
import { USER, withWebApp } from './lib/web-apps.ts';

const SHEET = { rows: 72, columns: 28, size: '2560x1440' };
const cell = (row, column) => ((row * SHEET.columns + column) * 37) / 10 + 101;

const adminSteps = (url) => [
  { open: `${url}/admin/login/`, see: 'Django administration' },
  { click: { label: 'Username' } },
  { type: `${USER.name}\t${USER.password}\n`, see: 'Site administration' },
  { click: 'Users', see: 'Select user to change' },
  { click: 'oivey333', see: 'Change user', notSee: 'Quentin' },
  { click: 'History', see: 'Change history' },
  { click: 'Log out', see: 'Logged out', notSee: 'Change history' },
];

export async function run({ folder, sample = 5 }) {
  const reader = { engine: 'pp-ocr', dir: await ppOcrFolder() };
  const contenders = [
    ...(folder ? [[folder, {}, resolve(folder, 'dist/cli/main.js')]] : []),
    ['built-in', {}, CLI],
    ['pp-ocr', { 'models.config.yaml': { reader } }, CLI],
  ];
  const rows = {};
  const warm = async (name, steps) => {
    const projects = contenders.map(([, files, cli]) =>
      benchProject({ ...files, 'a.suite.yaml': { tests: [{ name, steps }] } }, cli),
    );
    const laps = projects.map(() => []);
    for (let round = 0; round <= sample; round++)
      for (const [at, project] of projects.entries()) laps[at].push(await timed(() => project.cli('run', '.')));
    rows[name] = Object.fromEntries(contenders.map(([who], at) => [who, Math.round(median(laps[at].slice(1)))]));
  };
  await warm('20 clicks, each with see', [{ open: (await serveFlow()).url }, ...FLOW]);
  await withWebApp('django', (url) => warm('Django admin, with two notSee', adminSteps(url)));

  console.table(rows);
  for (const [who, files, cli] of contenders)
    for (const [name, check] of [
      ['see', { see: cell(50, 21).toFixed(1) }],
      ['notSee', { notSee: '#DIV/0!' }],
    ])
      (rows[`${name} on a new sheet`] ??= {})[who] = await onSheet(benchProject(files, cli), check);
  console.log('Milliseconds:');
  console.table(rows);
}

async function onSheet(project, check) {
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
  await project.cli('run', '.').catch(({ all }) => process.env.VERBOSE && console.log(all));
  const [{ status, attempts }] = project.results().tests;
  const { durationMs } = attempts[0].steps.at(-1);
  return status === 'passed' ? Math.round(durationMs) : status;
}
