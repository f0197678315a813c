import sharp from 'sharp';
import { expect, test } from 'vitest';
import { readersFor } from '../../bench/lib/readers.ts';
import { viewOf } from '../../bench/lib/tally.ts';
import { secretNameFor } from '../../src/studio/recording/passwords.ts';

const SIZE = { width: 640, height: 200 };

/** A terminal's line, with its block cursor. */
async function terminal(line) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="640" height="200"><rect width="640" height="200" fill="white"/>
    <text x="20" y="40" font-family="Liberation Mono" font-size="17" xml:space="preserve">${line}</text>
    <rect x="${20 + 10.2 * line.length}" y="25" width="10" height="20"/></svg>`;
  return { ...SIZE, data: await sharp(Buffer.from(svg)).ensureAlpha().raw().toBuffer() };
}

test('a screen that lags behind the keys makes no secret of plain text, and a mask still does', async () => {
  for await (const [, reader] of readersFor('built-in')) {
    const look = async (line) => ({ ...viewOf(await terminal(line), reader), animations: [] });
    const nameAfter = async (shown, typed, last) => {
      const during = [{ frame: await terminal(`Name: ${shown}`), text: typed }];
      return secretNameFor({ seen: await look('Name: '), after: await look(last), during }, 'harriet');
    };
    for (const typed of ['h', 'ha', 'har', 'harrie'])
      for (let drawn = 0; drawn <= typed.length; drawn++)
        expect(await nameAfter(typed.slice(0, drawn), typed, 'Name: harriet'), `${drawn} of ${typed}`).toBeUndefined();
    expect(await nameAfter('******', 'harrie', 'Name: *******')).toBeDefined();
    expect(await nameAfter('******', 'harrie', 'Unknown: ... ... harriet')).toBeDefined();
    await reader.close();
  }
});
