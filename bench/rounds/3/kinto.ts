// The admin console of Kinto, a JSON store: React with Bootstrap, and forms made from schemas.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { installed } from '../../lib/peers.ts';
import { USER, withServer } from '../../lib/web-apps.ts';

const SETTINGS = `[server:main]
use = egg:waitress#main
host = 127.0.0.1
port = %(http_port)s
[app:main]
use = egg:kinto
kinto.includes = kinto.plugins.admin kinto.plugins.accounts kinto.plugins.history
kinto.storage_backend = kinto.core.storage.memory
kinto.cache_backend = kinto.core.cache.memory
kinto.permission_backend = kinto.core.permission.memory
kinto.userid_hmac_secret = bench
kinto.experimental_collection_schema_validation = true
kinto.experimental_permissions_endpoint = true
kinto.account_create_principals = system.Everyone
kinto.bucket_create_principals = account:${USER.name}
multiauth.policies = account
multiauth.policy.account.use = kinto.plugins.accounts.AccountsPolicy
`;
const SCHEMA = {
  type: 'object',
  required: ['title'],
  properties: {
    title: { type: 'string', title: 'Title' },
    genre: { type: 'string', title: 'Genre', enum: ['Fiction', 'History', 'Poetry'] },
    copies: { type: 'integer', title: 'Copies' },
    lendable: { type: 'boolean', title: 'Lendable' },
    notes: { type: 'string', title: 'Notes' },
  },
};
const BOOKS = {
  ferry: { title: 'Night Ferry', genre: 'Fiction', copies: 4, lendable: true },
  salt: { title: 'Salt Roads', genre: 'History', copies: 2, lendable: true },
  tides: { title: 'Winter Tides', genre: 'Poetry', copies: 7, lendable: false },
};

/** Reads from the API, or with `data` writes to it. */
async function api(url, path, data?) {
  const headers = {
    'Content-Type': 'application/json',
    Authorization: `Basic ${btoa(`${USER.name}:${USER.password}`)}`,
  };
  const request = { method: data ? 'PUT' : 'GET', headers, body: data && JSON.stringify({ data }) };
  const response = await fetch(`${url}/v1/${path}`, request);
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.json();
}

async function seed(url) {
  const body = JSON.stringify({ data: { password: USER.password } });
  await fetch(`${url}/v1/accounts/${USER.name}`, {
    method: 'PUT',
    headers: { 'Content-Type': 'application/json' },
    body,
  });
  await api(url, 'buckets/library', {});
  await api(url, 'buckets/library/collections/drafts', {});
  await api(url, 'buckets/library/collections/books', {
    schema: SCHEMA,
    uiSchema: { 'ui:order': Object.keys(SCHEMA.properties), notes: { 'ui:widget': 'textarea' } },
    displayFields: ['title', 'genre', 'copies'],
  });
  for (const [id, book] of Object.entries(BOOKS))
    await api(url, `buckets/library/collections/books/records/${id}`, book);
}

export async function start(folder, work) {
  // The wheels of version 26 come without the console's files, and with the newest Pyramid packages nobody can log in to 24.
  const install = [
    'kinto/bin/pip',
    'install',
    '-q',
    'kinto==24.1.1',
    'pyramid==2.0.2',
    'pyramid_multiauth==1.0.2',
    'setuptools<80',
  ];
  const program = await installed('kinto/bin/kinto', ['python3', '-m', 'venv', 'kinto'], install);
  writeFileSync(join(folder, 'kinto.ini'), SETTINGS);
  return withServer(
    (port) => execa(program, ['start', '--ini', 'kinto.ini', '--port', `${port}`], { cwd: folder, reject: false }),
    async (url) => {
      await seed(url);
      return work({ folder, url });
    },
  );
}

export async function facts({ url }) {
  const get = async (path) => (await api(url, `buckets/${path}`)).data;
  const records = 'library/collections/books/records';
  const books = await get(`${records}?_sort=title`);
  const [{ genre, copies, lendable, notes }] = books;
  const salt = await get(`${records}/salt`);
  return [
    [books.map(({ title }) => title), ['Cien años de soledad', 'Night Ferry', 'Salt Roads']],
    [
      [genre, copies, lendable, notes],
      ['Fiction', 12, true, 'Seven generations.\nOne village.'],
    ],
    [
      [salt.genre, salt.copies, salt.lendable],
      ['History', 5, false],
    ],
    [(await api(url, `buckets/${records}/ferry`)).permissions.read, ['system.Authenticated']],
    [(await get('museum')).city, 'Porto'],
    [(await get('library/groups/librarians')).members, ['account:olga']],
    [(await get('library/collections')).map(({ id }) => id), ['books']],
  ];
}
