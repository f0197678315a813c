import { createTwoFilesPatch } from 'diff';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { displayPath } from '../core/files.ts';
import type { Progress } from '../core/progress.ts';
import type { Reader } from '../reader/reader.ts';
import type { Entry, Part, Recording } from './format.ts';
import { recompute } from './recompute.ts';

export interface Review {
  recomputed: number;
  /** A unified diff for each decision that comes out otherwise now. */
  drift: string[];
  /** Writes today's decisions over the recorded ones. */
  accept(): Promise<void>;
}

export async function review(recording: Recording, reader: Reader, progress: Progress): Promise<Review> {
  const drift: string[] = [];
  const changed: [Part, Entry[]][] = [];
  let recomputed = 0;
  for (const part of recording.manifest.parts) {
    const entries = await recording.entriesOf(part);
    const known = drift.length;
    for (const [index, entry] of entries.entries()) {
      progress.signal.throwIfAborted();
      const frames = await Promise.all(entry.images.map((name) => recording.image(name)));
      if (entry.output === undefined) continue;
      recomputed++;
      const output = await recompute(entry, frames, reader, progress);
      const then = legible(entry.output);
      const now = legible(output);
      if (then === now) continue;
      const name = `${displayPath(join(recording.folder, part.file))}:${index + 1}`;
      const about = [entry.phase, entry.step].filter(Boolean).join(' of ');
      drift.push(
        createTwoFilesPatch(name, name, then, now, `recorded, ${about}`, 'now').replace(/^(Index:.*\n)?=+\n/, ''),
      );
      entry.output = output;
    }
    if (drift.length > known) changed.push([part, entries]);
  }
  const accept = async (): Promise<void> => {
    recording.manifest.acceptedAt = new Date().toISOString();
    for (const [{ file, trial }, entries] of changed) await recording.save(file, trial, entries);
  };
  return { recomputed, drift, accept };
}

/** As YAML, in which each line of a prompt is a line of the diff. */
function legible(output: unknown): string {
  return stringify(JSON.parse(JSON.stringify(output ?? null)), {
    sortMapEntries: true,
    lineWidth: 0,
    blockQuote: 'literal',
  });
}
