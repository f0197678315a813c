import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { asDeskhandError, DeskhandError } from '../core/errors.ts';
import { requireWritable, withLock } from '../core/files.ts';
import { inlineYaml } from '../language/step-text.ts';
import { SUITE_SUFFIX } from '../language/suite.ts';
import { printable } from '../report/terminal.ts';
import { findSuites } from '../runner/project.ts';
import type { RunSettings } from '../runner/run.ts';
import { serveStudio } from '../studio/http.ts';
import { Studio, type Notice } from '../studio/studio.ts';
import { findProgram } from '../vm/host.ts';
import { interruptibleProgress } from './interrupt.ts';

interface Flags extends RunSettings {
  var?: Map<string, string>;
  port: number;
  json?: boolean;
  name?: string;
  open?: string;
  launch?: string;
}

const NEW_SUITE = 'recorded.suite.yaml';

export async function studio(path: string, flags: Flags): Promise<void> {
  const isFile = /\.ya?ml$/i.test(path);
  const suites = (): Promise<string[]> => (isFile && !existsSync(path) ? Promise.resolve([]) : findSuites([path]));
  await present(isFile ? path : ((await suites())[0] ?? join(path, NEW_SUITE)), suites, flags, false);
}

export async function record(file: string, flags: Flags): Promise<void> {
  if (!/\.ya?ml$/i.test(file)) throw new DeskhandError('BAD_OPTION', `Give the file of a suite, such as ${NEW_SUITE}.`);
  if (!SUITE_SUFFIX.test(file)) console.error(`Warning: "deskhand run ." finds only files that end in .suite.yaml.`);
  // Nobody should find out after the recording.
  await requireWritable(file);
  await withLock(resolve(file), () => Promise.resolve());
  await present(file, () => Promise.resolve([]), flags, true);
}

async function present(
  file: string,
  suites: () => Promise<string[]>,
  flags: Flags,
  isRecorder: boolean,
): Promise<void> {
  const progress = interruptibleProgress(() =>
    own.isRecording || own.draft.steps.length > 0 ? 'the recording' : undefined,
  );
  const own: Studio = new Studio(file, { ...flags, vars: flags.var ?? new Map() }, progress);
  const log = (text: string): void => (flags.json ? console.error : console.log)(printable(text));
  own.on('notice', ({ text }: Notice) => log(text));
  await own.viewers.listen();
  const server = await serveStudio(own, flags.port, suites).catch((error: unknown) => {
    own.viewers.close();
    throw error;
  });
  try {
    await own.inTurn('Starting a desktop', () => start(own, flags, isRecorder));
    if (flags.json) console.log(JSON.stringify({ studio: server.url, vnc: own.viewers.url }));
    else {
      log(
        `Studio: ${server.url}\nFor any VNC viewer: ${own.viewers.url}\nPress Ctrl-C to ${isRecorder ? `add the test to ${file}` : 'stop'}.`,
      );
      showInBrowser(server.url);
    }
    const finished = isRecorder ? [once(own, 'saved')] : [];
    if (!progress.signal.aborted) await Promise.race([once(progress.signal, 'abort'), ...finished]);
  } finally {
    await own.close(flags.name).finally(() => server.close());
  }
}

/** The studio is also for mending a suite whose hooks fail, so there that is only a message. */
async function start(own: Studio, { open, launch }: Flags, isRecorder: boolean): Promise<void> {
  try {
    await own.open(own.file, true);
  } catch (error) {
    if (isRecorder || !own.live?.desktop) throw error;
    own.tell(asDeskhandError(error).describe(), true);
  }
  for (const [key, value] of Object.entries({ launch, open }))
    if (value) await own.tryStep(`${key}: ${inlineYaml(value)}`, true);
  if (isRecorder) await own.startRecording();
}

function showInBrowser(url: string): void {
  const opener =
    process.platform === 'darwin'
      ? findProgram(['open'])
      : (process.env.DISPLAY ?? process.env.WAYLAND_DISPLAY) && findProgram(['xdg-open']);
  if (opener && process.stdout.isTTY) spawn(opener, [url], { detached: true, stdio: 'ignore' }).unref();
}
