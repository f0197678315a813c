// The network's readings are scripted here, so that each case has just the doubt that it is about.
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { viewOf } from '../../bench/lib/tally.ts';
import { Cache } from '../../src/core/cache.ts';
import { loadImage } from '../../src/image/image-file.ts';
import { ILLEGIBLE, textOf } from '../../src/reader/recogniser.ts';
import { TextReader } from '../../src/reader/text-reader.ts';
import { objectionToAbsence } from '../../src/scene/text/search.ts';

const PAGE = `<svg xmlns="http://www.w3.org/2000/svg" width="400" height="100"><rect width="400" height="100" fill="#fff"/>
  <text x="20" y="50" font-family="Liberation Sans" font-size="18">Globex and then Globex</text></svg>`;

/** `words` share the width of the page's one line equally. Each is its text, and whether it is struck through. */
async function absenceAmong(words, query) {
  const readingOf = ({ width }) => {
    const stretches = words.map(([text, isStruck], at) => {
      const start = Math.round((at * width) / words.length);
      const end = Math.round(((at + 1) * width) / words.length) - 4;
      return [{ words: [{ text, start, end, struck: Number(!!isStruck) }], probability: 1 }];
    });
    return { text: textOf(stretches), stretches };
  };
  const recogniser = {
    name: 'scripted',
    advice: '',
    unreadable: () => undefined,
    read: async (_, lines) => lines.map(readingOf),
    readClosely: async (_, line) => readingOf(line),
    warmUp() {},
    close() {},
  };
  const reader = new TextReader(recogniser, new Cache());
  const view = viewOf(await loadImage(await sharp(Buffer.from(PAGE)).png().toBuffer()), reader);
  return (await objectionToAbsence(view, query).finally(() => reader.close()))?.kind ?? 'absent';
}

test.each([
  ['struck through', [['Globex', true], ['and']], {}],
  ['denied', [['not'], ['Globex']], {}],
  ['only a part of its line', [['Globex'], ['and']], { exact: true }],
])('a match that is %s does not rule out an illegible word beside it', async (_, words, more) => {
  const query = { text: 'Globex', ...more };
  expect(await absenceAmong([...words, [ILLEGIBLE]], query)).toBe('unknown');
  expect(await absenceAmong([...words, ['Initech']], query)).toBe('absent');
});
