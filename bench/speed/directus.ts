// Twenty steps in Directus, a single-page app.
import { EMAIL, send, seed, serve } from '../flows/new/directus.ts';
import { USER } from '../lib/web-apps.ts';
import { fill, fresh } from './steps.ts';

export const start = (work) =>
  serve(async (url) => {
    await seed({ url });
    async function reset() {
      await send(url, 'DELETE', 'items/products', { query: { filter: { name: { _starts_with: 'Lot' } } } });
      // Signing in leads to the page that the user was last on.
      await send(url, 'PATCH', 'users/me/track/page', { last_page: '/content/products' });
    }
    return work({ url, password: USER.password, reset });
  });

const field = (label, text) => fill(label, text, `[data-field=${label.toLowerCase()}] input`);
const inHeader = (click, icon) => ({ click, dom: `.header-bar .button:has([data-icon=${icon}])` });
const create = { ...inHeader({ icon: 'add', leftOf: 'Layout Options' }, 'add'), see: 'Creating Item' };
const save = (name) => ({ ...inHeader({ icon: 'check' }, 'check'), see: [fresh(name), 'Bread knife'] });
const opens = (name) => ({ click: fresh(name), see: 'Editing Item', dom: `tbody td >> text=${fresh(name)}` });

export const steps = [
  { open: '${url}/admin/login', see: 'Not Authenticated' },
  fill('Email', EMAIL, '[type=email]'),
  fill({ label: 'Password', pale: true }, '${PASSWORD}', '[type=password]'),
  { click: { text: 'Sign In', below: EMAIL }, see: 'Bread knife', dom: '[type=submit]' },
  create,
  field('Name', fresh('Lot A')),
  field('Stock', '140'),
  save('Lot A'),
  create,
  field('Name', fresh('Lot B')),
  field('Stock', '25'),
  save('Lot B'),
  opens('Lot A'),
  { value: { target: 'Stock', is: '140' }, dom: '[data-field=stock] input' },
  field('Name', fresh('Lot C')),
  field('Stock', '68'),
  save('Lot C'),
  opens('Lot B'),
  field('Name', fresh('Lot D')),
  save('Lot D'),
  { see: '10 Items' },
];

const ICON_PLACES = { add: [882, 114], check: [860, 113] };

/** The last release knows neither `icon` nor `pale`. */
export const releaseSteps = steps.map((step) => ({
  ...step,
  ...(step.click?.icon && { click: { at: ICON_PLACES[step.click.icon] } }),
  ...(step.fill?.target.pale && { fill: { ...step.fill, target: step.fill.target.label } }),
}));
