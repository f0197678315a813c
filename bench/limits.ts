// How quickly input past a limit is refused, and how long a screen of grain holds the reader up.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import sharp from 'sharp';
import { benchProject } from './lib/project.ts';

export async function run() {
  const project = benchProject({
    'large.yaml': `# ${'x'.repeat(5e6)}`,
    'deep.yaml': `tests: ${'['.repeat(100_000)}${']'.repeat(100_000)}`,
    'aliases.yaml': [
      'a0: &a0 x',
      ...Array.from({ length: 30 }, (_, level) => `a${level + 1}: &a${level + 1} [${Array(9).fill(`*a${level}`)}]`),
    ].join('\n'),
  });
  await sharp({
    create: { width: 20_000, height: 20_000, channels: 3, background: 'white' },
    limitInputPixels: false,
  }).toFile(join(project.folder, 'huge.png'));
  await sharp(randomBytes(2880 * 1800 * 3), { raw: { width: 2880, height: 1800, channels: 3 } })
    .blur(1.5)
    .normalise()
    .toFile(join(project.folder, 'noise.png'));
  const commands = [
    ...['large', 'deep', 'aliases'].map((name) => ['check', `${name}.yaml`]),
    ...['huge', 'noise'].map((name) => ['locate', `${name}.png`, 'Save']),
  ];
  const rows = [];
  for (const args of commands) {
    const { exitCode, ms, peakMb, stallMs } = await project.gauge(...args);
    rows.push({ command: args.join(' '), exitCode, ms, peakMb, stallMs });
  }
  console.table(rows);
}
