// As web.ts, for desktop apps. The accessibility tree says where most controls are, and a fixed box the rest.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { execa } from 'execa';
import { nativeApp } from './native-app.ts';

/** An app that keeps its data in documents. `seed` writes them, and `factsOf` reads one. */
const editor = (program, { seed, factsOf }) =>
  nativeApp(program, {
    packages: [program],
    seed,
    facts: (folder) =>
      readdirSync(folder).flatMap((name) => factsOf(readFileSync(join(folder, name))).map((fact) => `${name} ${fact}`)),
  });

const SAVE = { key: 'ctrl s' };
const FRUIT = 'kiwi and plum\nsome lime with kiwi\nplum or lime\n';
const mousepad = {
  start: editor('mousepad', {
    seed({ folder, hasMoreRows }) {
      const text = (hasMoreRows ? 'Search the list and close it\n'.repeat(60) : '') + FRUIT;
      for (const name of ['fruit.txt', 'letter.txt']) writeFileSync(join(folder, name), text);
    },
    factsOf: (bytes) => [`${bytes}`.replace(/^Search.*\n/gm, '')],
  }),
  goals: [
    {
      goal: 'Replace every ${old} with ${new} and save the file',
      from: ['fruit.txt', 'Document'],
      values: { old: ['kiwi', 'plum', 'lime'], new: ['watermelon', 'apricot', 'quince'] },
      moves: (values) => [
        ...[
          { click: 'menu|Search' },
          { click: 'menu item|Find and Replace...' },
          { type: values.old },
          { click: { x: 560, y: 340, width: 240, height: 20 } },
        ],
        ...[
          { type: values.new },
          { click: 'check box|Replace all in:' },
          { click: 'push button|Replace All' },
          { click: 'push button|Close' },
          SAVE,
        ],
      ],
      effects: (values) => [`-fruit.txt ${FRUIT}`, `+fruit.txt ${FRUIT.replaceAll(values.old, values.new)}`],
      check: { file: { path: '${folder}/fruit.txt', contains: '${new}' } },
    },
    {
      goal: 'Save a copy as ${copy}',
      from: ['letter.txt', 'Document'],
      values: { copy: ['spare.txt', 'backup.txt', 'second.txt'] },
      moves: ({ copy }) => [
        ...[{ click: 'menu|Edit' }, { key: 'escape' }, { click: 'menu|File' }, { click: 'menu item|Save As...' }],
        ...[{ key: 'ctrl a' }, { type: copy }, { click: 'push button|Save' }],
      ],
      effects: ({ copy }) => [`+${copy} ${FRUIT}`],
      check: { file: '${folder}/${copy}' },
    },
  ],
};

const gnumeric = {
  start: editor('gnumeric', {
    async seed({ folder, hasMoreRows }) {
      const more = Array.from({ length: hasMoreRows ? 45 : 0 }, (_, at) => `Spare ${101 + at},1`);
      writeFileSync(
        join(folder, 'Sheet1'),
        ['Item,Stock', 'Hinge,40', ...more, 'Bracket,12', 'Caster,96', 'Washer,7'].join('\n'),
      );
      for (const name of ['stock', 'book'])
        await execa('ssconvert', ['-I', 'Gnumeric_stf:stf_csvtab', 'Sheet1', `${name}.gnumeric`], { cwd: folder });
      rmSync(join(folder, 'Sheet1'));
    },
    factsOf(bytes) {
      const xml = `${gunzipSync(bytes)}`;
      const cells = [...xml.matchAll(/<gnm:Cell Row="(\d+)" Col="(\d+)"[^>]*>([^<]*)/g)];
      const nameOf = (row) => cells.find((cell) => cell[1] === row)[3];
      const sheets = [...xml.matchAll(/<gnm:SheetName[^>]*>([^<]*)/g)].map(([, name]) => `sheet ${name}`);
      return [...sheets, ...cells.map(([, row, column, text]) => `${nameOf(row)} ${column} ${text}`)];
    },
  }),
  goals: [
    {
      goal: 'Set the stock of ${part} to ${amount} and save',
      from: ['stock.gnumeric', 'Hinge'],
      values: { part: ['Bracket', 'Caster', 'Washer'], amount: ['250', '18', '3400'] },

      moves: ({ amount }) => [{ click: { x: 302, y: 338, width: 68, height: 13 } }, { type: `${amount}\n` }, SAVE],
      effects: ({ part, amount }) => [
        `-stock.gnumeric ${part} 1 ${{ Bracket: 12, Caster: 96, Washer: 7 }[part]}`,
        `+stock.gnumeric ${part} 1 ${amount}`,
      ],
      check: { file: '${folder}/stock.gnumeric' },
    },
    {
      goal: 'Add a sheet at the end, name it ${sheet} and save',
      from: ['book.gnumeric', 'Hinge'],
      values: { sheet: ['Returns', 'Suppliers', 'Archive'] },
      moves: ({ sheet }) => [
        ...[
          { right: { x: 178, y: 672, width: 58, height: 20 } },
          { click: 'menu item|Append' },
          { right: { x: 256, y: 672, width: 58, height: 20 } },
          { click: 'menu item|Rename' },
        ],
        ...[{ type: sheet }, { click: 'push button|OK' }, SAVE],
      ],
      effects: ({ sheet }) => [`+book.gnumeric sheet ${sheet}`],
      check: { file: '${folder}/book.gnumeric' },
    },
  ],
};

export const NATIVE_FLOWS = { mousepad, gnumeric };
