// Fonts that the reader was not trained on.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { installed } from './peers.ts';

const WEIGHTS = { '400Regular': 400, '700Bold': 700 };

/** A style sheet that draws all of a page in one of Google's font families. */
export async function styleFor(family) {
  const name = `@expo-google-fonts/${family}`;
  const options = ['--prefix', 'fonts', '--no-audit', '--no-fund', '--ignore-scripts', '--legacy-peer-deps'];
  const folder = await installed(`fonts/node_modules/${name}`, ['npm', 'install', ...options, name]);
  const faces = Object.entries(WEIGHTS).map(([style, weight]) => {
    const file = readdirSync(join(folder, style)).find((each) => each.endsWith('.ttf'));
    const bytes = readFileSync(join(folder, style, file), 'base64');
    return `@font-face { font-family: unseen; font-weight: ${weight}; src: url(data:font/ttf;base64,${bytes}) }`;
  });
  return `${faces.join('\n')} * { font-family: unseen !important }`;
}
