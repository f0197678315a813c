import type { Command } from 'commander';
import { lazily, repeated, wholeNumber, withEngineOptions } from './options.ts';

export function addAuthoringCommands(program: Command): void {
  const load = (): Promise<typeof import('./studio.ts')> => import('./studio.ts');
  const withStudioOptions = (command: Command): Command =>
    withEngineOptions(command)
      .option('--open <url>', 'begin the recording by opening this page')
      .option('--launch <app>', 'begin the recording by launching this app')
      .option('--name <name>', 'for a test that is saved by Ctrl-C')
      .option('--port <n>', 'where the page listens, on loopback (default: any free port)', wholeNumber(0, 65_535), 0)
      .option('--json', 'open no browser, and print the addresses as one line of JSON');
  withStudioOptions(
    program
      .command('studio')
      .description('a page with the live desktop, to record, step through and review tests')
      .argument('[path]', 'a suite, or a folder of *.suite.yaml', '.'),
  ).action(lazily(load, 'studio'));
  withStudioOptions(
    program
      .command('record')
      .description('record a test by doing it, and add it to a suite')
      .argument('<file>', 'the suite, which need not exist'),
  ).action(lazily(load, 'record'));
  withEngineOptions(
    program.command('mcp').description('an MCP server on standard input and output, for a coding agent to write tests'),
  )
    .option('--project <dir>', 'the folder of the suites (default: the working directory)')
    .option('--suite <file>', 'try steps under the settings of this suite, after its hooks')
    .option('--allow-open <place>', 'permit opening this site, file or folder, or "*" for any; repeatable', repeated)
    .option('--allow-launch <command>', 'permit launching exactly this; repeatable', repeated)
    .option('--allow-shell', 'permit shell steps, any launch and any file of the guest', false)
    .option('--secret <name>', 'an environment variable that steps may type; repeatable', repeated)
    .action(lazily(() => import('./mcp.ts'), 'mcp'));
}
