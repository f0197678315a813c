// The same steps and checks by Deskhand and by Playwright, in turns, on real apps and with new values in each run.
import { resolve } from 'node:path';
import { installPlaywright } from './lib/peers.ts';
import { benchProject, timed } from './lib/project.ts';
import { formatRounded, median } from './lib/tally.ts';
import { deskhand, playwright, releasedCli, testOf } from './speed/contenders.ts';

const APPS = ['directus', 'django', 'gitea'];
const PARTS = ['steps', 'fill', 'secret', 'retina', 'workers'];
const READING_TESTS = 8; // For two workers.

/** Names of apps and of parts narrow it down. CHECKOUT names another built Deskhand to measure. */
export async function run({ folders, sample = 1 }) {
  await installPlaywright();
  const chosen = (names) =>
    names.some((name) => folders.includes(name)) ? names.filter((name) => folders.includes(name)) : names;
  const rows = {};
  const shares = {};
  for (const name of chosen(APPS)) {
    const { start, steps, releaseSteps = steps } = await import(`./speed/${name}.ts`);
    const { cells, timeline } = await start((app) => measure({ ...app, steps, releaseSteps }, chosen(PARTS), sample));
    console.log(name, cells, timeline);
    for (const [title, cell] of Object.entries(cells)) (rows[title] ??= {})[name] = cell;
    for (const [title, ms] of Object.entries(timeline ? sharesOf(timeline) : {}))
      (shares[title] ??= {})[name] = `${formatRounded(ms)} ms (${Math.round((100 * ms) / timeline.all)}%)`;
  }
  return [
    { heading: 'Work, and its target', rows },
    { heading: 'Where the time of a cold step goes', rows: shares },
  ];
}

async function measure(app, parts, sample) {
  const cli = process.env.CHECKOUT && resolve(process.env.CHECKOUT, 'dist/cli/main.js');
  const [ours, theirs] = [deskhand(app, { cli, hasTimeline: !cli }), playwright(app)];
  // The first run of all also warms the app up.
  await theirs();
  const cold = await ours();
  const laps = { warm: [], dom: [] };
  for (let round = 0; round < sample; round++) {
    laps.dom.push(await theirs());
    laps.warm.push(await ours());
  }
  const [warm, dom] = [laps.warm, laps.dom].map((each) => median(each.map(stepTimeOf)));
  const cells = {
    'A step, cold: 2.5x Playwright': ratio(stepTimeOf(cold), dom),
    'A step, warm: 2x Playwright': ratio(warm, dom),
  };
  const whenWarm = async (contender) => (await contender(), contender());
  if (parts.includes('fill')) {
    // The release reads no masked field back, so it gets the password as a secret, and that step is left out.
    const released = await whenWarm(
      deskhand({ ...app, steps: app.releaseSteps }, { cli: await releasedCli(), hasSecret: true }),
    );
    const isCompared = (at) => app.steps[at + 1].fill && app.steps[at + 1].fill.text !== '${PASSWORD}';
    // The release may fail on the way, and then only the steps before that are compared.
    const fillTimeOf = ({ times }) => mean(times.slice(0, released.times.length).filter((_, at) => isCompared(at)));
    cells['`fill`, warm: 0.33x the release 69435cb'] = ratio(median(laps.warm.map(fillTimeOf)), fillTimeOf(released));
  }
  if (parts.includes('secret'))
    cells['With a secret: 1.2x without'] = ratio(
      stepTimeOf(await whenWarm(deskhand(app, { cli, hasSecret: true }))),
      warm,
    );
  if (parts.includes('retina'))
    cells['At 2560x1600: 1.5x 1280x800'] = ratio(stepTimeOf(await whenWarm(deskhand(app, { cli, scale: 2 }))), warm);
  if (parts.includes('workers') && app.readingSteps)
    cells['One worker: 1.6x as long as two'] = await workerRatio(app, cli);
  return { cells, timeline: cold.timeline };
}

const sharesOf = ({ input, app, quiet, proof, all }) => ({
  'Sending input': input,
  'The app answers and draws': app,
  'Required: a quiet screen': quiet,
  'Required: results, choices and scrolling': proof,
  'Perceiving, beyond those waits': all - input - app - quiet - proof,
});

/** The time of the whole command, on tests that do not get in each other's way. */
async function workerRatio({ url, password, reset, readingSteps }, cli) {
  await reset();
  const { signIn, steps } = readingSteps;
  const tests = Array.from({ length: READING_TESTS }, (_, at) => testOf(`test ${at}`, steps));
  const suite = { vars: { url, PASSWORD: password }, beforeAll: testOf('', signIn).steps, tests };
  const project = benchProject({ 'a.suite.yaml': suite }, cli);
  project.env = { DESKHAND_WEBASSEMBLY: '1' };
  const timeWith = (workers) => timed(() => project.cli('run', 'a.suite.yaml', '--workers', `${workers}`));
  await project.cli('run', 'a.suite.yaml', '--grep', 'test 0');
  return ratio(await timeWith(1), await timeWith(2));
}

const mean = (times) => times.reduce((sum, ms) => sum + ms, 0) / times.length;
const stepTimeOf = ({ times, failed }) => (failed ? NaN : mean(times));
const ratio = (ms, otherMs) =>
  ms / otherMs
    ? `${(ms / otherMs).toFixed(2)}x (${formatRounded(ms)} / ${formatRounded(otherMs)} ms)`
    : 'A step failed';
