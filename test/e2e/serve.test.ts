import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { seeded } from '../../bench/lib/random.ts';
import { startApp } from '../support/app.ts';
import { makeProject, temporaryFolder } from '../support/project.ts';

const until = (condition) => expect.poll(condition, { timeout: 100_000, interval: 100 }).toBe(true);
const LOOK_UP = [{ fill: { target: 'Search', text: '${name}' }, see: '${name}' }];

/** A list of members, and the server in front of it. `app.events` are the records. */
async function startClub(exists, extracts = true) {
  const faults = {};
  const app = await startApp(() =>
    faults.down
      ? '<h1>Closed for repairs</h1>'
      : `<h1>Members</h1><label>Search <input id="search"></label><label>Full name <input id="name"></label>
      <button id="add">Add</button><p id="said"></p><div id="list"></div><script>
      const names = ${JSON.stringify(app.events)};
      $('search').oninput = () => $('list').replaceChildren(...names.filter((name) => name.toLowerCase().includes($('search').value.toLowerCase()))
        .map((textContent) => Object.assign(document.createElement('p'), { textContent })));
      $('add').onclick = () => { record($('name').value); if (!${faults.mute}) $('said').textContent = 'Stored as ' + (4070 + names.length);
        if ($('name').value === 'Mallory') setTimeout(() => ($('said').textContent = 'Refused'), 500); };
      </script>`,
  );
  const steps = [
    { fill: { target: 'Full name', text: '${name}' } },
    { use: 'add' },
    ...(extracts ? [{ extract: { number: { type: 'integer', after: 'Stored as' } } }] : []),
  ];
  const workflows = [{ name: 'join', input: { name: 'string' }, exists, steps }];
  const reset = [{ press: 'f5', see: 'Members', timeout: '2s' }];
  const scratch = temporaryFolder();
  const project = makeProject(
    {
      'playbooks/club.yaml': { flows: { add: { goal: 'Add', steps: [{ click: 'Add', appears: 'Stored as' }] } } },
      'club.workflows.yaml': { secrets: ['PIN'], timeout: '6s', beforeAll: [{ open: app.url }], reset, workflows },
    },
    { DESKHAND_TOKEN: 'letmein', PIN: 'canary-8471', TMPDIR: scratch },
  );
  const club = {
    ...{ app, faults, project, log: '' },
    async start() {
      [club.server, club.log] = [project.start('serve', 'club.workflows.yaml', '--port', '0'), ''];
      club.server.all.on('data', (chunk) => (club.log += chunk));
      await until(() => club.log.includes('Listening'));
      club.url = /http:\S+/.exec(club.log)[0];
    },
    health: async () => (await (await fetch(`${club.url}/health`)).json()).status,
    async post(body, headers = {}) {
      const answer = await fetch(`${club.url}/workflows/join`, {
        method: 'POST',
        headers: { authorization: 'Bearer letmein', 'content-type': 'application/json', ...headers },
        body: JSON.stringify(body),
      });
      return { code: answer.status, retryAfter: answer.headers.get('retry-after'), ...(await answer.json()) };
    },
    async join(name, key) {
      await until(async () => (await club.health()) === 'ready');
      return club.post({ name }, key && { 'idempotency-key': key });
    },
    /** Only this server's own X server has its private folder among its arguments. */
    killDesktop() {
      for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name)))
        try {
          const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8');
          if (command.includes('-rfbport') && command.includes(`${scratch}/`)) process.kill(Number(pid), 'SIGKILL');
        } catch {
          // It has ended meanwhile.
        }
    },
  };
  await club.start();
  return club;
}

test('bad requests touch nothing, values stay text, and neither exists nor a key lets a record in twice', async () => {
  const club = await startClub(LOOK_UP);
  const refused = await Promise.all([
    club.post({ name: 'Ada' }, { authorization: 'Bearer other' }),
    ...[{}, { name: 7 }, { name: 'Ada\n' }, { name: 'Ada', role: 'x' }, { name: '山田' }, []].map((body) =>
      club.post(body),
    ),
    club.post({ name: 'a'.repeat(70_000) }),
  ]);
  expect(refused.map(({ code, requestId }) => requestId && code)).toEqual([401, 400, 400, 400, 400, 400, 400, 413]);
  expect(Object.keys((await (await fetch(`${club.url}/openapi.json`)).json()).paths)).toEqual([
    '/health',
    '/workflows/join',
  ]);

  expect(await club.join('Acme Corp', 'k'), club.log).toMatchObject({ code: 201, values: { number: 4070 } });
  expect(await club.post({ name: 'Other' }), club.log).toMatchObject({ code: 503, retryAfter: '2' });
  expect(await club.join('Acme Corp', 'k')).toMatchObject({ code: 200, values: { number: 4070 } });
  expect(await club.join('Other', 'k')).toMatchObject({ code: 400 });
  const codes = [];
  for (const name of ['Acme', 'Acme', 'acme corp', 'Pay ${PIN}']) codes.push((await club.join(name)).code);
  expect(codes, club.log).toEqual([201, 200, 503, 201]);
  expect(club.app.events).toEqual(['Acme Corp', 'Acme', 'Pay ${PIN}']);
});

