import type { Command } from 'commander';
import { lazily, repeated, wholeNumber } from './options.ts';

export function addEvidenceCommands(program: Command): void {
  const evaluate = program.command('eval').description('measure a suite over many runs, or screenshot widths');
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
