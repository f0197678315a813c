// Runs careful tests through the CLI behind the fault proxy, and asks the app's database what each of them did.
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { CAREFUL } from './careful-suites.ts';
import { startFaultProxy } from './fault-proxy.ts';
import { USER } from './web-apps.ts';

const SQL = `import sqlite3, sys
db = sqlite3.connect(sys.argv[1], timeout=30, isolation_level=None)
for statement in sys.argv[2].split(';'): rows = db.execute(statement).fetchall()
print(len(rows))`;

/** The phase in which a `data` check takes the place of each test's reload. */
export const WITH_DATA = 'With `data`, and no reload';

/** Green although the database is wrong, or red although no fault struck. */
export const isWrong = ({ isGreen, isDone, hasStruck }) => (isGreen ? !isDone : !hasStruck);

export function describeRun({ app, phase, name, isGreen, isDone, message, output }) {
  const outcome = `${isGreen ? 'green' : 'red'}, and the database is ${isDone ? 'right' : 'wrong'}`;
  return [`${app}, ${phase}, ${name}: ${outcome}.`, ...output, message].filter(Boolean).join('\n');
}

export async function startFaultRunner(app, url, folder) {
  const { database, setUp, signIn } = CAREFUL[app];
  const countRows = async (sql) => +(await execa('python3', ['-c', SQL, join(folder, database), sql])).stdout;
  const forData = { vars: { app: url, database: join(folder, database) }, secrets: ['LOGIN'] };
  const allRuns = [];
  let current;

  // The database is asked as late as possible, just before the next test changes it.
  async function judgeCurrent() {
    if (!current) return;
    current.isDone = (await countRows(current.done)) > 0;
    printIfWrong(current);
    current = undefined;
  }

  await setUp?.(url);
  const proxy = await startFaultProxy(url, async (number) => {
    await judgeCurrent();
    current = allRuns[number];
    await countRows(current.prepare);
    return current;
  });

  function register(phase, test) {
    const index = allRuns.length;
    const name = `case ${index} ${test.kind}, ${test.fault ?? 'healthy'}`;
    allRuns.push({ ...test, app, phase, index, name, output: [], undo: () => countRows(test.undo) });
    return allRuns[index];
  }

  function testOf({ name, index, phase, path, stored, steps: [first, ...rest] }) {
    const later = phase === WITH_DATA ? [...rest.slice(0, -1), { data: stored }] : rest;
    const steps = [{ open: `${proxy.url}${path}?case=${index}`, ...first, timeout: '30s' }, ...later];
    // The tests of a run share the anchors of their service, so each cold test gets a service of its own.
    return { name, steps: phase === 'Cold' ? steps.map((step) => ({ ...step, service: `case-${index}` })) : steps };
  }

  async function run(phase, project, tests) {
    const runs = tests.map((test) => register(phase, test));
    project.write('a.suite.yaml', {
      ...(phase === WITH_DATA && forData),
      timeout: '4s',
      beforeAll: signIn(proxy.url),
      tests: runs.map(testOf),
    });
    project.env = { LOGIN: btoa(`${USER.name}:${USER.password}`), ...(phase === 'Cold' && { DESKHAND_CACHE: 'off' }) };
    const started = performance.now();
    const command = project.cli('run', 'a.suite.yaml', '--no-screenshots', '--allow-host');
    followOutput(command.stdout, runs);
    const { all } = await command.catch((error) => error);
    await judgeCurrent();
    proxy.reset();

    const results = project.results().tests;
    for (const each of runs) {
      const result = results.find(({ name }) => name === each.name);
      if (!result || result.status === 'skipped') throw new Error(`${each.name} did not run:\n${all.slice(-2000)}`);
      each.isGreen = result.status === 'passed';
      each.message = result.attempts[0]?.error?.message;
      printIfWrong(each);
    }
    console.log(`${app}, ${phase}: ${runs.length} runs in ${Math.round((performance.now() - started) / 1000)} s.`);
    return runs;
  }

  return { run, close: proxy.close };
}

/** Takes early verdicts from the terminal, so that a wrong one shows at once. The figures go by results.json. */
function followOutput(stream, runs) {
  let current;
  createInterface({ input: stream }).on('line', (text) => {
    const line = stripVTControlCharacters(text);
    const started = runs.find(({ name }) => name === line.trim());
    if (started) return void (current = started);
    if (!current) return;
    current.output.push(line);
    const status = /^\s*(passed|failed|error)\b/.exec(line)?.[1];
    if (!status) return;
    current.isGreen = status === 'passed';
    printIfWrong(current);
    current = undefined;
  });
}

/** A run is printed once, as soon as both its verdict and the state of the database are known. */
function printIfWrong(run) {
  const isKnown = run.isGreen !== undefined && run.isDone !== undefined;
  if (!process.env.VERBOSE || !isKnown || !isWrong(run) || run.isPrinted) return;
  run.isPrinted = true;
  console.log(`WRONG ${describeRun(run)}`);
}
