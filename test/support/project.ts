import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { parse, stringify } from 'yaml';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli/main.js');

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'dh-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A user's project in a temporary folder, and the real CLI to run in it. A file given as an object is written as YAML. */
export function makeProject(files = {}, env = {}) {
  const folder = temporaryFolder();
  env = { DESKHAND_HOME: temporaryFolder(), ...env };
  const running = [];
  onTestFinished(() => Promise.all(running.map((child) => child.kill('SIGINT') && child)));
  const project = {
    folder,
    env,
    write(path, content) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(
        join(folder, path),
        typeof content === 'string' || content instanceof Uint8Array ? content : stringify(content),
      );
    },
    read: (path) => readFileSync(join(folder, path), 'utf8'),
    yaml: (path) => parse(project.read(path)),
    has: (path) => existsSync(join(folder, path)),
    /** The bytes of every file under these folders, by path. */
    snapshot(...folders) {
      const entries = folders
        .filter(project.has)
        .flatMap((each) => readdirSync(join(folder, each), { recursive: true, withFileTypes: true }));
      const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
      return Object.fromEntries(paths.sort().map((path) => [relative(folder, path), readFileSync(path, 'latin1')]));
    },
    learnt: () => project.snapshot('playbooks', 'baselines'),
    start(...args) {
      const child = execa(process.execPath, [CLI, ...args], {
        cwd: folder,
        env,
        reject: false,
        all: true,
        forceKillAfterDelay: false,
      });
      running.push(child);
      return child;
    },
    async cli(...args) {
      const { exitCode, all, stdout } = await project.start(...args);
      return { exitCode, output: all, stdout };
    },
    async run(...flags) {
      return { ...(await project.cli('run', '.', ...flags)), ...project.results() };
    },
    results() {
      const results = JSON.parse(project.read('deskhand-results/results.json'));
      const calls = (role) => results.tests.reduce((sum, test) => sum + test.modelCalls[role], 0);
      return {
        results,
        statuses: results.tests.map((test) => test.status),
        errors: results.tests.map((test) => test.attempts.at(-1)?.error),
        calls: { navigator: calls('navigator'), verifier: calls('verifier'), reasoner: calls('reasoner') },
      };
    },
  };
  for (const [path, content] of Object.entries(files)) project.write(path, content);
  return project;
}

/** Those that need no server, with their playbook and baselines. */
export function copyExamples({ folder }) {
  for (const file of readdirSync(join(ROOT, 'examples'), { withFileTypes: true }))
    if (file.isFile()) cpSync(join(ROOT, 'examples', file.name), join(folder, file.name));
  for (const path of ['playbooks/invoices.yaml', 'baselines'])
    cpSync(join(ROOT, path), join(folder, path), { recursive: true });
}

export const NO_CALLS = { navigator: 0, verifier: 0, reasoner: 0 };

/** A suite whose tests each start on `url`. `tests` gives the steps by the test's name. */
export function suiteFor(url, tests, more = {}) {
  return {
    service: 'app',
    before: [{ open: url }],
    ...more,
    tests: Object.entries(tests).map(([name, steps]) => ({ name, steps })),
  };
}
