import { fork } from 'node:child_process';
import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { DeskhandError, type ErrorCode } from '../../core/errors.ts';
import { withLock } from '../../core/files.ts';
import type { Progress } from '../../core/progress.ts';
import { connectDesktop, type Desktop } from '../../desktop/desktop.ts';
import type { DesktopConfig } from '../../language/desktop-config.ts';
import { identityOf } from '../host.ts';
import { claim, remoteGuest } from './remote-guest.ts';
import { findKept, keptPath, keyOf, makeKeptFolder, type Kept } from './state.ts';

const STOP_MS = 120_000; // The holder may have a VM to stop and delete.

export interface Order {
  name: string;
  config: DesktopConfig;
}
export interface Report {
  error?: { code: ErrorCode; message: string };
}

/** Starts a holder for the desktop, unless it has one. */
export async function keep(order: Order, progress: Progress): Promise<Kept> {
  const key = keyOf(order.config);
  await makeKeptFolder();
  return withLock(keptPath(key, 'start'), async () => {
    const running = await findKept(key);
    if (running) return running;
    const log = await open(keptPath(key, 'log'), 'w');
    const holder = fork(new URL('holder.js', import.meta.url), {
      detached: true,
      stdio: ['ignore', log.fd, log.fd, 'ipc'],
    });
    await log.close();
    holder.send(order);
    const died = once(holder, 'exit').then((): [Report] => [
      { error: { code: 'DESKTOP_UNAVAILABLE', message: `The holder stopped. Its log is ${keptPath(key, 'log')}` } },
    ]);
    try {
      const [{ error }] = await progress.race(Promise.race([once(holder, 'message') as Promise<[Report]>, died]));
      if (error) throw new DeskhandError(error.code, error.message);
    } finally {
      // Until it has reported, the holder takes this for the order to stop.
      if (holder.connected) holder.disconnect();
      holder.unref();
    }
    return (await findKept(key))!;
  });
}

export async function release({ pid, identity }: Kept, progress: Progress): Promise<void> {
  process.kill(pid, 'SIGTERM');
  const stuck = `The holder, process ${pid}, did not stop within two minutes. End it; the next run clears its VM.`;
  await progress.within(STOP_MS, ['DESKTOP_UNAVAILABLE', stuck], async (limited) => {
    while ((await identityOf(pid)) === identity) await limited.pause(100);
  });
}

/** Two commands that both send input would spoil each other's work, so `drive` excludes a second one. */
export async function attach(
  { key, port, password, os, kind, guestMethods }: Kept,
  purpose: 'drive' | 'look',
  progress: Progress,
): Promise<Desktop> {
  const path = keptPath(key, 'sock');
  const giveBack = purpose === 'drive' ? await claim(path, progress) : undefined;
  const options = { os, kind, guest: remoteGuest(path, guestMethods), borrowed: true, release: giveBack };
  return connectDesktop({ host: '127.0.0.1', port, password }, progress, options).catch(async (error: unknown) => {
    await giveBack?.();
    throw error;
  });
}
