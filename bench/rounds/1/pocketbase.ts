// The admin UI of PocketBase, a backend in one file: Svelte, with TinyMCE, CodeMirror and flatpickr.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { rowsOf } from '../../lib/app-suites.ts';
import { installed, peer } from '../../lib/peers.ts';
import { USER, withServer } from '../../lib/web-apps.ts';

const BOOKS = {
  type: 'base',
  name: 'books',
  fields: [
    { type: 'text', name: 'title', required: true },
    { type: 'number', name: 'price' },
    { type: 'bool', name: 'stocked' },
    { type: 'select', name: 'genres', maxSelect: 3, values: ['Crime', 'History', 'Poetry', 'Travel'] },
    { type: 'date', name: 'released' },
    { type: 'file', name: 'sample', maxSelect: 1 },
    { type: 'editor', name: 'blurb' },
  ],
};

const RECORDS = [
  { id: 'book00000000001', title: 'Night Ferry', price: 18.5, stocked: true, genres: ['Crime', 'Travel'] },
  { id: 'book00000000002', title: 'Salt Roads', price: 24, stocked: true, genres: ['History'] },
  { id: 'book00000000003', title: 'Old Almanac', price: 7.25, genres: ['Poetry'] },
];

const SEED = `migrate((app) => {
  const books = new Collection(${JSON.stringify(BOOKS)});
  app.save(books);
  for (const values of ${JSON.stringify(RECORDS)}) app.save(new Record(books, values));
});`;

export async function start(folder, work) {
  const module = 'github.com/pocketbase/pocketbase/examples/base@v0.36.8';
  const program = await installed('pocketbase/base', ['env', `GOBIN=${peer('pocketbase')}`, 'go', 'install', module]);
  const data = ['--dir', join(folder, 'pb_data')];
  mkdirSync(join(folder, 'pb_migrations'));
  writeFileSync(join(folder, 'pb_migrations/1700000000_books.js'), SEED);
  writeFileSync(join(folder, 'chapter.txt'), 'The first chapter.\n');
  await execa(program, ['superuser', 'upsert', 'harriet@example.test', USER.password, ...data]);
  return withServer(
    (port) => execa(program, ['serve', '--http', `127.0.0.1:${port}`, ...data], { reject: false }),
    (url) => work({ url: `${url}/_/`, folder }),
  );
}

export async function facts({ folder }) {
  const rows = (query) => rowsOf(join(folder, 'pb_data/data.db'), query);
  const [[fields]] = await rows("select fields from _collections where name = 'books'");
  const field = (name) => JSON.parse(fields).find((each) => each.name === name);
  const [[settings]] = await rows("select cast(value as text) from _params where id = 'settings'");
  return [
    [
      await rows('select title, price, stocked, genres from books order by title'),
      [
        ['Cien años de soledad', 21.95, 1, '["History","Poetry"]'],
        ['Night Ferry', 16, 1, '["Travel"]'],
        ['Salt Roads', 24, 1, '["History"]'],
      ],
    ],
    [
      await rows("select datetime(released, 'localtime'), blurb from books where sample like '%chapter%.txt%'"),
      [['2024-05-30 09:30:00', '<h3 style="text-align: center;">Seven generations in one village.</h3>']],
    ],
    [field('sample').maxSelect > 1, true],
    [
      [field('pages')?.type, field('pages')?.max, field('pages')?.onlyInt],
      ['number', 2000, true],
    ],
    [JSON.parse(settings).meta.appName, 'Книжная лавка'],
  ];
}
