import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { asDeskhandError, DeskhandError, messageOf } from '../core/errors.ts';
import { takeLock, unlessMissing } from '../core/files.ts';
import { formatDuration, type Progress } from '../core/progress.ts';

const SILENCE_MS = 60_000; // A hub that sends nothing for this long has dropped the download.
const PARTIAL_CONTENT = 206;

export interface PinnedFile {
  url: string;
  bytes: number;
  sha256: string;
}

export async function isPinned(path: string, { bytes, sha256 }: PinnedFile): Promise<boolean> {
  if ((await unlessMissing(stat(path)))?.size !== bytes) return false;
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex') === sha256;
}

/** Takes up an interrupted download where it stopped. The file gets its name only once its hash is right. */
export async function download(
  file: PinnedFile,
  path: string,
  progress: Progress,
  show: (bytes: number) => void,
): Promise<void> {
  const partial = `${path}.partial`;
  const release = await takeLock(path, progress);
  try {
    if (await isPinned(path, file)) return;
    await mkdir(dirname(path), { recursive: true });
    await fetchRest(file, partial, progress, show);
    if (await isPinned(partial, file)) return await rename(partial, path);
    await rm(partial);
    const problem = `${file.url} is not the file that Deskhand pins (SHA-256 ${file.sha256}), so it was deleted.`;
    throw new DeskhandError('MODEL_UNAVAILABLE', `${problem} Check any proxy or HF_ENDPOINT, then pull again.`);
  } catch (error) {
    progress.signal.throwIfAborted();
    if (asDeskhandError(error, partial).code !== 'INTERNAL') throw asDeskhandError(error, partial);
    const remedy = 'Pull again to carry on, or get the files elsewhere and name their folder with "dir".';
    throw new DeskhandError(
      'MODEL_UNAVAILABLE',
      `Cannot download ${file.url}: ${messageOf((error as Error).cause ?? error)}. ${remedy}`,
    );
  } finally {
    await release();
  }
}

async function fetchRest(
  { url, bytes }: PinnedFile,
  path: string,
  progress: Progress,
  show: (bytes: number) => void,
): Promise<void> {
  let done = (await unlessMissing(stat(path)))?.size ?? 0;
  if (done >= bytes) return;
  const { fetch, EnvHttpProxyAgent } = await import('undici');
  const dispatcher = new EnvHttpProxyAgent();
  const patiently = <T>(work: Promise<T>): Promise<T> =>
    progress.within(
      SILENCE_MS,
      () => new Error(`it was silent for ${formatDuration(SILENCE_MS)}`),
      (each) => each.race(work),
    );
  const file = await open(path, 'a');
  try {
    const response = await patiently(fetch(url, { headers: done > 0 ? { range: `bytes=${done}-` } : {}, dispatcher }));
    if (!response.ok) throw new Error(`the hub answered ${response.status}`);
    if (response.status !== PARTIAL_CONTENT) await file.truncate((done = 0));
    const body = response.body!.getReader() as ReadableStreamDefaultReader<Uint8Array>;
    for (
      let chunk;
      done <= bytes && (chunk = (await patiently(body.read())).value);
      show(Math.min(bytes, (done += chunk.length)))
    )
      await file.appendFile(chunk);
  } finally {
    await Promise.all([file.close(), dispatcher.destroy()]);
  }
}
