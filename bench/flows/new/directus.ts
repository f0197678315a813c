// Directus 11.17.4, a headless content management system: Vue with components of its own.
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { installed, peer } from '../../lib/peers.ts';
import { USER, withServer } from '../../lib/web-apps.ts';
import { factsIn, numbered } from '../facts.ts';
import { webFlowApp } from '../web-app.ts';

const NODE = peer('directus/bin/node');
const PROGRAM = peer('directus/app/node_modules/@directus/api/dist/cli/run.js');
// Version 6 of isolated-vm comes ready built.
const MANIFEST = { dependencies: { directus: '11.17.4' }, overrides: { 'isolated-vm': '6.1.2' } };
export const EMAIL = 'harriet@example.com';
const SETTINGS = {
  HOST: '127.0.0.1',
  SECRET: 'bench',
  TELEMETRY: 'false',
  AI_ENABLED: 'false',
  MCP_ENABLED: 'false',
  PRESSURE_LIMITER_ENABLED: 'false',
  DB_CLIENT: 'sqlite3',
  DB_FILENAME: 'data.db',
  ADMIN_EMAIL: EMAIL,
  ADMIN_PASSWORD: USER.password,
  ADMIN_TOKEN: 'bench',
};

/** Installs Directus with the Node 22 that it needs, and gives the path of a database with only the administrator. */
async function install() {
  const home = peer('directus');
  await installed('directus/bin/node', ['micromamba', 'create', '-qy', '-p', home, '-c', 'conda-forge', 'nodejs=22']);
  mkdirSync(join(home, 'app'), { recursive: true });
  writeFileSync(join(home, 'app/package.json'), JSON.stringify(MANIFEST));
  const withNode = [
    'env',
    `PATH=${home}/bin:${process.env.PATH}`,
    `npm_config_nodedir=${home}`,
    `CPATH=${home}/include`,
  ];
  await installed('directus/app/node_modules/directus', [...withNode, 'npm', 'install', '--prefix', 'directus/app']);
  const settings = Object.entries(SETTINGS).map(([key, value]) => `${key}=${value}`);
  return installed('directus/app/data.db', ['env', '-C', 'directus/app', ...settings, NODE, PROGRAM, 'bootstrap']);
}

export async function serve(work) {
  const database = await install();
  const folder = mkdtempSync(join(tmpdir(), 'dh-app-'));
  copyFileSync(database, join(folder, 'data.db'));
  writeFileSync(join(folder, 'package.json'), '{}');
  for (const name of ['uploads', 'extensions']) mkdirSync(join(folder, name));
  const launch = (port) =>
    execa(NODE, [PROGRAM, 'start'], { cwd: folder, env: { ...SETTINGS, PORT: `${port}` }, reject: false });
  return withServer(launch, (url) => work(url, folder)).finally(() => rmSync(folder, { recursive: true, force: true }));
}

const RETIRED = ['Brass lamp', 'Linen apron', 'Oak stool'];
const PROMOTED = ['Copper kettle', 'Wool blanket', 'Garden shears'];
const DEPARTMENTS = ['Kitchen', 'Furniture', 'Outdoors', 'Textiles'];
const FIELDS = [
  { field: 'id', type: 'integer', meta: { hidden: true }, schema: { is_primary_key: true, has_auto_increment: true } },
  { field: 'name', type: 'string', meta: { interface: 'input' } },
  {
    field: 'department',
    type: 'string',
    meta: {
      interface: 'select-dropdown',
      width: 'half',
      options: { choices: DEPARTMENTS.map((text) => ({ text, value: text })) },
    },
  },
  { field: 'stock', type: 'integer', meta: { interface: 'input', width: 'half' } },
  {
    field: 'featured',
    type: 'boolean',
    meta: { interface: 'boolean', special: ['cast-boolean'] },
    schema: { default_value: false },
  },
];

/** A product's details follow from its name, so they are the same in every set of data. */
const detailsOf = (name) => ({ department: DEPARTMENTS[name.length % DEPARTMENTS.length], stock: 3 * name.length });

