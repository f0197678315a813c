// The suites that were written for new apps, round by round. A step that fails is done by hand, so it counts once.
import { packagePath } from '../src/core/package.ts';
import { onStage } from './lib/stage.ts';
import { Tally } from './lib/tally.ts';
import { appsOf, loadApp, readEntries, rounds } from './rounds/files.ts';

/** `folders` are rounds or their apps. With `sample`, each suite runs so many times. */
export async function run({ folders, sample = 1, models }) {
  if (folders[0] === 'first') return [firstTries()];
  const tally = new Tally();
  const apps = (folders.length > 0 ? folders : rounds()).flatMap((each) => (each.includes('/') ? each : appsOf(each)));
  for (const app of apps) {
    const runs = [];
    while (runs.length < sample) runs.push(await runOnce(app, models));
    const [{ failures, problems }, ...later] = runs;
    for (const failure of failures) tally.count(app, 'Steps that worked', !failure);
    for (const problem of problems) tally.count(app, 'Stored as meant', !problem);
    const verdicts = (each) => [...each.failures, ...each.problems].map(Boolean).join();
    for (const each of later)
      tally.count(app, 'Later runs with the same results', verdicts(each) === verdicts(runs[0]));
  }
  tally.addTotals('All');
  return [tally.table('App')];
}

async function runOnce(app, models) {
  const failures = [];
  const say = (line) => process.env.VERBOSE && console.log(`${app}: ${line}`);
  const options = { checkout: packagePath('.'), service: 'app', models };
  const problems = await onStage(await loadApp(app), options, async ({ run, screenshot }) => {
    for (const { step, byHand = [] } of readEntries(app)) {
      const started = performance.now();
      const failure = await run(step);
      failures.push(failure);
      say(`${failures.length}. ${Math.round(performance.now() - started)} ms ${JSON.stringify(step)}`);
      if (!failure) continue;
      say(`  FAILED: ${failure}`);
      await screenshot(packagePath(`deskhand-results/rounds/${app}-${failures.length}.png`));
      for (const each of byHand) await run(each);
    }
  });
  for (const problem of problems.filter(Boolean)) say(problem);
  return { failures, problems };
}

/** As they were noted while the suites were written. */
function firstTries() {
  const rows = rounds().map((round) => {
    const entries = appsOf(round).flatMap(readEntries);
    const count = (...kinds) => `${entries.filter(({ first }) => kinds.includes(first)).length}`;
    const cells = {
      Apps: appsOf(round).join(', ').replaceAll(`${round}/`, ''),
      'Worked as first written': `${count(undefined)} of ${entries.length}`,
      "Deskhand's faults": count('failed', 'wrong click'),
      "The writer's mistakes": count('mistake'),
      'Wrong clicks': count('wrong click'),
    };
    return [round, cells];
  });
  return { heading: 'Round', rows: Object.fromEntries(rows) };
}
