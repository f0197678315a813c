// DbGate, a database client: Svelte with its own grid, tabs and menus.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { installed, peer } from '../../lib/peers.ts';
import { withServer } from '../../lib/web-apps.ts';

const SEED = `
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT, credit INTEGER);
INSERT INTO customers VALUES (1, 'Acme', 'Leeds', 500), (2, 'Globex', 'Porto', 1200), (3, 'Initech', 'Austin', 300), (4, 'Umbrella', 'Porto', 750);
CREATE TABLE products (id INTEGER PRIMARY KEY, title TEXT NOT NULL, price INTEGER);
INSERT INTO products VALUES (1, 'Rope', 12), (2, 'Anchor', 140), (3, 'Lantern', 35);
CREATE TABLE scratch (id INTEGER PRIMARY KEY, note TEXT);`;

// DbGate has no setting for the address that it listens on, nor one that keeps it from calling its cloud.
// Those calls are left waiting, since one that failed would show as an error on the page.
const LOOPBACK_ONLY = `const { Server, Socket } = require('node:net');
const { listen } = Server.prototype;
Server.prototype.listen = function (port, ...rest) {
  const options = typeof port === 'object' ? port : { port };
  return listen.call(this, { ...options, host: '127.0.0.1' }, ...rest.filter((arg) => typeof arg === 'function'));
};
Socket.prototype.connect = function () {
  this.connecting = true;
  return this;
};`;

const python = (folder, code, sql) =>
  execa('python3', ['-c', `import json, sqlite3, sys\ndb = sqlite3.connect('shop.db')\n${code}`, sql], { cwd: folder });

export async function start(folder, work) {
  const npm = (...args) => ['npm', ...args, '--prefix', 'dbgate', '--no-audit', '--no-fund'];
  // It asks for a withdrawn version of `http`, an empty package.
  const manifest = JSON.stringify({ overrides: { http: '0.0.1-security' } });
  await installed(
    'dbgate/node_modules/better-sqlite3/build/Release/better_sqlite3.node',
    ['sh', '-c', `mkdir -p dbgate && echo '${manifest}' > dbgate/package.json`],
    npm('install', '--ignore-scripts', 'dbgate-serve@7.2.2'),
    npm('rebuild', 'better-sqlite3', `--nodedir=${dirname(dirname(process.execPath))}`),
  );
  await python(folder, 'db.executescript(sys.argv[1])', SEED);
  const preload = join(folder, 'loopback.cjs');
  writeFileSync(preload, LOOPBACK_ONLY);
  const env = {
    HOME: folder,
    NODE_OPTIONS: `--require "${preload}"`,
    CONNECTIONS: 'shop',
    LABEL_shop: 'Harbour shop',
    ENGINE_shop: 'sqlite@dbgate-plugin-sqlite',
    FILE_shop: join(folder, 'shop.db'),
  };
  const program = peer('dbgate/node_modules/.bin/dbgate-serve');
  return withServer(
    (port) => execa(program, { cwd: folder, env: { ...env, PORT: `${port}` }, reject: false }),
    (url) => work({ folder, url }),
  );
}

export async function facts({ folder }) {
  const rows = async (sql) =>
    JSON.parse((await python(folder, 'print(json.dumps(db.execute(sys.argv[1]).fetchall()))', sql)).stdout);
  const query = join(folder, '.dbgate/files/sql/Raise prices');
  return [
    [
      await rows('SELECT name, city, credit FROM customers ORDER BY id'),
      [
        ['Acme', 'Zürich', 500],
        ['Globex', 'Porto', 1500],
        ['Umbrella', 'Porto', 750],
        ['Hooli', 'Lyon', null],
      ],
    ],
    [
      await rows(`SELECT name, upper(type), "notnull", dflt_value FROM pragma_table_info('products') WHERE cid > 2`),
      [['weight', 'REAL', 1, '1.5']],
    ],
    [
      await rows(`SELECT i.name, i."unique", c.name FROM pragma_index_list('products') i, pragma_index_info(i.name) c`),
      [['ix_title', 1, 'title']],
    ],
    [await rows("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name"), [['customers'], ['products']]],
    [
      await rows('SELECT title, price FROM products ORDER BY id'),
      [
        ['Rope', 24],
        ['Anchor', 140],
        ['Lantern', 70],
      ],
    ],
    [
      existsSync(query) && readFileSync(query, 'utf8'),
      'UPDATE products SET price = price * 2 WHERE (price < 100);\nSELECT title, price FROM products ORDER BY price;',
    ],
  ];
}
