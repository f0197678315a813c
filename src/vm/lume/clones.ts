import { randomBytes } from 'node:crypto';
import { readdir, readFile, rm } from 'node:fs/promises';
import { z } from 'zod';
import { DeskhandError } from '../../core/errors.ts';
import { saveFile, unlessMissing } from '../../core/files.ts';
import { Progress } from '../../core/progress.ts';
import type { LumeConfig } from '../../language/desktop-config.ts';
import { identityOf, statePath } from '../host.ts';
import type { Lume, VmDetails } from './cli.ts';
import { lumeFailed, SETUP } from './errors.ts';

const processSchema = z.object({ pid: z.number().int().positive(), identity: z.string().optional() });
const recordSchema = z.object({
  version: z.literal(1),
  name: z.string().regex(/^deskhand-run-[\w-]+$/),
  owner: processSchema,
  runner: processSchema.optional(),
});
type ProcessMark = z.infer<typeof processSchema>;

export const STOP_MS = 10_000; // For a VM to end after each signal.
const DELETE_MS = 60_000; // For stopping it and deleting its disk.
const pathOf = (name: string): string => statePath('clones', `${name}.json`);
const markOf = async (pid: number): Promise<ProcessMark> => ({ pid, identity: await identityOf(pid) });
const isAlive = async ({ pid, identity }: ProcessMark): Promise<boolean> =>
  !!identity && (await identityOf(pid)) === identity;

/** A VM that Deskhand made. Its record is written first, and nothing without a record is ever deleted. */
export class Clone {
  private constructor(
    private readonly lume: Lume,
    private readonly record: z.infer<typeof recordSchema>,
  ) {}

  static async reserve(lume: Lume): Promise<Clone> {
    const clone = new Clone(lume, {
      version: 1,
      name: `deskhand-run-${randomBytes(5).toString('hex')}`,
      owner: await markOf(process.pid),
    });
    await clone.save();
    return clone;
  }

  static async all(lume: Lume): Promise<Clone[]> {
    const clones: Clone[] = [];
    for (const file of (await unlessMissing(readdir(statePath('clones')))) ?? []) {
      const data: unknown = await readFile(statePath('clones', file), 'utf8')
        .then(JSON.parse)
        .catch(() => undefined);
      const record = recordSchema.safeParse(data).data;
      if (record && file === `${record.name}.json`) clones.push(new Clone(lume, record));
    }
    return clones;
  }

  get name(): string {
    return this.record.name;
  }

  async isAbandoned(): Promise<boolean> {
    return !(await isAlive(this.record.owner));
  }

  async noteRunner(pid: number): Promise<void> {
    this.record.runner = await markOf(pid);
    await this.save();
  }

  /** It has its own deadline, because it must also run after Ctrl-C. */
  async destroy(): Promise<void> {
    const stuck = `Could not delete the VM. The next run tries again, or run: lume delete ${this.name} --force`;
    await new Progress().within(DELETE_MS, ['DESKTOP_UNAVAILABLE', stuck], async (progress) => {
      await this.endRunner(progress);
      const { exitCode, log } = await this.lume.call(['delete', this.name, '--force'], progress);
      if (exitCode !== 0 && !log.includes('not found'))
        throw new DeskhandError('DESKTOP_UNAVAILABLE', `${stuck}\n${lumeFailed('delete', log).message}`);
    });
    await rm(pathOf(this.name), { force: true });
  }

  /** "lume stop" sends these same signals, but can pick the wrong process. */
  private async endRunner(progress: Progress): Promise<void> {
    const { runner } = this.record;
    for (const signal of ['SIGINT', 'SIGKILL'] as const) {
      if (!runner || !(await isAlive(runner))) return;
      process.kill(runner.pid, signal);
      for (const deadline = performance.now() + STOP_MS; performance.now() < deadline && (await isAlive(runner));)
        await progress.pause(100);
    }
  }

  private save(): Promise<void> {
    return saveFile(pathOf(this.name), JSON.stringify(this.record));
  }
}

export async function requireBase(lume: Lume, { base }: LumeConfig, progress: Progress): Promise<VmDetails> {
  const vm = await lume.get(base, progress);
  if (!vm) throw new DeskhandError('DESKTOP_UNAVAILABLE', `There is no base VM named ${base}. ${SETUP}`);
  if (vm.status === 'stopped') return vm;
  const remedy =
    vm.status === 'running' ? `Run: lume stop ${base}` : `Wait for it, or run: lume delete ${base} --force`;
  const problem = `The base VM ${base} is ${vm.status}, and only a stopped one can be used.`;
  throw new DeskhandError('DESKTOP_UNAVAILABLE', `${problem} ${remedy}`);
}

/** Deletes the clones of runs that were killed. Returns their names. One that will not go is left for the next time. */
export async function clearAbandoned(lume: Lume): Promise<string[]> {
  const cleared: string[] = [];
  for (const clone of await Clone.all(lume))
    if (await clone.isAbandoned())
      await clone.destroy().then(
        () => cleared.push(clone.name),
        () => undefined,
      );
  return cleared;
}
