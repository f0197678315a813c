import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { stringify } from 'yaml';
import { packagePath } from '../../src/core/package.ts';

export const CLI = packagePath('dist/cli/main.js');

const folders = [];
process.once('exit', () => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A project that is deleted at exit, and the real CLI to run in it. */
export function benchProject(files = {}, cli = CLI) {
  const folder = mkdtempSync(join(tmpdir(), 'dh-bench-'));
  folders.push(folder);
  const project = {
    folder,
    write(path, content) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(
        join(folder, path),
        typeof content === 'string' ? content : stringify(content, { aliasDuplicateObjects: false }),
      );
    },
    env: {},
    cli: (...args) =>
      execa(process.execPath, [cli, ...args], {
        cwd: folder,
        env: { ...project.env, DESKHAND_HOME: join(folder, '.home') },
        all: true,
      }),
    async gauge(...args) {
      const options = {
        cwd: folder,
        env: { ...project.env, DESKHAND_HOME: join(folder, '.home') },
        all: true,
        reject: false,
      };
      const { exitCode, all } = await execa(
        process.execPath,
        ['--import', packagePath('bench/lib/gauge.mjs'), CLI, ...args],
        options,
      );
      return { exitCode, output: all, ...JSON.parse(readFileSync(join(folder, 'gauge.json'), 'utf8')) };
    },
    results: () => JSON.parse(readFileSync(join(folder, 'deskhand-results/results.json'), 'utf8')),
  };
  for (const [path, content] of Object.entries(files)) project.write(path, content);
  return project;
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
