// Goals on other people's apps: learnt once, replayed with no navigator after each kind of change, and repaired.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parse } from 'yaml';
import { packagePath } from '../src/core/package.ts';
import { breakTargets } from './flows/break-target.ts';
import { runEpisode, valuesOf } from './flows/episode.ts';
import { NATIVE_FLOWS } from './flows/native.ts';
import { WEB_FLOWS } from './flows/web.ts';
import { benchProject } from './lib/project.ts';
import { addRetinaDesktop } from './lib/retina-desktop.ts';
import { Tally } from './lib/tally.ts';

const FIRST_APPS = { ...WEB_FLOWS, ...NATIVE_FLOWS };
const NEW_APPS = readdirSync(packagePath('bench/flows/new')).map((file) => basename(file, '.ts'));

/** `set` says which of a goal's values are used. The learning has the first set. */
const CHANGES = {
  values: { set: 1, expects: true },
  slow: { set: 2, delayMs: 2500 },
  rows: { set: 1, hasMoreRows: true },
  panel: { set: 1, isPanelClosed: true },
  dark: { set: 2, isDark: true },
  size: { set: 1, display: '1100x680' },
  retina: { set: 2, isRetina: true },
};
const FOR_FIRST_APPS = ['values', 'slow', 'rows', 'dark', 'size', 'retina'];
const FOR_NEW_APPS = ['values', 'rows', 'panel', 'dark', 'repair'];
const DESKTOPS = 2;

const PASSED = 'Worked';
const WRONG = 'Acted on the wrong thing';

/**
 * `new` takes the apps in bench/flows/new. Names of apps and of changes narrow it down, and `learning` leaves out all changes.
 * With LEARN_AT=2x, the learning is on the Retina screen. CHECKOUT names another built Deskhand to measure.
 */
export async function run({ folders }) {
  const named = (names) => names.filter((name) => folders.includes(name));
  const apps = named([...Object.keys(FIRST_APPS), ...NEW_APPS]);
  if (apps.length === 0) apps.push(...(folders.includes('new') ? NEW_APPS : Object.keys(FIRST_APPS)));
  const changes = named(['learning', ...Object.keys(CHANGES), 'repair']);
  const tally = new Tally();
  const work = async () => {
    for (let name; (name = apps.shift());) {
      const usual = NEW_APPS.includes(name) ? FOR_NEW_APPS : FOR_FIRST_APPS;
      const app = FIRST_APPS[name] ?? (await import(`./flows/new/${name}.ts`));
      await measure({ ...app, name }, changes.length > 0 ? changes : usual, tally);
    }
  };
  await Promise.all(Array.from({ length: +(process.env.DESKTOPS ?? DESKTOPS) }, work));
  const { heading, rows } = tally.table('Run');
  const order = ['learning', ...Object.keys(CHANGES), 'all replays', 'repair', 'next night'];
  return [{ heading, rows: Object.fromEntries(order.filter((row) => rows[row]).map((row) => [row, rows[row]])) }];
}

async function measure(app, changes, tally) {
  const { CHECKOUT, LEARN_AT } = process.env;
  const project = benchProject({}, CHECKOUT && resolve(CHECKOUT, 'dist/cli/main.js'));
  addRetinaDesktop(project);
  const playbook = join(project.folder, `playbooks/${app.name}.yaml`);

  /** Runs the goals that `counts` accepts, and counts those that `isRight` accepts too. */
  async function episode(title, change, { counts = () => true, isRight, movesBefore }) {
    const goals = app.goals.filter(({ goal }) => counts(goal));
    if (goals.length === 0) return;
    const { outcomes, stray } = await runEpisode(project, { ...app, goals }, title, change, movesBefore);
    if (stray.length > 0) console.log(`${title}: ${app.name} also changed ${stray.join(', ')}`);
    const isGreen = ({ status }) => status === 'passed' || status === 'healed';
    const unfinished = outcomes.filter(({ isDone }) => !isDone);
    // A stray change is laid to a goal that was not done, if there is one.
    const blamed = stray.length > 0 && (unfinished[0] ?? outcomes[0]);
    for (const outcome of outcomes) {
      const worked = isGreen(outcome) && outcome.isDone && isRight(outcome);
      const isWrong = outcome === blamed || (isGreen(outcome) && !outcome.isDone);
      tally.count(title, PASSED, worked, !worked && `${app.name}: ${outcome.goal}\n  ${outcome.problem}`);
      tally.count(title, WRONG, isWrong);
      if (!CHANGES[title]) continue;
      tally.count('all replays', PASSED, worked);
      tally.count('all replays', WRONG, isWrong);
    }
  }

  const hasFlow = (goal) =>
    existsSync(playbook) &&
    Object.values(parse(readFileSync(playbook, 'utf8')).flows ?? {}).some((flow) => flow.goal === goal);
  const hadNoModel = ({ modelCalls }) => modelCalls.navigator === 0 && modelCalls.verifier === 0;
  const learning = { set: 0, hasNavigator: true, expects: true, isRetina: LEARN_AT === '2x' };
  await episode('learning', learning, { isRight: ({ goal }) => hasFlow(goal) });
  for (const title of changes.filter((each) => CHANGES[each]))
    await episode(title, CHANGES[title], { counts: hasFlow, isRight: hadNoModel });
  if (!changes.includes('repair') || !existsSync(playbook)) return;

  const values = valuesOf(app.goals, 1);
  const movesBefore = breakTargets(
    playbook,
    app.goals.map(({ goal, moves }) => ({ goal, moves: moves(values) })),
  );
  const counts = (goal) => movesBefore.has(goal);
  await episode('repair', { set: 1, hasNavigator: true }, { counts, isRight: () => true, movesBefore });
  await episode('next night', { set: 2, hasMoreRows: true }, { counts, isRight: hadNoModel });
}
