import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { asDeskhandError, DeskhandError, hasCode } from '../core/errors.ts';
import { requireWritable, withLock } from '../core/files.ts';
import { inlineYaml } from '../language/step-text.ts';
import { SUITE_SUFFIX } from '../language/suite.ts';
import { printable } from '../report/terminal.ts';
import { findSuites } from '../runner/project.ts';
import type { RunSettings } from '../runner/run.ts';
import { serveStudio } from '../studio/http.ts';
import type { Notice } from '../studio/page/state.ts';
import { STARTING, Studio } from '../studio/studio.ts';
import { SuiteFiles } from '../studio/suite-files.ts';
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
    own.drafting.recorder || own.drafting.draft.steps.length > 0 ? 'the recording' : undefined,
  );
  const own: Studio = new Studio(
    resolve(file),
    new SuiteFiles(file, suites),
    { ...flags, vars: flags.var ?? new Map() },
    progress,
  );
  const log = (text: string): void => (flags.json ? console.error : console.log)(printable(text));
  own.on('notice', ({ text }: Notice) => log(text));
  await own.stage.viewers.listen();
  const server = await serveStudio(own, flags.port, isRecorder).catch((error: unknown) => {
    own.stage.viewers.close();
    throw error;
  });
  try {
    await own.inTurn(STARTING, () => start(own, flags, isRecorder));
    if (flags.json) console.log(JSON.stringify({ studio: server.url, vnc: own.stage.viewers.url }));
    else {
      log(
        `Studio: ${server.url}\nFor any VNC viewer: ${own.stage.viewers.url}\nPress Ctrl-C to ${isRecorder ? `add the test to ${file}` : 'stop'}.`,
      );
      showInBrowser(server.url);
    }
    const finished = isRecorder ? [once(own, 'saved')] : [];
    if (!progress.signal.aborted) await Promise.race([once(progress.signal, 'abort'), ...finished]);
  } finally {
    await own.close(flags.name).finally(() => server.close());
  }
}

/** The studio is also for mending a suite, so there a mistake, an unset secret or a hook that fails is only a message. */
async function start(own: Studio, { open, launch }: Flags, isRecorder: boolean): Promise<void> {
  try {
    await own.open();
  } catch (error) {
    if (isRecorder || hasCode(error, 'INTERRUPTED')) throw error;
    own.tell(asDeskhandError(error).describe(), true);
    if (!own.stage.isAlive) return;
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