export async function send(url, method, path, body) {
  const headers = { 'content-type': 'application/json', authorization: `Bearer ${SETTINGS.ADMIN_TOKEN}` };
  const response = await fetch(`${url}/${path}`, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
}

export async function seed({ url, hasMoreRows, isDark, isPanelClosed }) {
  await send(url, 'PATCH', 'settings', { project_owner: EMAIL });
  await send(url, 'PATCH', 'users/me', { appearance: isDark ? 'dark' : 'light' });
  await send(url, 'POST', 'collections', { collection: 'products', schema: {}, meta: {}, fields: FIELDS });
  const columns = { fields: ['name', 'department', 'stock', 'featured'] };
  await send(url, 'POST', 'presets', { collection: 'products', layout: 'tabular', layout_query: { tabular: columns } });
  const rivals = ['Linen apron XL', 'Oak stool cushion', 'Wool blanket bag', 'Garden shears oil'];
  // All products fit on the first page of the list, which has 25 rows.
  const parts = numbered(14, (number) => `Spare part ${number}`);
  // A product to delete stays on the first screen, so that its check is false at the start.
  const names = hasMoreRows
    ? [...rivals, ...parts.slice(0, 5), ...RETIRED, ...parts.slice(5), ...PROMOTED]
    : ['Bread knife', ...RETIRED, 'Door mat', ...PROMOTED];
  const products = names.map((name) => ({ name, ...detailsOf(name) }));
  await send(url, 'POST', 'items/products', products);
  return `localStorage['nav-bar-collapsed'] = ${Boolean(isPanelClosed)}`;
}

export const start = webFlowApp(serve, {
  seed,
  login: (open) => [
    open('/admin/login', 'Sign In'),
    { type: `${EMAIL}\t${USER.password}\n`, see: 'Products', timeout: '60s' },
  ],
  facts: (folder) =>
    factsIn(join(folder, 'data.db'), [
      "select 'product', name, department, stock from products",
      "select 'featured', name from products where featured",
      "select 'folder', name from directus_folders",
    ]),
});

const PRODUCTS = ['/admin/content/products', 'Kitchen'];
const headerButton = (icon) => ({ click: `.header-bar .button:has([data-icon=${icon}])` });

export const goals = [
  {
    goal: 'Add the product ${product} to the department ${department} with a stock of ${stock}',
    from: PRODUCTS,
    values: {
      product: ['Clay teapot', 'Canvas tent', 'Pine shelf'],
      department: ['Kitchen', 'Outdoors', 'Furniture'],
      stock: ['140', '25', '68'],
    },
    moves: ({ product, department, stock }) => [
      ...[headerButton('add'), { click: '[data-field=name] input' }, { type: product }],
      ...[{ click: '[data-field=department] .v-input' }, { click: `.v-menu-content .v-list-item|${department}` }],
      ...[{ click: '[data-field=stock] input' }, { type: stock }, headerButton('check')],
    ],
    effects: ({ product, department, stock }) => [`+product ${product} ${department} ${stock}`],
    check: { appears: 'Item Created' },
  },
  {
    goal: 'Mark the product ${promoted} as featured',
    from: PRODUCTS,
    values: { promoted: PROMOTED },
    moves: ({ promoted }) => [
      { click: `tbody td|${promoted}` },
      { click: '[data-field=featured] [role=checkbox] .checkbox' },
      headerButton('check'),
    ],
    effects: ({ promoted }) => [`+featured ${promoted}`],
    check: { appears: 'Item Updated' },
  },
  {
    goal: 'Delete the product ${retired}',
    from: PRODUCTS,
    values: { retired: RETIRED },
    moves: ({ retired }) => [
      { click: `tbody tr|${retired}|.v-checkbox` },
      headerButton('delete'),
      { click: '.v-card button|Delete' },
    ],
    effects: ({ retired }) => [`-product ${retired} ${detailsOf(retired).department} ${detailsOf(retired).stock}`],
    check: { notSee: [{ text: '${retired}', exact: true }, 'Are you sure'] },
  },
  {
    goal: 'Create the folder ${album} in the file library',
    from: PRODUCTS,
    values: { album: ['Catalogue', 'Press photos', 'Manuals'] },
    moves: ({ album }) => [
      ...[{ click: '.module-bar a[href$="/files"]' }, headerButton('create_new_folder')],
      ...[{ click: '.v-card input' }, { type: album }, { click: '.v-card button|Save' }],
    ],
    effects: ({ album }) => [`+folder ${album}`],
    check: { appears: '${album}', notSee: 'Create Folder' },
  },
];
