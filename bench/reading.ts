// What each reader costs in a warm suite. FOLDER adds another checkout, built, to compare with.
import { resolve } from 'node:path';
import { ppOcrFolder } from '../test/support/pp-ocr.ts';
import { FLOW, serveFlow } from './lib/flow.ts';
import { benchProject, CLI, timed } from './lib/project.ts';
import { median } from './lib/tally.ts';
import { USER, withWebApp } from './lib/web-apps.ts';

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

  console.log('Milliseconds:');
  console.table(rows);
}
