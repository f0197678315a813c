import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { packagePath } from '../core/package.ts';
import { DEFAULT_OUT, failOn, repeated, variable, wholeNumber, withDesktop } from './options.ts';

const { version, description } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as {
  version: string;
  description: string;
};

/** A command's code is loaded when it runs, which keeps the others quick. */
function lazily<M, K extends keyof M>(load: () => Promise<M>, name: K): (...args: unknown[]) => Promise<void> {
  return async (...args) => ((await load())[name] as (...given: unknown[]) => Promise<void>)(...args);
}

export const program = new Command('deskhand').description(description).version(version).exitOverride();

program
  .command('init')
  .description('write a first suite and playbook that run as they are')
  .argument('[folder]', 'where to write them', '.')
  .action(lazily(() => import('./init.ts'), 'init'));

withDesktop(
  program.command('run').description('run suites').argument('[paths...]', 'suites, or folders of *.suite.yaml', ['.']),
)
  .option('--models <file>', 'the models to use (default: models.config.yaml, if there is one)')
  .option('--var <name=value>', 'set a variable; repeatable', variable)
  .option('--out <dir>', 'where results go', DEFAULT_OUT)
  .option('--grep <pattern>', 'only tests whose name matches')
  .option('--retries <n>', 'try a failed test again, on a clean desktop', wholeNumber(0, 100), 0)
  .option('--frozen', 'write no playbook or baseline; save repairs under --out', false)
  .option('--fail-on <statuses>', 'count healed or flaky tests as failures', failOn)
  .option('--allow-irreversible', 'permit steps that are marked irreversible', false)
  .option('--reverify', 'send every expect to the verifier, and drop the baselines that it rejects', false)
  .action(lazily(() => import('./run.ts'), 'run'));

program
  .command('check')
  .description('validate suites, playbooks and configuration, with no desktop or model')
  .argument('[paths...]', 'files or folders', ['.'])
  .option('--var <name=value>', 'a variable that a run would be given; repeatable', variable)
  .action(lazily(() => import('./check.ts'), 'check'));

withDesktop(
  program
    .command('screenshot')
    .description('save a picture of a desktop')
    .argument('[file]', 'a PNG', 'screenshot.png'),
).action(lazily(() => import('./screenshot.ts'), 'screenshot'));

const frames = (): Promise<typeof import('./frames.ts')> => import('./frames.ts');
program
  .command('locate')
  .description('find texts in a picture, exactly as click does')
  .argument('<frame>', 'a PNG')
  .argument('<texts...>')
  .option('--json', 'print JSON')
  .action(lazily(frames, 'locateTexts'));
program
  .command('compare')
  .description('judge pictures against a baseline, exactly as expect does with no model')
  .argument('<frames...>', 'PNGs, each judged alone')
  .requiredOption('--baseline <png>', 'a verified frame; repeatable', repeated)
  .option('--json', 'print JSON')
  .action(lazily(frames, 'compareFrames'));

const playbooks = (): Promise<typeof import('./playbook.ts')> => import('./playbook.ts');
const playbook = program.command('playbook').description('list flows, take in repairs, prune images');
playbook
  .command('list', { isDefault: true })
  .description('list flows with their confidence')
  .argument('[service]')
  .option('--json', 'print JSON')
  .action(lazily(playbooks, 'list'));
playbook
  .command('apply')
  .description('take in the repairs that a --frozen run saved')
  .argument('[dir]', "that run's --out", DEFAULT_OUT)
  .option('--dry-run', 'show the diff, and change nothing')
  .action(lazily(playbooks, 'apply'));
playbook
  .command('prune')
  .description('delete anchor images that no step uses')
  .argument('[paths...]', 'where all the suites are', ['.'])
  .option('--dry-run', 'list them, and delete nothing')
  .action(lazily(playbooks, 'prune'));

const baselines = (): Promise<typeof import('./baseline.ts')> => import('./baseline.ts');
const baseline = program.command('baseline').description('list, show, approve, remove and prune baselines');
baseline
  .command('list', { isDefault: true })
  .description('list baselines with their ids')
  .argument('[filter]', 'an id, or part of a service, test or statement')
  .option('--json', 'print JSON')
  .action(lazily(baselines, 'list'));
baseline
  .command('show')
  .description("draw a baseline's frames with what may change and where the evidence is")
  .argument('<filter>', 'an id, or part of a service, test or statement')
  .option('--out <dir>', 'where the pictures go', DEFAULT_OUT)
  .action(lazily(baselines, 'show'));
baseline
  .command('approve')
  .description('add the screen of a failed expect to its baseline')
  .argument('[test]', "part of the test's name, or its id; needed if several failed")
  .option('--all', 'approve every one')
  .option('--out <dir>', "the run's --out", DEFAULT_OUT)
  .action(lazily(baselines, 'approve'));
baseline
  .command('remove')
  .description('delete a baseline, or one frame of it')
  .argument('<filter>', "an id, a frame's file name, or part of a service, test or statement")
  .option('--all', 'remove every one that matches')
  .action(lazily(baselines, 'remove'));
baseline
  .command('prune')
  .description('delete baselines whose test or statement has gone')
  .argument('[paths...]', 'where all the suites are', ['.'])
  .option('--dry-run', 'list them, and delete nothing')
  .action(lazily(baselines, 'prune'));
