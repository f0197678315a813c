import { expect, test, vi } from 'vitest';
import { CREATE_FLOW, CREATE_STEP } from '../support/app.ts';
import { ledger, memoryApp } from '../support/memory-desktop.ts';
import { memoryProject } from '../support/memory-project.ts';
import { suiteFor } from '../support/project.ts';

// Root can write anywhere, and nobody else can mount a small disk, so the file system is made to refuse.
const disk = vi.hoisted(() => {
  const state = { folder: undefined, code: undefined };
  state.refusing = (module, names) => ({
    ...module,
    ...Object.fromEntries(
      names.map((name) => [
        name,
        (path, ...rest) => {
          if (!state.folder || !String(path).includes(state.folder)) return module[name](path, ...rest);
          const error = Object.assign(new Error(`${state.code}: raw error`), { code: state.code, syscall: 'write' });
          if (name.endsWith('Sync')) throw error;
          return Promise.reject(error);
        },
      ]),
    ),
  });
  return state;
});
vi.mock('node:fs/promises', async (original) => disk.refusing(await original(), ['writeFile', 'appendFile']));
vi.mock('node:fs', async (original) => disk.refusing(await original(), ['writeFileSync', 'appendFileSync']));

test.each([
  ['playbooks', 'EROFS', /read-only/],
  ['playbooks', 'ENOSPC', /full/],
  ['deskhand-results', 'EACCES', /permi/],
  ['deskhand-results', 'ENOSPC', /full/],
])(
  'when %s gives %s, the folder and the remedy are named, and the verdicts are printed',
  async (folder, code, cause) => {
    const app = memoryApp(ledger());
    const tests = { creates: [CREATE_STEP], breaks: [{ see: 'Missing' }] };
    const project = memoryProject(app, {
      'app.suite.yaml': suiteFor(app.url, tests, { vars: { customer: 'Acme' } }),
      'playbooks/app.yaml': { flows: { create: CREATE_FLOW } },
    });
    const before = project.read('playbooks/app.yaml');
    Object.assign(disk, { folder, code });
    const { exitCode, output } = await project.runUnread().finally(() => (disk.folder = undefined));
    expect(output).toMatch(/1 passed, 1 failed/);
    expect(output).toMatch(new RegExp(`Cannot use the folder .*${folder}`));
    expect(output).toMatch(cause);
    expect(output).not.toMatch(/raw error|\n +at /);
    expect(exitCode).toBe(1);
    if (folder === 'playbooks') {
      expect(project.read('playbooks/app.yaml')).toBe(before);
      await project.run('--grep', 'breaks');
      expect(project.yaml('playbooks/app.yaml').flows.create.streak).toBe(1);
    }
  },
);
