import { formatPoint, whole } from '../core/geometry.ts';
import { Progress } from '../core/progress.ts';
import { openReader } from '../models/reader.ts';
import { loadModelsConfig } from '../runner/project.ts';
import { Comparer } from '../verify/compare.ts';
import { loadImage } from '../vision/image-file.ts';
import { describeAmbiguity, locate } from '../vision/targets/locate.ts';
import { createReader } from '../vision/text/readers.ts';
import { printJson, printTable } from './print.ts';

export async function locateTexts(
  file: string,
  texts: string[],
  { json, models }: { json?: boolean; models?: string },
): Promise<void> {
  const [frame, config] = [await loadImage(file), (await loadModelsConfig(models)).reader];
  const view = { frame, bounds: whole(frame), reader: await openReader(config), progress: new Progress() };
  const results = [];
  try {
    for (const text of texts) {
      const location = text.trim() ? await locate(view, { text }) : { kind: 'missing' as const, reason: undefined };
      if (location.kind === 'found') results.push({ text, found: true as const, ...location.point });
      else
        results.push({
          text,
          found: false as const,
          x: null,
          y: null,
          reason:
            location.kind === 'ambiguous' ? describeAmbiguity(location.points) : (location.reason ?? 'No such text.'),
        });
    }
  } finally {
    await view.reader.close();
  }
  if (json) printJson(results);
  else printTable(results.map((result) => [result.text, result.found ? formatPoint(result) : result.reason]));
}

export async function compareFrames(
  files: string[],
  { baseline, json }: { baseline: string[]; json?: boolean },
): Promise<void> {
  // Each baseline frame counts as verified in a run of its own.
  const samples = await Promise.all(
    baseline.map(async (run) => ({ frame: await loadImage(run), run, evidence: [], animations: [] })),
  );
  const comparer = new Comparer(samples);
  const results = [];
  const reader = createReader();
  try {
    for (const file of files) {
      const frame = await loadImage(file);
      const { kind, reason } = await comparer.compare({
        frame,
        bounds: whole(frame),
        reader,
        progress: new Progress(),
      });
      results.push({ file, match: kind === 'match', reason });
    }
  } finally {
    await reader.close();
  }
  if (json) printJson(results);
  else printTable(results.map(({ file, match, reason }) => [file, match ? 'match' : 'no match', reason]));
}
