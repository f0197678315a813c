import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { quotationsIn } from '../baseline/statement.ts';
import { BaselineStore } from '../baseline/store.ts';
import { DeskhandError } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import type { Progress } from '../core/progress.ts';
import { loadImage } from '../image/image-file.ts';
import { textsOf } from '../language/target.ts';
import { Variables } from '../language/variables.ts';
import type { Question } from '../models/verifier.ts';
import { isSure, type Reader } from '../reader/reader.ts';
import type { ConversationInput } from '../recording/entries.ts';
import { Recording, type Entry } from '../recording/format.ts';
import type { CheckInput } from '../recording/recompute.ts';
import type { TextSample } from './widths.ts';

/** The frames under `paths`, one at a time. `texts` are needed wherever they show. */
export async function* samplesIn(
  paths: readonly string[],
  texts: readonly string[],
  reader: Reader,
  progress: Progress,
): AsyncGenerator<TextSample> {
  for (const path of paths) {
    const entry = await stat(path).catch(() => undefined);
    if (!entry)
      throw new DeskhandError('BAD_OPTION', `There is no ${path}. Give baselines, recordings, or PNGs with --text.`);
    if (entry.isFile()) yield { name: path, frame: await loadImage(path), texts: [...texts] };
    else
      for (const source of [ofBaselines(path, reader, progress), ofRecordings(path)])
        for await (const each of source) yield { ...each, texts: [...each.texts, ...texts] };
  }
}

async function* ofRecordings(root: string): AsyncGenerator<TextSample> {
  for (const recording of await Recording.under([root])) {
    const needs = new Map<string, string[]>();
    for (const part of recording.manifest.parts)
      for (const entry of await recording.entriesOf(part))
        for (const image of entry.images) needs.set(image, [...(needs.get(image) ?? []), ...textsNeededBy(entry)]);
    for (const [image, texts] of needs)
      yield { name: displayPath(recording.pathOf(image)), frame: await recording.image(image), texts };
  }
}

function textsNeededBy({ kind, input }: Entry): string[] {
  if (kind === 'check') {
    const { check } = input as CheckInput;
    return 'query' in check ? textsOf(check.query) : [];
  }
  const { kind: query, asked } = input as ConversationInput;
  return query === 'judge' ? quotationsIn((asked as Question).statement).map(({ text }) => text) : [];
}

async function* ofBaselines(root: string, reader: Reader, progress: Progress): AsyncGenerator<TextSample> {
  for (const { folder, key, samples } of await new BaselineStore(root).list())
    for (const { file, values, evidence } of samples) {
      const frame = await loadImage(join(folder, file));
      const quoted = quotationsIn(Variables.of(Object.entries(values)).fill(key.statement)).map(({ text }) => text);
      const texts = [...quoted, ...Object.values(values)].filter((text) => text.trim());
      for (const region of evidence)
        texts.push(...(await reader.read(frame, region, progress)).filter(isSure).map(({ text }) => text));
      yield { name: displayPath(join(folder, file)), frame, texts };
    }
}
