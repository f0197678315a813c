import { spawn } from 'node:child_process';
import { DeskhandError } from '../core/errors.ts';
import { Progress } from '../core/progress.ts';
import type { DesktopConfig } from '../language/desktop-config.ts';
import { DEFAULT_DESKTOP, knownDesktops, loadDesktopConfig } from '../runner/project.ts';
import { findProgram } from '../vm/host.ts';
import { keep, release } from '../vm/kept/keep.ts';
import { saveRemotely } from '../vm/kept/remote-guest.ts';
import { allKept, findKept, keptPath, keyOf, type Kept } from '../vm/kept/state.ts';
import { Lume } from '../vm/lume/cli.ts';
import { clearAbandoned, Clone } from '../vm/lume/clones.ts';
import { OPEN_TO_THE_NETWORK } from '../vm/lume/errors.ts';
import { interruptibleProgress } from './interrupt.ts';
import { printJson, printTable } from './print.ts';

export interface Flags {
  vm?: string;
}

const lume = new Lume(process.env);

export async function chosen(
  argument: string | undefined,
  { vm }: Flags,
): Promise<{ name: string; config: DesktopConfig }> {
  const name = argument ?? vm ?? DEFAULT_DESKTOP;
  return { name, config: await loadDesktopConfig({ vm: name }) };
}

export async function list(_: unknown, { json }: { json?: boolean }): Promise<void> {
  const kept = await allKept();
  const desktops = [];
  const bases = new Set<string>();
  for (const name of (await knownDesktops()).keys()) {
    const config = await loadDesktopConfig({ vm: name });
    if (config.provider === 'lume') bases.add(config.base);
    desktops.push({
      name,
      provider: config.provider,
      holder: kept.find(({ key }) => key === keyOf(config))?.pid ?? null,
    });
  }
  const clones = new Map((await Clone.all(lume)).map((clone) => [clone.name, clone]));
  const vms = [];
  for (const { name, status } of lume.isInstalled ? await lume.list(new Progress()) : []) {
    const clone = clones.get(name);
    vms.push({
      name,
      status,
      role: clone
        ? (await clone.isAbandoned())
          ? 'left by a killed run'
          : 'clone in use'
        : bases.has(name)
          ? 'base'
          : "not Deskhand's",
    });
  }
  if (json) return printJson({ desktops, vms });
  printTable([
    ['DESKTOP', 'PROVIDER', 'STATE'],
    ...desktops.map(({ name, provider, holder }) => [
      name,
      provider,
      holder ? `kept by process ${holder}` : 'started for each run',
    ]),
  ]);
  if (vms.length > 0)
    printTable([
      ['', '', ''],
      ['LUME VM', 'STATUS', 'ROLE'],
      ...vms.map(({ name, status, role }) => [name, status, role]),
    ]);
}

export async function start(argument: string | undefined, flags: Flags): Promise<void> {
  const desktop = await chosen(argument, flags);
  console.log(`Starting ${desktop.name}`);
  await keep(desktop, interruptibleProgress());
  console.log(
    `${desktop.name} is running. Runs use it as it is until "deskhand vm stop", and "deskhand vm view" shows it.`,
  );
  if (desktop.config.provider === 'lume') console.log(OPEN_TO_THE_NETWORK);
}

export async function stop(argument: string | undefined, flags: Flags): Promise<void> {
  const { name, config } = await chosen(argument, flags);
  // By name as well, in case its file has been edited since it started.
  const kept = (await findKept(keyOf(config))) ?? (await allKept()).find((each) => each.name === name);
  if (kept) await release(kept, new Progress());
  console.log(kept ? `Stopped ${name}.` : `${name} is not being kept.`);
  if (config.provider === 'lume')
    for (const clone of await clearAbandoned(lume)) console.log(`Deleted ${clone}, which a killed run had left.`);
}

export async function save(argument: string | undefined, flags: Flags): Promise<void> {
  const { name, config } = await chosen(argument, flags);
  if (config.provider === 'vnc' || !config.base)
    throw new DeskhandError(
      'BAD_OPTION',
      `${name} has no base to save into. Write vm/NAME.yaml with "provider: local" and "base: NAME", and start that.`,
    );
  const kept = await requireKept(name, config);
  console.log(`Saving ${name} as ${config.base}`);
  const advice = await saveRemotely(keptPath(kept.key, 'sock'), new Progress());
  await release(kept, new Progress());
  console.log(`Saved, and stopped. Each new desktop starts from this state. ${advice}`);
}

async function requireKept(name: string, config: DesktopConfig): Promise<Kept> {
  const kept = await findKept(keyOf(config));
  if (kept) return kept;
  throw new DeskhandError('DESKTOP_UNAVAILABLE', `${name} is not being kept. Run: deskhand vm start ${name}`);
}

export async function reset(argument: string | undefined, flags: Flags): Promise<void> {
  const wasKept = await findKept(keyOf((await chosen(argument, flags)).config));
  await stop(argument, flags);
  if (wasKept) await start(argument, flags);
  else console.log('Each run starts from a clean one.');
}

export async function view(argument: string | undefined, flags: Flags & { url?: boolean }): Promise<void> {
  const { name, config } = await chosen(argument, flags);
  const kept = await requireKept(name, config);
  const url = `vnc://:${kept.password}@127.0.0.1:${kept.viewerPort}`;
  const viewer = flags.url
    ? undefined
    : process.platform === 'darwin'
      ? findProgram(['open'])
      : process.env.DISPLAY && findProgram(['xtigervncviewer']);
  if (!viewer) return console.log(url);
  const env = { ...process.env, VNC_PASSWORD: kept.password };
  spawn(viewer, [process.platform === 'darwin' ? url : `127.0.0.1::${kept.viewerPort}`], {
    env,
    detached: true,
    stdio: 'ignore',
  }).unref();
}
