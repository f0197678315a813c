// The suites of the `apps` benchmark through the CLI, with a cold cache and then a warm one, each time on a new app.
import { APP_SUITES } from './lib/app-suites.ts';
import { appProject, runAppSuite } from './lib/app-runs.ts';
import { Tally } from './lib/tally.ts';

export async function run({ folders }) {
  const tally = new Tally();
  const timeShares = {};
  for (const app of folders.length > 0 ? folders : Object.keys(APP_SUITES)) {
    const project = appProject(app);
    const cold = await runAppSuite(app, project, `${app} cold`);
    const warm = await runAppSuite(app, project, `${app} warm`);
    for (const [at, status] of cold.statuses.entries()) {
      tally.count(app, 'Green, cold', status === 'passed');
      tally.count(app, 'Green, warm', warm.statuses[at] === 'passed');
      tally.count(app, 'Same verdict', warm.statuses[at] === status);
    }
    for (const isRight of cold.stored) tally.count(app, 'Stored as meant, cold', isRight);
    for (const isRight of warm.stored) tally.count(app, 'Stored as meant, warm', isRight);
    timeShares[app] = Math.round((100 * warm.ms) / cold.ms);
  }
  tally.addTotals('All');

  const table = tally.table('App');
  const column = 'Warm time, of cold';
  for (const [app, share] of Object.entries(timeShares)) table.rows[app][column] = `${share}%`;
  const shares = Object.values(timeShares);
  table.rows.All[column] = `${Math.min(...shares)}% to ${Math.max(...shares)}%`;
  return [table];
}
