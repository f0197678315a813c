// Actual Budget 26.9.0, a personal finance app: React with React Aria components, and a database in the browser.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { installed, peer } from '../../lib/peers.ts';
import { USER, withServer } from '../../lib/web-apps.ts';
import { numbered } from '../facts.ts';
import { webFlowApp } from '../web-app.ts';

const NODE = peer('actual/bin/node');
const PACKAGES = ['@actual-app/sync-server@26.9.0', '@actual-app/api@26.9.0'];

async function serve(work) {
  // Actual needs Node 22, and its native modules are built against that one's headers.
  const withNode = ['env', `PATH=${peer('actual/bin')}:${process.env.PATH}`, `npm_config_nodedir=${peer('actual')}`];
  const program = await installed(
    'actual/app/node_modules/.bin/actual-server',
    ['micromamba', 'create', '-qy', '-p', peer('actual'), '-c', 'conda-forge', 'nodejs=22'],
    [...withNode, 'npm', 'install', '--prefix', 'actual/app', '--no-audit', '--no-fund', ...PACKAGES],
  );
  const folder = mkdtempSync(join(tmpdir(), 'dh-app-'));
  const launch = (port) =>
    execa(NODE, [program], {
      cwd: folder,
      env: { ACTUAL_HOSTNAME: '127.0.0.1', ACTUAL_PORT: `${port}`, ACTUAL_DATA_DIR: folder },
      reject: false,
    });
  return withServer(launch, (url) => work(url, folder)).finally(() => rmSync(folder, { recursive: true, force: true }));
}

/** Runs `body` as a new client of the server, with Actual's own `api` in scope, and gives what it returns. */
async function asClient(url, folder, body) {
  const settings = { serverURL: url, password: USER.password, dataDir: mkdtempSync(join(folder, 'client-')) };
  const script = `const api = require('@actual-app/api');
    api.init(${JSON.stringify(settings)}).then(async () => { ${body} }).then(async (result) => {
      await api.shutdown();
      console.log(JSON.stringify(result ?? null));
    });`;
  const { stdout } = await execa(NODE, ['-e', script], { cwd: peer('actual/app') });
  return JSON.parse(stdout.split('\n').at(-1));
}

const SHOPS = ['Corner Bakery', 'Harbour Gas', 'Night Ferry'];
const CATEGORIES = ['Groceries', 'Heating', 'Travel'];
const BILLERS = ['Rowing Club', 'Town Hall', 'Music School'];
const PAID = ['Dentist', 'Post Office', 'Florist'];

async function seed({ url, folder, hasMoreRows, isDark, isPanelClosed }) {
  const body = JSON.stringify({ password: USER.password });
  await fetch(`${url}/account/bootstrap`, { method: 'POST', headers: { 'content-type': 'application/json' }, body });
  const agents = numbered(22, (number) => `Agent ${number}`);
  // Each of `paid` has one payment, and Actual lists the last of them first.
  // A payment to delete stays on the first screen, so that its check is false at the start.
  const data = hasMoreRows
    ? {
        accounts: ['Joint', 'Everyday spare', 'Everyday', 'Wallet'],
        payees: [...SHOPS, ...BILLERS, 'Harbour Gas Station', 'Night Ferry Cafe', 'Old Town Hall', 'Folk Music School'],
        categories: [
          'Sundries',
          'Heating repairs',
          'Business Travel',
          ...CATEGORIES,
          ...numbered(9, (number) => `Pot ${number}`),
        ],
        paid: [...agents.slice(4), ...PAID, 'Post Office Bank', 'Station Florist', ...agents.slice(0, 4)],
      }
    : {
        accounts: ['Everyday', 'Rainy day'],
        payees: [...SHOPS, ...BILLERS],
        categories: ['Sundries', ...CATEGORIES],
        paid: ['Library', ...PAID, 'Tailor'],
      };
  await asClient(
    url,
    folder,
    `const { accounts, payees, categories, paid } = ${JSON.stringify(data)};
    await api.runImport('Household', async () => {
      const ids = {};
      const group_id = await api.createCategoryGroup({ name: 'Living' });
      for (const name of accounts) ids[name] = await api.createAccount({ name }, 150000);
      for (const name of [...payees, ...paid]) ids[name] = await api.createPayee({ name });
      for (const name of categories) ids[name] = await api.createCategory({ name, group_id });
      const payments = paid.map((name, at) => ({
        date: '2026-03-' + String(at + 1).padStart(2, '0'),
        payee: ids[name],
        category: ids.Sundries,
        amount: -100 * name.length,
      }));
      await api.addTransactions(ids.Everyday, payments);
    });`,
  );
  const prefs = {
    theme: isDark ? 'dark' : 'light',
    floatingSidebar: Boolean(isPanelClosed),
    notifyWhenUpdateIsAvailable: false,
  };
  // A service worker would serve the pages without the proxy's script. The tour counts as already offered.
  return `delete Navigator.prototype.serviceWorker;
    const { getItem } = Storage.prototype;
    Storage.prototype.getItem = function (key) {
      return key.endsWith('tour.introSeen') ? 'true' : getItem.call(this, key);
    };
    const timer = setInterval(() => {
      if (!window.__actionsForMenu) return;
      clearInterval(timer);
      __actionsForMenu.saveGlobalPrefs({ prefs: ${JSON.stringify(prefs)} });
    }, 50)`;
}

