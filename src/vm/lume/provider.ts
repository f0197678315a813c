import { DeskhandError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import type { LumeConfig } from '../../language/desktop-config.ts';
import { boot, type RunningVm } from './boot.ts';
import { MAX_GUESTS, type Lume, type VmDetails } from './cli.ts';
import { clearAbandoned, Clone } from './clones.ts';
import { SETUP } from './errors.ts';

/** Boots a new clone of the base VM. Closing its desktop stops and deletes it. */
export async function startClone(lume: Lume, config: LumeConfig, progress: Progress): Promise<RunningVm> {
  await clearAbandoned(lume);
  await requireBase(lume, config, progress);
  const clone = await Clone.reserve(lume);
  try {
    await lume.run(['clone', config.base, clone.name], progress);
  } catch (error) {
    await clone.destroy().catch(() => undefined);
    throw error;
  }
  return boot(
    lume,
    clone.name,
    { timeoutMs: config.bootTimeoutMs, started: (pid) => clone.noteRunner(pid), stopped: () => clone.destroy() },
    progress,
  );
}

export async function requireBase(lume: Lume, { base }: LumeConfig, progress: Progress): Promise<VmDetails> {
  const vm = await lume.get(base, progress);
  if (!vm) throw new DeskhandError('DESKTOP_UNAVAILABLE', `There is no base VM named ${base}. ${SETUP}`);
  if (vm.status === 'stopped') return vm;
  const remedy =
    vm.status === 'running' ? `Run: lume stop ${base}` : `Wait for it, or run: lume delete ${base} --force`;
  throw new DeskhandError(
    'DESKTOP_UNAVAILABLE',
    `The base VM ${base} is ${vm.status}, and only a stopped one can be used. ${remedy}`,
  );
}

export async function freeSlots(lume: Lume, progress: Progress): Promise<number> {
  await clearAbandoned(lume);
  return Math.max(0, MAX_GUESTS - (await lume.runningGuests(progress)).length);
}
