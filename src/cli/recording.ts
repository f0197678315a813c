import { DeskhandError } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { count } from '../core/names.ts';
import { quoteForShell } from '../core/shell.ts';
import { openReader } from '../models/reader.ts';
import type { Reader } from '../reader/reader.ts';
import { createReader } from '../reader/readers.ts';
import { review } from '../recording/drift.ts';
import { Recording } from '../recording/format.ts';
import { printable } from '../report/terminal.ts';
import { loadModelsConfig } from '../runner/project.ts';
import { interruptibleProgress } from './interrupt.ts';

export const verify = (paths: string[]): Promise<void> => reviewAll(paths, false);
export const accept = (paths: string[]): Promise<void> => reviewAll(paths, true);

async function reviewAll(paths: string[], accepting: boolean): Promise<void> {
  const recordings = await Recording.under(paths);
  if (recordings.length === 0)
    throw new DeskhandError('BAD_OPTION', `There is no recording under ${paths.join(', ')}. "run --record" makes one.`);
  const builtIn = createReader();
  const progress = interruptibleProgress();
  let neural: Reader | undefined;
  try {
    for (const recording of recordings) {
      const reader = recording.manifest.reader ? (neural ??= await readerOfProject(recording)) : builtIn;
      const found = await review(recording, reader, progress);
      const { drift, recomputed } = found;
      for (const diff of drift) console.log(printable(diff));
      if (drift.length > 0 && accepting) await found.accept();
      else if (drift.length > 0) process.exitCode = 1;
      const verdict = drift.length === 0 ? 'no drift' : `${drift.length} ${accepting ? 'accepted' : 'drifted'}`;
      console.log(`${displayPath(recording.folder)}: ${count(recomputed, 'decision')} recomputed, ${verdict}.`);
    }
  } finally {
    await Promise.all([builtIn.close(), neural?.close()]);
  }
  if (process.exitCode === 1)
    console.log(`If that is meant, run: deskhand recording accept ${paths.map(quoteForShell).join(' ')}`);
}

async function readerOfProject({ folder, manifest }: Recording): Promise<Reader> {
  const { reader } = await loadModelsConfig();
  if (reader) return openReader(reader);
  const problem = `${displayPath(folder)} was recorded with the reader ${manifest.reader}.`;
  throw new DeskhandError('MODEL_MISSING', `${problem} Set "reader" in models.config.yaml.`);
}
