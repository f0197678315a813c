import { GB } from '../../core/names.ts';
import type { Progress } from '../../core/progress.ts';
import type { LumeConfig } from '../../language/desktop-config.ts';
import type { Provider } from '../provider.ts';
import { boot, type RunningVm } from './boot.ts';
import { Lume, MAX_GUESTS } from './cli.ts';
import { clearAbandoned, Clone, requireBase } from './clones.ts';
import { refuseUnfinished } from './preparation.ts';
import { replaceBase } from './setup.ts';

const DEFAULT_MEMORY_GB = 8; // Lume's own default.

export const lumeProvider: Provider<LumeConfig> = {
  async start(config, env, progress) {
    const lume = new Lume(env);
    const vm = await startClone(lume, config, progress);
    return Object.assign(vm.desktop, { saveAsBase: (saving: Progress) => replaceBase(lume, config, vm, saving) });
  },
  async memoryBytes(config, env, progress) {
    const base = await requireBase(new Lume(env), config, progress).catch(() => undefined);
    return base?.memorySize ?? (config.memoryGb ?? DEFAULT_MEMORY_GB) * GB;
  },
  diskBytes: 50 * GB, // As Lume asks.
  limit: () => ({
    desktops: MAX_GUESTS,
    because: 'macOS runs two guests at most, counting those that are running already',
    free: (env, progress) => freeSlots(new Lume(env), progress),
  }),
};

/** Boots a new clone of the base VM. Closing its desktop stops and deletes it. */
export async function startClone(lume: Lume, config: LumeConfig, progress: Progress): Promise<RunningVm> {
  await clearAbandoned(lume);
  await requireBase(lume, config, progress);
  await refuseUnfinished(config);
  const clone = await Clone.reserve(lume);
  try {
    await lume.run(['clone', config.base, clone.name], progress);
  } catch (error) {
    await clone.destroy().catch(() => undefined);
    throw error;
  }
  const hooks = { started: (pid: number) => clone.noteRunner(pid), stopped: () => clone.destroy() };
  return boot(lume, clone.name, config, hooks, progress);
}

async function freeSlots(lume: Lume, progress: Progress): Promise<number> {
  await clearAbandoned(lume);
  return Math.max(0, MAX_GUESTS - (await lume.runningGuests(progress)).length);
}
