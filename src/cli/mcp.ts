import { once } from 'node:events';
import { statSync } from 'node:fs';
import { Writable } from 'node:stream';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { loadSuiteToExtend, parseSuiteToExtend } from '../authoring/suite-file.ts';
import { DeskhandError } from '../core/errors.ts';
import { launchOf } from '../mcp/permissions.ts';
import { grantsOfProject } from '../mcp/project-grants.ts';
import { createServer } from '../mcp/server.ts';
import { printable } from '../report/terminal.ts';
import { loadDesktopConfig } from '../runner/project.ts';
import type { RunSettings } from '../runner/run.ts';
import { interruptibleProgress } from './interrupt.ts';

interface Flags extends RunSettings {
  var?: Map<string, string>;
  project?: string;
  suite?: string;
  allowShell: boolean;
  allowOpen?: string[];
  allowLaunch?: string[];
  secret?: string[];
}

const NO_SUITE = 'mcp.yaml'; // It only gives a place for relative paths, and a service.

/** From here on, whatever else prints goes to standard error. */
function takeStandardOutput(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  // A client that has gone shows as the end of the input.
  return new Writable({ write: (chunk: Buffer, _, done) => void write(chunk, () => done()) });
}

export async function mcp(flags: Flags): Promise<void> {
  const output = takeStandardOutput();
  const progress = interruptibleProgress();
  const {
    project = '.',
    var: vars = new Map<string, string>(),
    allowShell,
    allowOpen = [],
    allowLaunch = [],
    secret = [],
  } = flags;
  if (!statSync(project, { throwIfNoEntry: false })?.isDirectory())
    throw new DeskhandError(
      'BAD_OPTION',
      `There is no folder named ${project}. Give --project the folder of your suites.`,
    );
  process.chdir(project);
  await loadDesktopConfig(flags);
  const warn = (text: string): void => console.error(printable(text));
  const suite = flags.suite ? await loadSuiteToExtend(flags.suite) : parseSuiteToExtend('', NO_SUITE);
  const own = await grantsOfProject(suite, vars, warn);
  const grants = {
    allowShell,
    places: [...allowOpen, ...own.places],
    launches: [...allowLaunch.map((app) => launchOf({ app }, (word) => word)), ...own.launches],
    secrets: [...new Set([...secret, ...suite.secrets, ...own.secrets])],
  };
  const { server, close } = createServer(suite, { ...flags, vars }, grants, warn);
  const ended = Promise.race([once(process.stdin, 'end'), once(progress.signal, 'abort')]);
  await server.connect(new StdioServerTransport(process.stdin, output));
  if (!progress.signal.aborted) await ended.catch(() => undefined);
  await server.close().finally(close);
  process.stdin.destroy();
}
