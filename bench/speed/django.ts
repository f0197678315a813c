// Thirty steps in the admin of examples/django-admin. Sixteen of them load a page.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { APP_SUITES } from '../lib/app-suites.ts';
import { benchProject } from '../lib/project.ts';
import { fill, fresh } from './steps.ts';

export function start(work) {
  const { folder } = benchProject();
  const [database, unused] = ['db.sqlite3', 'unused.sqlite3'].map((file) => join(folder, file));
  return APP_SUITES.django.start(folder, ({ url }) => {
    copyFileSync(database, unused);
    return work({ url, password: 'lantern-42', readingSteps, reset: () => copyFileSync(unused, database) });
  });
}

export const steps = [
  { open: '${url}/admin/', see: 'Django administration' },
  fill('Username', 'harriet'),
  fill('Password', '${PASSWORD}'),
  { click: 'Log in', see: 'Site administration' },
  { click: 'Suppliers', see: 'Select supplier to change' },
  { click: 'Add supplier', see: 'Save and add another' },
  fill('Name', fresh('Antwerp')),
  { click: 'Save', appears: 'was added successfully' },
  { click: 'Bergen Trading', see: 'Change supplier' },
  fill('Name', fresh('Freight')),
  { click: 'Save', see: 'was changed successfully' },
  { click: fresh('Freight'), value: { target: 'Name', is: fresh('Freight') } },
  { click: 'History', see: 'Change history' },
  { click: 'Products', see: 'Select product to change' },
  { click: 'Oak shelf', see: 'Change product' },
  { checked: 'Active' },
  fill('Code', fresh('FN')),
  { select: { target: 'Category', option: 'Lighting' } },
  fill('Price', '64.50'),
  fill('Stock', '7'),
  { uncheck: 'Active' },
  { click: 'Save', appears: 'was changed successfully' },
  { check: { role: 'checkbox', row: 'Oak desk' }, see: '1 of 30 selected' },
  { select: { target: 'Action', option: 'Delete selected products' }, dom: '[name=action]' },
  { click: 'Go', see: 'Are you sure' },
  { click: 'Yes, I’m sure', see: 'Successfully deleted 1 product' },
  { click: 'Stationery', notSee: 'Oak chair' },
  { click: 'Lighting', see: fresh('FN') },
  { click: 'Users', see: 'Select user to change' },
  { see: '1 user' },
  { click: 'Log out', see: 'Logged out' },
];

/** These store nothing, so two workers can do them at once. */
const readingSteps = {
  signIn: steps.slice(0, 4),
  steps: [
    { open: '${url}/admin/shop/product/', see: 'Select product to change' },
    ...['Oak shelf', 'Oak desk', 'Oak stool'].flatMap((click) => [
      { click, see: 'Change product' },
      fill('Code', '${run.id} ${test.id}'),
      { click: 'History', see: 'Change history' },
      { click: 'Suppliers', see: 'Select supplier to change' },
      { click: 'Products', see: 'Select product to change' },
    ]),
  ],
};
