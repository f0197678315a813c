// Fava, the web interface of the Beancount ledger: Svelte, with a CodeMirror editor.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { installed } from '../../lib/peers.ts';
import { withServer } from '../../lib/web-apps.ts';

const LEDGER = `option "title" "Harbour House"
option "operating_currency" "EUR"
option "documents" "documents"

2024-01-01 open Assets:Bank:Checking
2024-01-01 open Assets:Cash
2024-01-01 open Liabilities:Card
2024-01-01 open Equity:Opening
2024-01-01 open Income:Salary
2024-01-01 open Expenses:Food:Groceries
2024-01-01 open Expenses:Food:Restaurant
2024-01-01 open Expenses:Home:Rent
2024-01-01 open Expenses:Travel

2024-01-02 * "Opening balance"
  Assets:Bank:Checking  3000.00 EUR
  Assets:Cash  200.00 EUR
  Equity:Opening

2024-01-25 * "Northwind" "January salary"
  Assets:Bank:Checking  2450.00 EUR
  Income:Salary

2024-02-01 * "Olga Ivey" "February rent"
  Expenses:Home:Rent  890.00 EUR
  Assets:Bank:Checking

2024-02-09 * "Green Grocer" "Weekly shop"
  Expenses:Food:Groceries  64.50 EUR
  Liabilities:Card

2024-02-17 ! "Trattoria Roma" "Birthday dinner"
  Expenses:Food:Restaurant  82.00 EUR
  Liabilities:Card

2024-03-04 * "Night Ferry" "Duplicate ticket" #trip
  Expenses:Travel  39.90 EUR
  Assets:Cash
`;

export async function start(folder, work) {
  const install = ['fava/bin/pip', 'install', '-q', 'fava==1.30.16'];
  const fava = await installed('fava/bin/fava', ['python3', '-m', 'venv', 'fava'], install);
  mkdirSync(join(folder, 'documents'));
  writeFileSync(join(folder, 'house.beancount'), LEDGER);
  return withServer(
    (port) => execa(fava, ['-H', '127.0.0.1', '-p', `${port}`, 'house.beancount'], { cwd: folder, reject: false }),
    (url) => work({ url, folder }),
  );
}

const ADDED = `2024-03-18 * "Bäckerei Müller" "Brötchen und Kaffee"
  Expenses:Food:Groceries  12.80 EUR
  Assets:Cash

2024-03-18 note Liabilities:Card "Asked the bank for a new card"
2024-03-20 event "location" "Kraków"`;

const linesOf = (ledger) => ledger.replace(/ +/g, ' ').split('\n').filter(Boolean);

export function facts({ folder }) {
  const ledger = readFileSync(join(folder, 'house.beancount'), 'utf8');
  const kept = LEDGER.slice(0, LEDGER.indexOf('2024-03-04')).replace('Birthday', 'Anniversary');
  const currencyColumns = new Set(ledger.match(/^ .* EUR$/gm).map((line) => line.length));
  return [
    [linesOf(ledger), linesOf(kept + ADDED)],
    [currencyColumns.size, 1],
  ];
}
