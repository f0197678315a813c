import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { z } from 'zod';
import { saveFile, unlessMissing } from '../../core/files.ts';
import { fingerprint } from '../../core/names.ts';
import type { DesktopConfig } from '../../language/desktop-config.ts';
import { identityOf, statePath } from '../host.ts';

const keptSchema = z.object({
  version: z.literal(1),
  key: z.string(),
  name: z.string(),
  pid: z.number(),
  identity: z.string().optional(),
  /** The holder's own VNC server, on loopback. */
  port: z.number(),
  /** The same for people's viewers. */
  viewerPort: z.number(),
  password: z.string(),
  os: z.enum(['macos', 'linux']),
  kind: z.enum(['virtualization', 'screen-sharing', 'x', 'other']),
  guestMethods: z.array(z.string()),
});

/** A desktop that a holder process keeps running. */
export type Kept = z.infer<typeof keptSchema>;

/** Two projects can mean different desktops by one name. An address is the same machine under any name. */
export function keyOf(config: DesktopConfig): string {
  if (config.provider === 'vnc') return fingerprint([config.url.host, config.url.port]);
  return fingerprint(config.provider === 'lume' ? [config.name, config.base] : config);
}

export const keptPath = (key: string, extension: 'json' | 'sock' | 'log' | 'start'): string =>
  statePath('kept', `${key}.${extension}`);

/** Whoever can read this folder can drive the desktop. */
export async function makeKeptFolder(): Promise<void> {
  await mkdir(statePath('kept'), { recursive: true, mode: 0o700 });
}

export function saveKept(kept: Kept): Promise<void> {
  return saveFile(keptPath(kept.key, 'json'), JSON.stringify(kept));
}

export async function forgetKept(key: string): Promise<void> {
  for (const extension of ['json', 'sock'] as const) await rm(keptPath(key, extension), { force: true });
}

/** Undefined if there is none, or its holder has died. */
export async function findKept(key: string): Promise<Kept | undefined> {
  const source = await unlessMissing(readFile(keptPath(key, 'json'), 'utf8'));
  const kept = source === undefined ? undefined : keptSchema.safeParse(JSON.parse(source)).data;
  return kept?.identity && kept.identity === (await identityOf(kept.pid)) ? kept : undefined;
}

export async function allKept(): Promise<Kept[]> {
  const files = ((await unlessMissing(readdir(statePath('kept')))) ?? []).filter((file) => file.endsWith('.json'));
  return (await Promise.all(files.map((file) => findKept(file.slice(0, -'.json'.length))))).filter(
    (kept) => kept !== undefined,
  );
}
