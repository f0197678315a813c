import { seeded } from './random.ts';

const BUTTONS = 'Go,OK,Add,Buy,Pay,Send,Save,Next,Reject,Apply,Sign in,Submit,Delete,Cancel,Search,Yes'.split(',');
const CELLS =
  'Qty,Status,Price,Owner,Acme Labs,Globex,Open,Closed,Shipped,Pending,Oslo,Quito,$64.50,$1200.00,2026-03-14,#4711'.split(
    ',',
  );
const OTHERS =
  'Home,Settings,Log out,Billing address,Payment,Remember me,Daily digest,Germany,Orders,Jump to top'.split(',');
const TABLES = [
  'border="1"',
  'border="1" cellpadding="4"',
  'border="1" style="border-collapse:collapse"',
  'cellpadding="3"',
];

/** A page with the browser's own controls, tables and focus ring, where letters come close to borders. */
export function renderPlainPage(seed) {
  const random = seeded(seed);
  const [buttons, cells, others] = [BUTTONS, CELLS, OTHERS].map(random.shuffle);
  const label = (tag, text, more = '') => `<${tag} class="label" ${more}>${text}</${tag}>`;
  const rows = [0, 4, 8].map(
    (start) =>
      `<tr>${cells
        .slice(start, start + 4)
        .map((text) => label(start ? 'td' : 'th', text))
        .join('')}`,
  );
  return `<!doctype html><html style="color-scheme:${seed % 3 ? 'light' : 'dark'}"><body style="font-family:${random.pick(['serif', 'sans-serif', 'system-ui'])}">
    ${label('h1', others[0])}<p>${label('a', others[1], 'href="#"')} | ${label('a', others[2], 'href="#"')}</p>
    <table ${TABLES[seed % TABLES.length]}>${rows.join('')}</table>
    <fieldset>${label('legend', others[3])}${label('label', `<input type="checkbox"> ${others[4]}`)} ${label('select', `<option>${others[5]}`)}</fieldset>
    <p>${buttons
      .slice(0, 7)
      .map((text) => label('button', text))
      .join(' ')}</p><script>document.querySelector('button').focus()</script>`;
}
