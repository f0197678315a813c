import { Comparer } from '../baseline/compare.ts';
import { DeskhandError } from '../core/errors.ts';
import { formatPoint, whole } from '../core/geometry.ts';
import { Progress } from '../core/progress.ts';
import { loadImage } from '../image/image-file.ts';
import { targetShape } from '../language/target.ts';
import { parseTree } from '../language/yaml-tree.ts';
import { openReader } from '../models/reader.ts';
import { createReader } from '../reader/readers.ts';
import { loadModelsConfig } from '../runner/project.ts';
import { locate } from '../scene/targets/locate.ts';
import { describeAmbiguity, type Location } from '../scene/targets/location.ts';
import { printJson, printTable } from './print.ts';

export async function locateTexts(
  file: string,
  texts: string[],
  { json, models, target: written = [] }: { json?: boolean; models?: string; target?: string[] },
): Promise<void> {
  if (texts.length + written.length === 0) throw new DeskhandError('BAD_OPTION', 'Name a text to find, or a --target.');
  const sought = [
    ...texts.map((text) => ({ name: { text }, target: { text } })),
    ...written.map((target) => ({
      name: { target },
      target: targetShape.read(parseTree(target, '--target'), '--target'),
    })),
  ];
  const frame = await loadImage(file);
  const config = (await loadModelsConfig(models)).reader;
  const view = { frame, bounds: whole(frame), reader: await openReader(config), progress: new Progress() };
  const results = [];
  try {
    for (const { name, target } of sought) {
      const anchor = 'image' in target && target.image ? { image: await loadImage(target.image) } : undefined;
      const location: Location = target.text?.trim() === '' ? { kind: 'missing' } : await locate(view, target, anchor);
      if (location.kind === 'found') results.push({ ...name, found: true as const, ...location.point });
      else {
        const reason =
          location.kind === 'ambiguous' ? describeAmbiguity(location.points) : (location.reason ?? 'No such text.');
        results.push({ ...name, found: false as const, x: null, y: null, reason });
      }
    }
  } finally {
    await view.reader.close();
  }
  if (json) printJson(results);
  else
    printTable(
      results.map((result) => [
        'text' in result ? result.text : result.target,
        result.found ? formatPoint(result) : result.reason,
      ]),
    );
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
