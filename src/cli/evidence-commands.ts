import type { Command } from 'commander';
import { DEFAULT_OUT } from '../core/package.ts';
import { lazily, repeated, wholeNumber, withRunOptions } from './options.ts';

export function addEvidenceCommands(program: Command): void {
  const skills = program.command('skills').description('list and lock what the navigator is given to read');
  const loadSkills = (): Promise<typeof import('./skills.ts')> => import('./skills.ts');
  skills
    .command('list', { isDefault: true })
    .description('list the skills, and check them and the built-in prompts against their locks')
    .action(lazily(loadSkills, 'list'));
  skills.command('lock').description('pin the skills as they are now').action(lazily(loadSkills, 'lock'));

  const recording = program
    .command('recording')
    .description('replay what "run --record" kept, with no desktop or model');
  const loadRecording = (): Promise<typeof import('./recording.ts')> => import('./recording.ts');
  recording
    .command('verify')
    .description('recompute prompts, parsing, the gate and decisions, and show any drift')
    .argument('[paths...]', 'recordings, or folders of them', [DEFAULT_OUT])
    .action(lazily(loadRecording, 'verify'));
  recording
    .command('accept')
    .description('make the drift that verify shows the new record')
    .argument('<paths...>', 'recordings, or folders of them')
    .action(lazily(loadRecording, 'accept'));

  const evaluate = program.command('eval').description('measure a suite over many runs, or screenshot widths');
  withRunOptions(
    evaluate
      .command('runs', { isDefault: true })
      .description('repeat suites, or read recordings, and report rates, time and cost')
      .argument('<paths...>', 'suites, recordings, or folders of either')
      .option('--repeat <n>', 'how often to run the suites (default: 5)', wholeNumber(1, 10_000))
      .option('--json', 'print JSON'),
  ).action(lazily(() => import('./eval.ts'), 'evalRuns'));
  evaluate
    .command('widths')
    .description('find the smallest screenshot that keeps every text that a check needs')
    .argument('[paths...]', 'folders of baselines or recordings, or PNGs', ['baselines'])
    .option('--text <text>', 'a text that must stay legible; repeatable', repeated)
    .option('--widths <list>', 'the widths to try, such as 1280,1024', (list) =>
      list.split(',').map((width) => wholeNumber(224, 8192)(width.trim())),
    )
    .option('--json', 'print JSON')
    .action(lazily(() => import('./widths.ts'), 'evalWidths'));
}
