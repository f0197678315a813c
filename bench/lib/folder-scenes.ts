import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadImage } from '../../src/image/image-file.ts';

/** The scenes of a folder with a manifest.json. */
export async function* scenesInFolder(folder) {
  for (const { name, good, cases, labels } of folder
    ? JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'))
    : []) {
    const load = (file) => loadImage(join(folder, file));
    yield {
      name,
      good: await Promise.all(good.map(load)),
      cases: await Promise.all(cases.map(async ({ file, kind, same }) => ({ kind, same, frame: await load(file) }))),
      labels: labels.map(({ text, box: [x, y, width, height] }) => ({ text, box: { x, y, width, height } })),
    };
  }
}
