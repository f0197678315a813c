// The program behind "deskhand vm start". It has the desktop's one VNC connection, until it is told to stop.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { asDeskhandError, DeskhandError } from '../../core/errors.ts';
import { Progress } from '../../core/progress.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import { identityOf, randomVncPassword } from '../host.ts';
import { providerOf } from '../providers.ts';
import type { Order, Report } from './keep.ts';
import { startRelay, startViewerRelay } from './relay.ts';
import { methodsOf, serveGuest } from './remote-guest.ts';
import { forgetKept, keptPath, keyOf, saveKept } from './state.ts';

const POLL_MS = 250;

const controller = new AbortController();
const stop = (): void => controller.abort(new DeskhandError('INTERRUPTED', 'The desktop was stopped.'));
process.on('SIGTERM', stop).on('SIGINT', stop).on('disconnect', stop);
const progress = new Progress(controller.signal);
const report = (message: Report): Promise<unknown> => new Promise((resolve) => process.send!(message, resolve));

const [{ name, config }] = (await once(process, 'message')) as [Order];
const key = keyOf(config);
let desktop: Desktop | undefined;
try {
  desktop = await providerOf(config).start(config, process.env, progress);
  const { os, guest, connection, screen } = desktop;
  await forgetKept(key);
  const password = randomVncPassword();
  const { port } = (await startRelay(desktop, password)).address() as AddressInfo;
  const viewerPort = ((await startViewerRelay(desktop, password)).address() as AddressInfo).port;
  let isSaving = false;
  const save = (): Promise<string> => {
    // The screen goes while it is saved, and whoever asked stops the holder afterwards.
    isSaving = true;
    return desktop!.saveAsBase!(progress).catch((error: unknown) => {
      setTimeout(() => (isSaving = false), 1000);
      throw error;
    });
  };
  await serveGuest(guest, save, keptPath(key, 'sock'));
  const holder = { pid: process.pid, identity: await identityOf(process.pid), port, viewerPort, password };
  await saveKept({ version: 1, key, name, ...holder, os, kind: connection.kind, guestMethods: methodsOf(guest) });
  process.off('disconnect', stop);
  await report({});
  while (screen.alive || isSaving) await progress.pause(POLL_MS);
} catch (thrown) {
  const { code, message } = asDeskhandError(thrown);
  if (process.connected) await report({ error: { code, message } });
}
await desktop?.close().catch((error: unknown) => console.error(error));
await forgetKept(key);
process.exit();
