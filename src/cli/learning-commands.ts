import type { Command } from 'commander';
import { DEFAULT_OUT } from '../core/package.ts';
import { lazily } from './options.ts';

export function addLearningCommands(program: Command): void {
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
}
