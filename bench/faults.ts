// Careful tests of real apps, behind a proxy that breaks them. The app's database says whether green was right.

import { execa } from 'execa';
import { join } from 'node:path';
import { CAREFUL } from './lib/careful-suites.ts';
import { FAULTS, startFaultProxy } from './lib/fault-proxy.ts';
import { benchProject } from './lib/project.ts';
import { seeded } from './lib/random.ts';
import { Tally } from './lib/tally.ts';
import { withWebApp } from './lib/web-apps.ts';

const NAMES = 'Harbor Meadow Summit Canyon Orchard Glacier Prairie Lagoon Tundra Valley'.split(' ');
const HEALTHY_PER_ROUND = 3;
const SQL = `import sqlite3, sys
db = sqlite3.connect(sys.argv[1], timeout=30, isolation_level=None)
for statement in sys.argv[2].split(';'): rows = db.execute(statement).fetchall()
print(len(rows))`;

/** `sample` is the number of rounds. Each runs every test with every fault, and three times with none. With `warm`, all run once without their faults first. */
export async function run({ folders, sample = 6, warm }) {
  const tally = new Tally();
  const apps = folders.length > 0 ? folders : Object.keys(CAREFUL);
  await Promise.all(
    apps.map((app) => withWebApp(app, (url, folder) => measure(app, url, folder, sample, tally, warm))),
  );
  tally.print();
}

function casesOf({ tests }, rounds) {
  const [cases, random] = [[], seeded(rounds).next];
  for (let round = 0; round < rounds; round++)
    for (const [kind, make] of Object.entries(tests))
      for (const fault of [...Array(HEALTHY_PER_ROUND), ...Object.keys(FAULTS)]) {
        const value = `${NAMES[Math.floor(random() * NAMES.length)]} Crew ${100 + Math.floor(random() * 900)}`;
        const test = make(value);
        if (!(test.hasNoValue && fault === 'truncates the value'))
          cases.push({ ...test, kind, fault, value, random: random() });
      }
  return cases;
}

async function measure(app, url, folder, rounds, tally, isWarm) {
  const [{ database, setUp, signIn }, cases] = [CAREFUL[app], casesOf(CAREFUL[app], rounds)];
  const sql = async (text) => +(await execa('python3', ['-c', SQL, join(folder, database), text])).stdout;
  await setUp?.(url);
  let [running, isHealthy] = [undefined, isWarm];
  const judge = async () => running && (running.isDone = (await sql(running.done)) > 0);
  const proxy = await startFaultProxy(url, async (number) => {
    await judge();
    running = isHealthy ? { ...cases[number], fault: undefined } : cases[number];
    await sql(running.prepare);
    const { undo } = running;
    return Object.assign(running, { undo: () => sql(undo) });
  });
  const tests = cases.map(({ path, steps: [first, ...rest], kind, fault = 'healthy' }, number) => ({
    name: `${number} ${kind}, ${fault}`,
    steps: [{ open: `${proxy.url}${path}?case=${number}`, ...first, timeout: '30s' }, ...rest],
  }));
  const project = benchProject({
    'a.suite.yaml': { strict: true, timeout: '4s', beforeAll: signIn(proxy.url), tests },
  });
  if (isWarm) {
    await project.cli('run', '.', '--no-screenshots').catch(() => undefined);
    for (const { status, attempts } of project.results().tests)
      tally.count('Red in the run that fills the cache', app, status !== 'passed', attempts[0].error?.message);
    isHealthy = false;
  }
  const command = project.cli('run', '.', '--no-screenshots');
  if (process.env.VERBOSE)
    command.stdout.on('data', (text) => process.stdout.write(`${text}`.replace(/^(?=.)/gm, `${app} | `)));
  await command.catch(() => undefined);
  await judge();
  proxy.close();

  for (const [number, { name, status, attempts }] of project.results().tests.entries()) {
    const [{ fault, hasStruck, isDone }, isGreen] = [cases[number], status === 'passed'];
    const detail = `${app} ${name}: ${attempts[0].error?.message ?? status}`;
    if (!hasStruck) tally.count('Red with no fault', app, !isGreen, !isGreen && detail);
    else if (isDone) tally.count('A fault that left the database right', app, true, detail);
    else for (const row of ['Green with a fault', `Green: ${fault}`]) tally.count(row, app, isGreen, isGreen && detail);
    if (!hasStruck) tally.count('Green with no fault, and not in the database', app, isGreen && !isDone);
  }
}