test('a failed reset heals, what is not confirmed is 502 for good, across a crash too, and a shutdown finishes its request', async () => {
  const club = await startClub();
  await until(async () => (await club.health()) === 'ready');
  club.faults.down = true;
  expect((await club.join('Ada')).code, club.log).toBe(201);
  await until(async () => (await club.health()) === 'unhealthy');
  expect((await club.post({ name: 'Bob' })).code).toBe(503);
  Object.assign(club.faults, { down: false, mute: true });
  expect((await club.join('Bob', 'mute')).code, club.log).toBe(502);

  club.faults.mute = false;
  club.app.onEvent = () => club.server.kill('SIGKILL');
  await expect(club.join('Cy', 'crash')).rejects.toThrow();
  club.killDesktop();
  await club.start();
  expect([(await club.join('Bob', 'mute')).code, (await club.join('Cy', 'crash')).code]).toEqual([502, 502]);

  club.app.onEvent = () => club.server.kill('SIGTERM');
  expect([(await club.join('Di')).code, (await club.server).exitCode], club.log).toEqual([201, 0]);
  expect(club.app.events).toEqual(['Ada', 'Bob', 'Cy', 'Di']);
});

test(
  'with 50 clients and the desktop killed at random, every 201 is one record and every 503 is none',
  { timeout: 1_800_000 },
  async () => {
    const club = await startClub();
    const [random, answers] = [seeded(9), new Map()];
    const amount = (code) => [...answers.values()].filter((each) => each === code).length;
    let kills = 0;
    const isOver = () => kills >= Number(process.env.KILLS ?? 5) && amount(201) >= 3;
    const client = async (_, index) => {
      for (let round = 0; !isOver(); round++) {
        const name = `Member ${index} of ${round}`;
        answers.set(name, (await club.post({ name }, { 'idempotency-key': name })).code);
        await setTimeout(400 + 10 * index);
      }
    };
    const killer = async () => {
      while (!isOver()) {
        await until(async () => isOver() || (await club.health()) === 'busy');
        const created = amount(201);
        // Every other time, a request gets through first.
        if (kills % 2) await until(() => isOver() || amount(201) > created);
        await setTimeout(random.int(0, 2000));
        club.killDesktop();
        kills++;
      }
    };
    await Promise.all([killer(), ...Array.from({ length: 50 }, client)]);
    const allowed = { 201: [1], 503: [0], 502: [0, 1] };
    const records = (name) => club.app.events.filter((each) => each === name).length;
    expect([...answers].filter(([name, code]) => !allowed[code]?.includes(records(name)))).toEqual([]);
    expect(club.app.events.filter((name) => !answers.has(name))).toEqual([]);
    console.log(`${kills} kills: ${[201, 502, 503].map((code) => `${amount(code)} of ${code}`).join(', ')}`);
  },
);

test('a confirmation that the app takes back is no 201, and one that stays is', async () => {
  const club = await startClub(undefined, false);
  expect((await club.join('Ada Byron')).code).toBe(201);
  const takenBack = await club.join('Mallory');
  expect([takenBack.code >= 500, JSON.stringify(takenBack)]).toEqual([true, expect.stringContaining('Refused')]);
});

test('a value that only a field holds may be in any script, and one that a flow must find on screen may not', async () => {
  const club = await startClub(undefined);
  expect(await club.join('山田'), club.log).toMatchObject({ code: 201 });
  club.server.kill('SIGINT');
  await club.server;
  const steps = [{ click: 'Add', appears: 'Stored as' }, { select: { target: 'Search', option: '${name}' } }];
  club.project.write('playbooks/club.yaml', { flows: { add: { goal: 'Add', steps } } });
  await club.start();
  expect(await club.join('山田'), club.log).toMatchObject({ code: 400 });
  expect(club.app.events).toEqual(['山田']);
});
