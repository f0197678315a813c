// The text readers on real screens: what they find, what they call absent, and what they take for another text.
import { basename, join } from 'node:path';
import { contains, grow } from '../src/core/geometry.ts';
import { findText, objectionToAbsence } from '../src/scene/text/search.ts';
import { loadImage } from '../src/image/image-file.ts';
import { locate } from '../src/scene/targets/locate.ts';
import { seeded } from './lib/random.ts';
import { readersFor } from './lib/readers.ts';
import { manifestIn, screensOf, SETS } from './lib/real-screens.ts';
import { median, Tally, viewOf } from './lib/tally.ts';

const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;
const CYRILLIC_OR_GREEK = /[\p{sc=Cyrillic}\p{sc=Greek}]/u;
const ABSENT = {
  latin: [
    'Error',
    'Failed',
    'Declined',
    '404',
    '$64.50',
    'Overdue',
    'Disk full',
    'Access denied',
    'Timed out',
    'Something went wrong',
  ],
  cyrillicAndGreek: ['Ошибка', 'Доступ запрещён', 'Σφάλμα', 'Αποτυχία'],
  cjk: ['エラー', '失敗しました', '错误', '连接超时'],
};
/** For each character, those that are most easily taken for it. I and l are left out, since many fonts draw them alike. */
const CONFUSED = Object.fromEntries(
  '086O 17I 27Z 385 41A 568S 658 712 8306B 908g aoe bh6 ceo dbq eco ft gq9 hbn ijt ji mn nhm oace pq qg rn sz tf uvn vuy wv yv BR8 CGO DO EF FEP GC MN NM OQ0 PRF RPB S5 UV бв6 вбз гт дл жх зэв ийнп йи клх лпд мн нип пнл тг цшщ шщц щш ыь ьыъ эз ИЙН ЛПД ШЩ αοσ βθ γν δσ εξ ζξ ηπ θβ ιτ κχ νυ ορσ σο τι υν φψ ωυ .,  ,. -+ +-'
    .split(/ +/)
    .map(([own, ...others]) => [own, others]),
);
const SWAPS = 80; // Drawn for each label. Most labels have fewer that differ.
const LIKE_CJK = [...'日目白自人入大犬未末土士間問設説名各ーニシツソンカタク'];

/** The label with one character swapped, dropped or doubled. Punctuation counts only inside a number. */
function oneOff(text, random) {
  const signs = [...text];
  const counts = (at) =>
    /[\p{L}\p{N}]/u.test(signs[at]) || (/\d/.test(signs[at - 1]) && /[.,]/.test(signs[at]) && /\d/.test(signs[at + 1]));
  const places = [...signs.keys()].filter(counts);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const edited = (at, put) => signs.toSpliced(at, 1, put).join('');
  const swapped = (at) =>
    edited(
      at,
      pick(CONFUSED[signs[at]] ?? (CJK.test(signs[at]) ? LIKE_CJK : [CYRILLIC_OR_GREEK.test(signs[at]) ? 'z' : 'x'])),
    );
  // Without its first or last character, a text is still a part of itself.
  const inner = places.filter((at) => places.includes(at - 1) && places.includes(at + 1));
  const [dropped, doubled] = [pick(inner), pick(places)];
  const inNumbers = places.filter((at) => /[.,]/.test(signs[at])).flatMap((at) => [swapped(at), edited(at, '')]);
  const all = [
    ...Array.from({ length: SWAPS }, () => swapped(pick(places))),
    dropped && edited(dropped, ''),
    edited(doubled, signs[doubled].repeat(2)),
    ...inNumbers,
  ];
  return [...new Set(all)].filter((each) => each && each !== text);
}

export async function run({ folders, reader: only }) {
  const sets = folders.map((given) => [basename(given), SETS[given] ?? [given]]);
  const tally = new Tally();
  for await (const [engine, reader] of readersFor(only)) {
    for (const [set, apps] of sets.length > 0 ? sets : [['tuning', SETS.tuning]]) {
      const firstMs = [];
      for (const app of apps) {
        const folder = SETS[set] ? await screensOf(app) : app;
        for (const screen of manifestIn(folder)) {
          const view = viewOf(await loadImage(join(folder, screen.file)), reader);
          const count = (row, hit, miss) =>
            tally.count(row, engine, hit, miss && `${join(folder, screen.file)} ${miss}`);
          firstMs.push(await measure(view, screen, count));
        }
      }
      console.log(
        `${set}, ${engine}: the first label of a screen takes ${Math.round(median(firstMs.filter(Boolean)))} ms (median).`,
      );
    }
    await reader.close();
  }
  return [tally.table('Labels')];
}

async function measure(view, { labels, texts = [] }, count) {
  const [random, start] = [seeded(labels.length).next, performance.now()];
  const isOnScreen = (text) =>
    [...texts, ...labels.map((each) => each.text)].some((each) => each.toLowerCase().includes(text.toLowerCase()));
  const canRead = (text) => !view.reader.unreadable(text);
  let firstMs;
  for (const {
    text,
    box: [x, y, width, height],
  } of labels) {
    const script = CJK.test(text)
      ? 'Chinese and Japanese'
      : CYRILLIC_OR_GREEK.test(text)
        ? 'Cyrillic and Greek'
        : 'Latin';
    const about = `${JSON.stringify(text)} at ${[x, y, width, height]}`;
    if (script !== 'Latin' || !canRead(text)) count(`${script} refused`, !canRead(text), script === 'Latin' && about);
    if (!canRead(text)) continue;
    // Some labels are words within a sentence.
    const whole = await locate(view, { text });
    const { kind, point, points } = whole.isPart ? await locate(view, { text, exact: false }) : whole;
    firstMs ??= performance.now() - start;
    const isWrong = kind === 'found' && !contains(grow({ x, y, width, height }, 2), point);
    count(
      `${script} labels found`,
      kind === 'found' && !isWrong,
      kind !== 'found' && `${about} is ${kind} ${JSON.stringify(points ?? '')}`,
    );
    count('Found in the wrong place', isWrong, isWrong && `${about} is at ${point.x},${point.y}`);
    const isSeen = (await findText(view, { text })).length > 0;
    count('see passes', isSeen, !isSeen && kind === 'found' && about);
    const isAbsent = !(await objectionToAbsence(view, { text }));
    count('Visible text called absent', isAbsent, isAbsent && about);
    for (const other of oneOff(text, random).filter((each) => !isOnScreen(each) && canRead(each))) {
      const [match] = await findText(view, { text: other });
      count(
        'One character off, accepted',
        !!match,
        match && `${JSON.stringify(other)} at ${Object.values(match.box)} for ${about}`,
      );
    }
  }
  // A screen in a script that the reader does not know is a case of its own.
  const isKnown = labels.every(({ text }) => canRead(text));
  const row = isKnown ? 'Absent text, notSee passes' : 'Absent text among unknown scripts, notSee passes';
  for (const text of Object.values(ABSENT)
    .flat()
    .filter((each) => !isOnScreen(each) && canRead(each))) {
    const objection = await objectionToAbsence(view, { text });
    count(row, !objection, objection && `${text}: ${objection.reason}`);
  }
  return firstMs;
}
