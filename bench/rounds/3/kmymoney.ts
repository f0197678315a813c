// KMyMoney 5.1.3 (Debian 12), a personal finance manager, in Qt 5.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromDebian } from '../../lib/peers.ts';

const GROUPS = { Asset: 9, Liability: 10, Income: 12, Expense: 13, Equity: 16 };
const PAYEES = ['Corner Bakery', 'Harbour Lettings', 'Northwind Ltd', 'Old Video Store'];
const ACCOUNTS = [
  { name: 'Everyday', group: 'Asset', type: 1 },
  { name: 'Wallet', group: 'Asset', type: 3 },
  { name: 'Salary', group: 'Income', type: 12 },
  { name: 'Groceries', group: 'Expense', type: 13 },
  { name: 'Rent', group: 'Expense', type: 13 },
  { name: 'Tobacco', group: 'Expense', type: 13 },
];
const TRANSACTIONS = [
  ['2023-03-01', 'Northwind Ltd', 'Salary', 250000, 'March pay'],
  ['2023-03-03', 'Harbour Lettings', 'Rent', -90000, 'Flat'],
  ['2023-03-06', 'Corner Bakery', 'Groceries', -1240, 'Sourdough'],
  ['2023-03-07', 'Corner Bakery', 'Groceries', -875, 'Entered twice'],
];

const id = (letter, index, digits = 6) => letter + String(index + 1).padStart(digits, '0');
const payeeId = (name) => id('P', PAYEES.indexOf(name));
const accountId = (name) => id('A', ACCOUNTS.map((account) => account.name).indexOf(name));

function group([name, type]) {
  const members = ACCOUNTS.filter((account) => account.group === name);
  return `<ACCOUNT id="AStd::${name}" name="${name}" type="${type}" currency="USD" parentaccount="">
<SUBACCOUNTS>${members.map((member) => `<SUBACCOUNT id="${accountId(member.name)}"/>`).join('')}</SUBACCOUNTS></ACCOUNT>`;
}

const account = ({ name, group, type }) =>
  `<ACCOUNT id="${accountId(name)}" name="${name}" type="${type}" currency="USD" opened="2023-01-01" parentaccount="AStd::${group}"/>`;

function transaction([date, payee, category, cents, memo], index) {
  const split = (number, name, value) =>
    `<SPLIT id="S000${number}" payee="${payeeId(payee)}" account="${accountId(name)}" value="${value}/100" shares="${value}/100" price="1/1" memo="${memo}" reconcileflag="0"/>`;
  return `<TRANSACTION id="${id('T', index, 18)}" postdate="${date}" entrydate="${date}" commodity="USD" memo="">
<SPLITS>${split(1, 'Everyday', cents)}${split(2, category, -cents)}</SPLITS></TRANSACTION>`;
}

const BOOKS = `<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE KMYMONEY-FILE>
<KMYMONEY-FILE>
<FILEINFO><CREATION_DATE date="2023-01-01"/><LAST_MODIFIED_DATE date="2023-03-07"/><VERSION id="1"/><FIXVERSION id="5"/></FILEINFO>
<USER name="Harriet" email=""><ADDRESS/></USER>
<INSTITUTIONS/>
<PAYEES>${PAYEES.map((name) => `<PAYEE id="${payeeId(name)}" name="${name}" matchingenabled="0"><ADDRESS/></PAYEE>`).join('')}</PAYEES>
<TAGS/>
<ACCOUNTS>${[...Object.entries(GROUPS).map(group), ...ACCOUNTS.map(account)].join('\n')}</ACCOUNTS>
<TRANSACTIONS>${TRANSACTIONS.map(transaction).join('\n')}</TRANSACTIONS>
<KEYVALUEPAIRS><PAIR key="kmm-baseCurrency" value="USD"/><PAIR key="kmm-id" value="{5b1f6c0e-7a52-4c1d-9e3b-2f8d4a6c7e10}"/></KEYVALUEPAIRS>
<CURRENCIES><CURRENCY id="USD" name="US Dollar" symbol="$" type="3" saf="100" scf="100" pp="4" rounding-method="7"/></CURRENCIES>
</KMYMONEY-FILE>
`;

const SETTINGS = `[General Options]
ShowSplash=false
AutoSaveFile=false
AutoFillTransaction=0
[TipOfDay]
RunOnStart=false
[Plugins]
kbankingEnabled=false
ofximporterEnabled=false
`;

export async function start(folder, work) {
  await fromDebian('kmymoney', 'breeze-icon-theme', 'dbus-daemon');
  mkdirSync(join(folder, 'config/kmymoney'), { recursive: true });
  writeFileSync(join(folder, 'config/kmymoney/kmymoneyrc'), SETTINGS);
  writeFileSync(join(folder, 'household.xml'), BOOKS);
  const script = `#!/bin/sh
export XDG_CONFIG_HOME='${folder}/config' LC_ALL=C.UTF-8
exec dbus-run-session kmymoney --geometry 1280x770+0+0 '${folder}/household.xml'
`;
  writeFileSync(join(folder, 'kmymoney.sh'), script, { mode: 0o755 });
  return work({ folder });
}

export function facts({ folder }) {
  const books = readFileSync(join(folder, 'household.xml'), 'utf8');
  // Qt writes the attributes of an element in any order.
  const all = (tag, ...names) =>
    [...books.matchAll(new RegExp(`<${tag} [^>]*>`, 'g'))].map(([element]) =>
      names.map((name) => element.match(new RegExp(` ${name}="(.*?)"`))?.[1]).join('|'),
    );
  return [
    [all('INSTITUTION', 'name', 'sortcode'), ['Fjord Savings Bank|021000089']],
    [all('ADDRESS', 'street', 'city'), ['|', '|Tromsø', '|', '12 Quay Street|', '|']],
    [
      all('ACCOUNT', 'name', 'institution', 'number', 'description').find((line) => line.startsWith('Everyday')),
      'Everyday|I000001|5520-348|Joint account.&#xa;Card ends in 4417.',
    ],
    [all('PAIR', 'key', 'value').includes('PreferredAccount|Yes'), true],
    [
      all('PAYEE', 'name', 'email', 'matchingenabled'),
      ['Corner Bakery||0', 'Harbour Lettings|rent@harbour.example.test|1', 'Northwind Ltd||0'],
    ],
    [all('TRANSACTION', 'postdate'), ['2023-03-01', '2023-03-03', '2023-03-06', '2023-03-14']],
    [
      all('SPLIT', 'account', 'payee', 'value', 'number', 'memo', 'reconcileflag').slice(2),
      [
        'A000001|P000002|-1851/2||Flat and parking|1',
        'A000005|P000002|1851/2||Flat and parking|0',
        'A000001|P000001|-62/5||Sourdough|0',
        'A000004|P000001|62/5||Sourdough|0',
        'A000001|P000001|-156/5|||0',
        'A000004|P000001|156/5|||0',
      ],
    ],
  ];
}
