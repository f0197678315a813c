// What the recorder must never write, and never lose.
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { makeProject } from '../support/project.ts';
import { startRecording } from '../support/recording.ts';

const SOON = { timeout: 60_000 };
const frame = (inner) =>
  `<h1>Harbour office</h1><p>Cranes and berths</p><p>Open on weekdays</p><div id="form">${inner}</div><p id="s"></p>`;

test('a passcode stays a secret when its field sends or empties itself, and a code that showed does not become one', async () => {
  const field = (id, label, type, then) =>
    `<label>${label} <input id="${id}" type="${type}" oninput="if (value.length === 6) { record(value); ${then} }"></label>`;
  const app = await startApp(
    frame(field('gate', 'Gate', 'password', `next()`)) +
      `<template id="second"><label>Gate <input id="vessel" placeholder="Name of the ship"></label>
      ${field('locker', 'Locker', 'password', `value = ''; $('s').textContent = 'That opened the locker'`)}
      ${field('parcel', 'Parcel', 'text', `setTimeout(() => { this.value = ''; $('s').textContent = 'The shelf has it now' }, 200)`)}</template>
      <script>const next = () => { $('form').innerHTML = $('second').innerHTML; };</script>`,
  );
  const project = makeProject();
  const { viewer, finish } = await startRecording(project, 'a.suite.yaml', '--open', app.url);
  for (const [id, text] of Object.entries({ gate: '471108', locker: '902356', parcel: '735524' })) {
    await expect.poll(() => app.places[id], SOON).toBeDefined();
    await viewer.click(app.places[id]);
    // A passcode may come faster than the screen draws.
    for (const part of id === 'parcel' ? [text.slice(0, 5), text.slice(5)] : [text]) await viewer.type(part);
  }
  const { all } = await finish();
  expect(app.events).toEqual(['471108', '902356', '735524']);
  expect(JSON.stringify([project.snapshot('.'), all])).not.toMatch(/47110|90235/);
  expect(project.read('a.suite.yaml')).toContain('735524');
  expect(project.yaml('a.suite.yaml').secrets).toHaveLength(2);
});

test('a field gives one secret, its final value, however it was corrected', async () => {
  const app = await startApp(
    frame(`<label>Sesame <input id="word" type="password"></label><label>Name <input id="who"></label>
      <button id="go" onclick="record($('word').value); $('s').textContent = 'Glad to have you aboard'">Board</button>`),
  );
  const project = makeProject({}, { SESAME: 'Lantern-canary9' });
  const { viewer, finish } = await startRecording(project, 'a.suite.yaml', '--open', app.url);
  await expect.poll(() => app.places.go, SOON).toBeDefined();
  await viewer.click(app.places.word);
  await viewer.type('wrong-one');
  await viewer.press('mod+a');
  await viewer.type('Lntern-canary');
  for (const key of ['home', 'right']) await viewer.press(key);
  await viewer.type('a\tAda Marsh');
  await viewer.click([app.places.word[0] + 100, app.places.word[1]]);
  await viewer.type('9');
  await viewer.click(app.places.go);
  await finish();
  const saved = project.read('a.suite.yaml');
  expect(project.yaml('a.suite.yaml').secrets, saved).toEqual(['SESAME']);
  expect(saved).toMatch(/Ada Marsh[^]*appears: Glad to have you aboard/);
  const run = await project.run();
  expect([run.statuses, app.events], saved + run.output).toEqual([['passed'], Array(2).fill('Lantern-canary9')]);
});

test('a step that is run by hand keeps what it typed into a masked field as a secret', async () => {
  const app = await startApp(
    frame(`<form onsubmit="$('form').innerHTML = '<h2>Glad to have you aboard</h2>'; return false">
      <label>Name <input autofocus></label><label>Sesame <input type="password"></label><button>Board</button></form>`),
  );
  const project = makeProject();
  const { command, finish } = await startRecording(project, 'a.suite.yaml', '--open', app.url);
  await command('try', { text: 'type: "harriet\\tLantern-canary9\\n"\nappears: Glad to have you aboard' });
  const { all } = await finish();
  expect(project.yaml('a.suite.yaml').tests[0].steps[1].type).toMatch(/^harriet\t\$\{[A-Z]+\}\n$/);
  expect(JSON.stringify([project.snapshot('.'), all])).not.toContain('canary');
});

const LOG = `<h1>Harbour</h1><button id="log" onclick="$('s').textContent = 'Logbook is open'">Log</button><h2 id="s"></h2>`;

test.each(['is killed', 'finds its suite read-only', 'finds its folder unusable'])(
  'a recorder that %s loses no step',
  async (fate) => {
    const app = await startApp(LOG);
    const source = '# Mine\n';
    const project = makeProject({ 'suites/a.suite.yaml': source });
    const folder = join(project.folder, 'suites');
    const home = join(project.env.DESKHAND_HOME, 'drafts');
    mkdirSync(home);
    const draftsIn = (place) =>
      readdirSync(place).flatMap((name) =>
        name.endsWith('.draft.yaml') ? readFileSync(join(place, name), 'utf8') : [],
      );
    const { viewer, finish, child } = await startRecording(project, 'suites/a.suite.yaml', '--open', app.url);
    await expect.poll(() => app.places.log, SOON).toBeDefined();
    await viewer.click(app.places.log);
    await expect.poll(() => draftsIn(folder).join(), SOON).toContain('click: Log');
    if (fate === 'finds its folder unusable') {
      rmSync(folder, { recursive: true });
      writeFileSync(folder, '');
      const { all } = await finish();
      expect(all, all).toContain(home);
      return expect(draftsIn(home)).toEqual([expect.stringContaining('click: Log')]);
    }
    if (fate === 'is killed') child.kill('SIGKILL');
    else chmodSync(join(folder, 'a.suite.yaml'), 0o444);
    await finish();
    expect([draftsIn(folder), project.read('suites/a.suite.yaml')]).toEqual([
      [expect.stringContaining('click: Log')],
      source,
    ]);
    if (fate !== 'is killed')
      expect(await project.cli('record', 'suites/a.suite.yaml')).toMatchObject({
        exitCode: 3,
        output: expect.stringContaining('is read-only'),
      });
  },
);