const READING = `await api.downloadBudget((await api.getBudgets())[0].groupId);
  const rows = async (table, ...fields) =>
    (await api.aqlQuery(api.q(table).select(fields))).data.map((row) => [table, ...fields.map((field) => row[field])].join(' '));
  return [
    ...(await rows('accounts', 'name', 'closed')),
    ...(await rows('categories', 'name')),
    ...(await rows('schedules', 'name', '_payee.name', '_account.name', '_amount')),
    ...(await rows('payees', 'name')),
    ...(await rows('transactions', 'account.name', 'payee.name', 'category.name', 'amount')),
  ];`;

export const start = webFlowApp(serve, {
  seed,
  login: (open) => [
    open('/', 'Sign in'),
    { type: `${USER.password}\n`, see: 'Available for download', timeout: '60s' },
    { click: 'Household', see: 'Budgeted', timeout: '60s' },
  ],
  // The browser sends its changes a second after the last one.
  flush: () => [{ shell: 'sleep 3' }],
  facts: (folder, url) => asClient(url, folder, READING),
});

const ACCOUNTS = ['/accounts', 'Sundries'];
const cell = (name) => ({ click: `[data-testid=new-transaction] [data-testid=${name}]` });
const option = (name, kind) => ({ click: `[data-testid="${name}-${kind}-item"]` });
const centsOf = (amount) => Math.round(100 * amount);

export const goals = [
  {
    goal: 'Record a payment of ${amount} from Everyday to ${shop} in the category ${category}',
    from: ACCOUNTS,
    values: { amount: ['18.45', '64.20', '37.95'], shop: SHOPS, category: CATEGORIES },
    moves: ({ amount, shop, category }) => [
      ...[{ click: 'button|Add New' }, cell('account'), option('Everyday', 'account')],
      ...[cell('payee'), { type: shop }, option(shop, 'payee')],
      ...[cell('category'), { type: category }, option(category, 'category')],
      ...[cell('debit'), { type: amount }, { click: '[data-testid=add-button]' }],
    ],
    effects: ({ amount, shop, category }) => [`+transactions Everyday ${shop} ${category} -${centsOf(amount)}`],
    // The row for a new transaction is blank again once the payment is stored.
    check: { appears: ['${amount}', 'Categorize'] },
  },
  {
    goal: 'Delete the payment to ${payee}',
    from: ACCOUNTS,
    values: { payee: PAID },
    moves: ({ payee }) => [
      { right: `[data-testid=payee]|${payee}|span` },
      { click: '[data-popover] button|Delete' },
      { click: '[role=dialog] button|Delete' },
    ],
    effects: ({ payee }) => [`-transactions Everyday ${payee} Sundries -${100 * payee.length}`],
    check: { notSee: [{ text: '${payee}', exact: true }, 'Confirm Delete'] },
  },
  {
    goal: 'Schedule a monthly payment named ${bill} of ${fee} from Everyday to ${biller}',
    from: ['/schedules', 'Add new schedule'],
    values: {
      bill: ['Membership', 'Council tax', 'Piano lessons'],
      fee: ['25.00', '112.30', '48.50'],
      biller: BILLERS,
    },
    moves: ({ bill, fee, biller }) => [
      ...[{ click: 'button|Add new schedule' }, { click: '#name-field' }, { type: bill }],
      ...[{ click: 'input[aria-label=Payee]' }, { type: biller }, option(biller, 'payee')],
      ...[{ click: 'input[aria-label=Account]' }, option('Everyday', 'account')],
      ...[{ click: '#amount-field' }, { type: fee }, { click: '[role=dialog] button|Add' }],
    ],
    effects: ({ bill, fee, biller }) => [`+schedules ${bill} ${biller} Everyday -${centsOf(fee)}`],
    check: { appears: '${bill}', notSee: 'Schedule Name' },
  },
];
