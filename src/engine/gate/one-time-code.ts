import { readFile } from 'node:fs/promises';
import { saveFile, unlessMissing, withLock } from '../../core/files.ts';
import { fingerprint } from '../../core/names.ts';
import { formatDuration } from '../../core/progress.ts';
import { parseTotpKey, totpCode } from '../../core/totp.ts';
import { statePath } from '../../vm/host.ts';
import type { Context } from '../context.ts';

const MARGIN_MS = 6000; // Time to type a code and submit it.

/** Waits for a code that no run on this machine has used, and that will last. Services take each only once. */
export async function oneTimeCode({ services, scope }: Context, name: string): Promise<string> {
  const key = parseTotpKey(name, services.secrets.reveal(name));
  const { periodMs } = key;
  const path = statePath('codes', fingerprint([key.key.toString('hex'), periodMs], 12));
  for (;;) {
    const { counter, waitMs } = await withLock(path, async () => {
      const used = Number(await unlessMissing(readFile(path, 'utf8')));
      const now = Date.now();
      const current = Math.floor(now / periodMs);
      const leftMs = periodMs - (now % periodMs);
      if (used === current || leftMs < Math.min(MARGIN_MS, periodMs / 2)) return { waitMs: leftMs };
      await saveFile(path, String(current));
      return { counter: current };
    });
    if (counter !== undefined) return totpCode(key, counter);
    scope.record.notes.push(`Waited ${formatDuration(waitMs)} for a new code.`);
    await scope.progress.pause(waitMs + 1);
  }
}
