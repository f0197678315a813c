import { GB } from '../core/names.ts';
import type { Progress } from '../core/progress.ts';
import { connectDesktop, type Desktop } from '../desktop/desktop.ts';
import type { DesktopConfig } from '../language/desktop-config.ts';
import { attach } from './kept/keep.ts';
import { findKept, keyOf } from './kept/state.ts';
import { restoreBase, saveBase } from './local/base.ts';
import { LocalGuest } from './local/guest.ts';
import { Session } from './local/session.ts';
import { Lume } from './lume/cli.ts';
import { freeSlots, requireBase, startClone } from './lume/provider.ts';
import { replaceBase } from './lume/setup.ts';

/** The desktop that "vm start" keeps, or else a new one. `env` is what a provider's programs may see: it must hold no secret. */
export async function openDesktop(
  config: DesktopConfig,
  env: NodeJS.ProcessEnv,
  purpose: 'drive' | 'look',
  progress: Progress,
): Promise<Desktop> {
  const kept = await findKept(keyOf(config));
  return kept ? attach(kept, purpose, progress) : startDesktop(config, env, progress);
}

export async function startDesktop(
  config: DesktopConfig,
  env: NodeJS.ProcessEnv,
  progress: Progress,
): Promise<Desktop> {
  if (config.provider === 'vnc')
    return connectDesktop(config.url, progress, { os: config.os, compress: config.compress, borrowed: true });
  if (config.provider === 'lume') {
    const lume = new Lume(env);
    const vm = await startClone(lume, config, progress);
    vm.desktop.saveAsBase = (saving) => replaceBase(lume, config, vm, saving);
    return vm.desktop;
  }
  const session = await Session.start(config.display, progress);
  try {
    const [{ base }, guest] = [config, new LocalGuest(session)];
    if (base) await restoreBase(base, session);
    const desktop = await connectDesktop(session.address, progress, {
      kind: 'x',
      guest,
      release: () => session.stop(),
    });
    if (base) desktop.saveAsBase = (saving) => saveBase(base, session, guest, saving);
    return desktop;
  } catch (error) {
    await session.stop();
    throw error;
  }
}

/** How many of this desktop can run at once, and why no more. */
export async function capacityOf(
  config: DesktopConfig,
  env: NodeJS.ProcessEnv,
  progress: Progress,
): Promise<{ desktops: number; because: string }> {
  if (await findKept(keyOf(config))) return { desktops: 1, because: 'the desktop is the one that "vm start" keeps' };
  if (config.provider === 'vnc') return { desktops: 1, because: 'a VNC address is one desktop' };
  if (config.provider === 'local') return { desktops: Infinity, because: '' };
  // With none free, or no answer, starting one gives the better message.
  const slots = await freeSlots(new Lume(env), progress).catch(() => 0);
  return {
    desktops: Math.max(1, slots),
    because: 'macOS runs two guests at most, counting those that are running already',
  };
}

/** How much of this machine's memory one desktop takes. */
export async function memoryOf(config: DesktopConfig, env: NodeJS.ProcessEnv, progress: Progress): Promise<number> {
  if (config.provider !== 'lume') return config.provider === 'local' ? GB : 0;
  const base = await requireBase(new Lume(env), config, progress).catch(() => undefined);
  return base?.memorySize ?? (config.memoryGb ?? 8) * GB;
}
