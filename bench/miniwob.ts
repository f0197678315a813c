// Success on MiniWoB++ through the real CLI: cold, and then with what that taught, on other seeds.
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { execa } from 'execa';
import { stringify } from 'yaml';
import { packagePath } from '../src/core/package.ts';
import { loadModelsConfig } from '../src/runner/project.ts';
import { launchBrowser, openPage } from './lib/browser.ts';
import { serveMiniwob, TASKS, valuesIn } from './lib/miniwob.ts';
import { Tally } from './lib/tally.ts';

/** Knows each solution from the page itself. It shows how well playbooks carry over, and nothing about any model. */
async function scriptedNavigator(site, folder) {
  const navigator = { moves: [], file: join(folder, 'scripted.yaml') };
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') return response.writeHead(404).end();
    await json(request);
    const move = navigator.moves.shift();
    const at = move && site.places[move]?.map((value, axis) => Math.round((1000 * value) / [1280, 800][axis]));
    const action = !move ? 'finished()' : at ? `click(start_box='(${at})')` : `type(content='${move.slice(1)}')`;
    response.end(JSON.stringify({ choices: [{ message: { content: `Action: ${action}` } }] }));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  writeFileSync(
    navigator.file,
    stringify({ navigator: { api: 'openai', url, model: 'script', dialect: 'ui-tars-1.0' } }),
  );
  return navigator;
}

async function navigatorName(file) {
  return (await loadModelsConfig(file)).navigator?.model ?? 'No navigator';
}

export async function run({ models, sample = 3 }) {
  const [site, browser, tally] = [await serveMiniwob(), await launchBrowser(), new Tally()];
  const [page, folder] = [await openPage(browser), mkdtempSync(join(tmpdir(), 'miniwob-'))];
  const scripted = models ? undefined : await scriptedNavigator(site, folder);
  const deskhand = (...args) =>
    execa(process.execPath, [packagePath('dist/cli/main.js'), ...args], {
      cwd: folder,
      env: { DESKHAND_HOME: folder },
      reject: false,
    });
  console.log(models ? `With the models of ${models}` : 'With a scripted navigator that knows each solution');

  async function episode(row, task, seed, ...flags) {
    const [goal, solution] = TASKS[task];
    await page.goto(site.urlOf(task, seed));
    await page.waitForFunction('core.ept0');
    const vars = valuesIn(goal, await page.textContent('#query'));
    await page.goto('about:blank');
    const steps = [{ open: site.urlOf(task, seed) }, { do: goal, appears: 'Task solved', timeout: '3s' }];
    const suite = { service: task, vars, budget: { actions: 8, time: '15m' }, tests: [{ name: task, steps }] };
    writeFileSync(join(folder, 'task.suite.yaml'), stringify(suite));
    if (scripted) scripted.moves = solution(vars);
    site.reward = undefined;
    await deskhand('run', 'task.suite.yaml', ...flags);
    const { tests, errors } = JSON.parse(readFileSync(join(folder, 'deskhand-results/results.json'), 'utf8'));
    if (errors.length > 0) throw new Error(errors[0].message);
    const [isGreen, isSolved] = [/passed|healed/.test(tests[0].status), site.reward > 0];
    const { error, steps: done } = tests[0].attempts.at(-1);
    const failure = (error?.message ?? done.at(-1).warnings[0])?.slice(0, 160).replaceAll('\n', ' ');
    tally.count(row, 'Solved', isSolved, failure && `${task} ${JSON.stringify(vars)}: ${failure}`);
    tally.count(row, 'Wrong answer', site.reward <= 0);
    tally.count(row, 'Green but not solved', isGreen && !isSolved);
    tally.count(row, 'Solved with no model', isSolved && Object.values(tests[0].modelCalls).every((calls) => !calls));
  }

  await deskhand('vm', 'start');
  try {
    for (const task of Object.keys(TASKS)) {
      await episode('cold', task, 1, '--models', models ?? scripted.file);
      // A scripted navigator would only heal by starting over.
      for (let seed = 2; seed <= 1 + sample; seed++)
        await episode('other seeds', task, seed, '--frozen', ...(models ? ['--models', models] : []));
    }
  } finally {
    await deskhand('vm', 'stop');
    await browser.close();
    site.close();
    if (process.env.VERBOSE) console.log(`The playbooks are in ${folder}.`);
    else rmSync(folder, { recursive: true });
  }
  return [tally.table(models ? await navigatorName(models) : 'Scripted navigator')];
}
