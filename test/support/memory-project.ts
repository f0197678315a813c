import { onTestFinished, vi } from 'vitest';
import { program } from '../../src/cli/program.ts';
import { PROVIDERS } from '../../src/vm/providers.ts';
import { useFakeClock } from './fake-clock.ts';
import { memoryDesktop } from './memory-desktop.ts';
import { makeProject, temporaryFolder } from './project.ts';

// One real reader for all the tests of a file, so that each picture is read once.
let reader;
vi.mock('../../src/reader/readers.ts', async (original) => {
  const real = await original();
  return {
    ...real,
    createReader: () => (reader ??= Object.assign(real.createReader(), { close: async () => undefined })),
  };
});
vi.mock('../../src/cli/interrupt.ts', async () => {
  const { Progress } = await import('../../src/core/progress.ts');
  return { interruptibleProgress: () => new Progress() };
});

/** Like makeProject, but `run` happens in this process, on a desktop that shows `app`, by a fake clock. */
export function memoryProject(app, files) {
  const [project, home] = [makeProject(files), process.cwd()];
  useFakeClock();
  vi.stubEnv('DESKHAND_HOME', temporaryFolder());
  vi.stubEnv('DESKHAND_CACHE', '');
  vi.spyOn(PROVIDERS.local, 'start').mockImplementation((_config, _env, progress) => memoryDesktop(app, progress));
  process.chdir(project.folder);
  onTestFinished(() => process.chdir(home));
  project.run = async (...flags) => ({ ...(await project.runUnread(...flags)), ...project.results() });
  project.runUnread = (...flags) => project.inProcess('run', ...flags);
  project.inProcess = async (command, ...flags) => {
    let output = '';
    const print = (text) => !!(output += text);
    const spies = [vi.spyOn(process.stdout, 'write'), vi.spyOn(console, 'error'), vi.spyOn(console, 'log')];
    vi.spyOn(process.stderr, 'write').mockImplementation(() => true);
    for (const spy of spies) spy.mockImplementation(print);
    await program
      .parseAsync([command, '.', '--vm', 'linux', '--no-screenshots', ...flags], { from: 'user' })
      .finally(() => spies.forEach((spy) => spy.mockRestore()));
    const { exitCode } = process;
    process.exitCode = undefined;
    return { exitCode, output };
  };
  return project;
}
