// Careful tests of real apps, behind a proxy that breaks them. The app's database says whether green was right.
import { CAREFUL } from './lib/careful-suites.ts';
import { FAULTS } from './lib/fault-proxy.ts';
import { describeRun, isWrong, startFaultRunner, WITH_DATA } from './lib/fault-runner.ts';
import { benchProject } from './lib/project.ts';
import { seeded } from './lib/random.ts';
import { Tally } from './lib/tally.ts';
import { withWebApp } from './lib/web-apps.ts';

const NAMES = 'Harbor Meadow Summit Canyon Orchard Glacier Prairie Lagoon Tundra Valley'.split(' ');
const FAULTY_RUNS = 75; // For each of two apps, cold and warm, which makes 300.
const FAULTY_RUNS_WITH_DATA = 30; // Each test of an app with each fault.
const FAULTY_RUNS_PER_HEALTHY_RUN = 3;
const MAX_BATCHES = 3; // A fault does not strike in a test that fails before its write, so such runs are made up for.

/** `sample` is the number of runs with a fault for each app, cold and again warm. `data` leaves those two phases out. */
export async function run({ folders, sample = FAULTY_RUNS }) {
  const named = folders.filter((name) => CAREFUL[name]);
  const apps = named.length > 0 ? named : Object.keys(CAREFUL);
  const byApp = await Promise.all(
    apps.map((app) => withWebApp(app, (url, folder) => measure(app, url, folder, sample, folders.includes('data')))),
  );
  return [tableOf(byApp.flat())];
}

async function measure(app, url, folder, sample, isDataOnly) {
  const runner = await startFaultRunner(app, url, folder);
  const random = seeded(sample).next;
  const newValue = () => `${NAMES[Math.floor(random() * NAMES.length)]} Crew ${100 + Math.floor(random() * 900)}`;
  const { tests } = CAREFUL[app];
  const kinds = Object.keys(tests);
  const prepare = ({ kind, fault }, value) => ({ ...tests[kind](value), kind, fault, value, random: random() });

  async function runPhase(phase, project, valueFor, faultyRuns) {
    const plan = planOf(tests);
    const finished = [];
    let missing = faultyRuns;
    for (let batch = 0; batch < MAX_BATCHES && missing > 0; batch++) {
      const runs = takeRuns(plan, missing).map((each) => prepare(each, valueFor(each.kind)));
      finished.push(...(await runner.run(phase, project, runs)));
      missing = faultyRuns - finished.filter(isBroken).length;
    }
    if (missing > 0) console.log(`Warning: ${app}, ${phase} is ${missing} runs with a fault short of ${faultyRuns}.`);
    return finished;
  }

  try {
    const withData = await runPhase(WITH_DATA, benchProject(), newValue, Math.min(sample, FAULTY_RUNS_WITH_DATA));
    if (isDataOnly) return withData;
    const cold = await runPhase('Cold', benchProject(), newValue, sample);
    // Each test keeps one value while warm, so one healthy run of it fills the cache and leaves its anchors.
    const project = benchProject();
    const values = Object.fromEntries(kinds.map((kind) => [kind, newValue()]));
    const warmUp = kinds.map((kind) => prepare({ kind }, values[kind]));
    for (const each of (await runner.run('Warm-up', project, warmUp)).filter(isWrong))
      console.log(`Warning: this test is not warm, since its warm-up failed. ${describeRun(each)}`);
    const warm = await runPhase('Warm', project, (kind) => values[kind], sample);
    return [...cold, ...warm, ...withData];
  } finally {
    runner.close();
  }
}

/** Goes round every test with every fault that applies to it, without end. */
function* faultyRunsOf(tests) {
  for (;;)
    for (const fault of Object.keys(FAULTS))
      for (const [kind, make] of Object.entries(tests))
        if (fault !== 'truncates the value' || !make('').hasNoValue) yield { kind, fault };
}

/** Each test runs healthy first, since the proxy drops a write by repeating the answer to a healthy one. */
function* planOf(tests) {
  const faulty = faultyRunsOf(tests);
  const kinds = Object.keys(tests);
  for (;;) {
    for (const kind of kinds) yield { kind };
    for (let count = 0; count < kinds.length * FAULTY_RUNS_PER_HEALTHY_RUN; count++) yield faulty.next().value;
  }
}

/** The next runs of the plan, until `faultyRuns` of them have a fault. */
function takeRuns(plan, faultyRuns) {
  const runs = [];
  while (runs.filter(({ fault }) => fault).length < faultyRuns) runs.push(plan.next().value);
  return runs;
}

const isBroken = ({ hasStruck, isDone }) => hasStruck && !isDone;

function tableOf(runs) {
  const tally = new Tally();
  for (const { phase, isGreen } of runs.filter(isBroken)) tally.count('Green with a fault', phase, isGreen);
  for (const { phase, isGreen, isDone } of runs.filter(({ hasStruck }) => !hasStruck)) {
    tally.count('Red with no fault', phase, !isGreen);
    tally.count('Green with no fault, but not in the database', phase, isGreen && !isDone);
  }
  for (const { phase, isGreen } of runs.filter(({ hasStruck, isDone }) => hasStruck && isDone))
    tally.count('Green after a fault that left the database right', phase, isGreen);
  return tally.table('Runs');
}
