// Tasks on other people's apps, done at a VNC viewer while `deskhand record` watches, and then replayed as they were saved.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { packagePath } from '../src/core/package.ts';
import { WEB_FLOWS } from './flows/web.ts';
import { startDroppingProxy } from './lib/dropping-proxy.ts';
import { benchProject } from './lib/project.ts';
import { seeded } from './lib/random.ts';
import { Tally } from './lib/tally.ts';
import { addressesOf, connectViewer } from './lib/viewer.ts';

const SCREEN = { middle: [640, 450], top: 90, bottom: 790 };
const WAYS = (process.env.DROPS ?? 'silently confirming').split(' ');

export async function run({ folders }) {
  const tally = new Tally();
  for (const name of folders.length > 0 ? folders : ['django', 'gitea']) await measure(name, tally);
  return [tally.table('App')];
}

async function measure(name, tally) {
  const [{ start, goals }, project, proxy] = [WEB_FLOWS[name], benchProject(), await startDroppingProxy()];
  const vars = Object.fromEntries(
    goals.flatMap(({ values }) => Object.entries(values).map(([key, all]) => [key, all[0]])),
  );
  const files = goals.map((_, at) => `task-${at + 1}.suite.yaml`);
  // Each part has a new app, behind the same address.
  const withApp = (change, work) =>
    start(change, (app) => {
      const url = new URL(app.stepsBefore(goals[0])[0].open).origin;
      proxy.standBefore({ url, facts: app.facts, drops: change.drops });
      return work(app, (data) => JSON.parse(JSON.stringify(data).replaceAll(url, proxy.url)));
    });

  await withApp({ hasNavigator: true }, async ({ hooks, stepsBefore, where }, behindProxy) => {
    for (const [at, goal] of goals.entries()) {
      project.write(files[at], behindProxy({ service: name, ...hooks, before: stepsBefore(goal) }));
      const recording = project.cli('record', files[at], '--json', '--name', `task ${at + 1}`);
      const viewer = await connectViewer((await addressesOf(recording)).vnc);
      await perform(viewer, goal.moves(vars), where, seeded(at));
      await viewer.close();
      recording.kill('SIGINT');
      const { all } = await recording;
      if (goal.stored) followAdvice(project, files[at], all, goal.stored(vars));
      if (process.env.VERBOSE)
        console.log(readFileSync(join(project.folder, files[at]), 'utf8').replace(/^[^]*\ntests:/, ''));
    }
  });
  project.env = { ...Object.fromEntries(secretsOf(project, files).map((secret) => [secret, 'Tr0ub4dor-xyz'])) };

  const replay = (drops) =>
    withApp({ drops }, async ({ facts, folder }) => {
      const before = await facts();
      await project
        .cli(
          'run',
          ...files,
          '--frozen',
          ...(goals.some(({ stored }) => stored)
            ? ['--allow-host', `--var=database=${join(folder, 'db.sqlite3')}`]
            : []),
        )
        .catch(({ all }) => process.env.VERBOSE && !drops && console.log(all));
      const after = await facts();
      const isDone = ({ effects }) =>
        effects(vars).every(
          (each) =>
            (each[0] === '+' ? after : before).includes(each.slice(1)) &&
            (each[0] === '+' || !after.includes(each.slice(1))),
        );
      cpSync(project.folder, packagePath(`deskhand-results/record/${name}-${drops ?? 'healthy'}`), {
        recursive: true,
        filter: (path) => !path.includes('.home'),
      });
      return project.results().tests.map(({ status }, at) => ({ status, isDone: isDone(goals[at]) }));
    });
  const isGreen = (await replay()).map(({ status, isDone }) => status === 'passed' && isDone);
  isGreen.forEach((hit, at) => tally.count(name, 'Green unedited, and done', hit, !hit && `task ${at + 1}`));
  for (const drops of WAYS)
    for (const [at, { status, isDone }] of (await replay(drops)).entries())
      if (isGreen[at])
        tally.count(
          name,
          `Red when dropped ${drops}`,
          status === 'failed' && !isDone,
          status !== 'failed' && `task ${at + 1} is ${status}`,
        );
  proxy.close();
}

/** Adds the `data` check that saving has suggested to the test's last step. */
function followAdvice(project, file, output, data) {
  if (!output.includes('data: {')) throw new Error(`Saving ${file} suggested no data check:\n${output}`);
  const suite = parseDocument(readFileSync(join(project.folder, file), 'utf8'));
  suite.getIn(['tests', 0, 'steps']).items.at(-1).set('data', data);
  project.write(file, suite.toString());
}

const secretsOf = ({ folder }, files) =>
  files.flatMap((file) =>
    [...readFileSync(join(folder, file), 'utf8').matchAll(/\$\{([A-Z_\d]+)\}/g)].map(([, name]) => name),
  );

async function perform(viewer, moves, where, random) {
  for (const move of moves) {
    const [[kind, value]] = Object.entries(move);
    if (kind === 'type') await viewer.type(value);
    else if (kind === 'key') await viewer.press(value.replace(' ', '+'));
    else {
      const box = typeof value === 'string' ? await inView(viewer, value, where) : value;
      const place = [box.x + box.width * (0.2 + 0.6 * random.next()), box.y + box.height * (0.3 + 0.4 * random.next())];
      await viewer.click(place, kind === 'doubleClick' ? 2 : 1, kind === 'rightClick' ? 'right' : 'left');
    }
  }
  await viewer.wait(1000);
}

async function inView(viewer, query, where) {
  for (let tries = 0; tries < 20; tries++) {
    const box = await where(query);
    if (box && box.y > SCREEN.top && box.y + box.height < SCREEN.bottom) return box;
    if (box) await viewer.scroll([1240, SCREEN.middle[1]], box.y > SCREEN.top ? 'down' : 'up', 3);
  }
  throw new Error(`${query} is not on the page.`);
}
