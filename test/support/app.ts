import { serve } from './http.ts';

const STYLE = `body { margin: 0; padding: 30px 300px; font: 16px "Liberation Sans"; background: #f6f7f9 }
  button, input { font: inherit; padding: 8px 14px; margin: 6px 8px 6px 0; border: 1px solid #99a; border-radius: 5px; background: #fff }
  button:hover { background: #dde6f7 } input { display: block; width: 320px } td { padding: 2px 40px 2px 0 }
  dialog::backdrop { background: #0009 } #toast { position: fixed; bottom: 60px; padding: 14px; background: #222; color: #fff }`;

// record() is the app's own state. The places are for the scripted navigator, which cannot see.
const SCRIPT = `const $ = (id) => document.getElementById(id);
  const post = (path, data) => { const request = new XMLHttpRequest(); request.open('POST', path, false); request.send(JSON.stringify(data)); };
  const record = (event) => post('/event', event);
  const toast = (text, ms) => { document.body.insertAdjacentHTML('beforeend', '<div id="toast">' + text + '</div>'); setTimeout(() => $('toast').remove(), ms); };
  let told;
  setInterval(() => {
    const places = Object.fromEntries([...document.querySelectorAll('[id]')].map((element) => {
      const box = element.getBoundingClientRect();
      return [element.id, [screenX + box.x + box.width / 2, screenY + outerHeight - innerHeight + box.y + box.height / 2]];
    }));
    if (told !== (told = JSON.stringify(places))) post('/places', places);
  }, 50);`;

/** A web app whose `page` a test can swap between runs. `events` is what really happened in it. */
export async function startApp(page) {
  const app = { page, url: '', events: [], places: {}, onEvent: () => undefined };
  app.url = await serve(({ path, body }, response) => {
    if (path === '/event') app.onEvent(app.events[app.events.push(body) - 1]);
    if (path === '/places') app.places = body;
    response.setHeader('content-type', 'text/html; charset=utf-8');
    if (body !== undefined || path === '/favicon.ico') return response.end();
    response.end(
      `<!doctype html><title>App</title><style>${STYLE}</style><script>${SCRIPT}</script><body>${typeof app.page === 'function' ? app.page(path) : app.page}`,
    );
  });
  return app;
}

/** A list of clients with a form behind "New invoice". The options break it or change it. */
export function ledger({
  add = 'New invoice',
  save = 'Save',
  deadAdd = false,
  deadSave = false,
  status = '',
  clients = ['Globex', 'Initech'],
  extra = '',
} = {}) {
  const rows = clients.map(
    (name) =>
      `<tr><td>${name}</td><td><button id="edit-${name}" onclick="record('edit ${name}'); $('status').textContent = 'Editing ${name}'">Edit</button></td></tr>`,
  );
  return `<h1>Billing</h1><button id="add">${add}</button><button id="help">Help</button>
    <table id="list">${rows.join('')}</table>
    <div id="form" hidden><h2>Details</h2><label>Customer <input id="customer"></label><button id="save">${save}</button></div>
    <p id="status">${status}</p>
    <script>
      $('add').onclick = () => { if (!${deadAdd}) $('list').hidden = !($('form').hidden = false); };
      $('save').onclick = () => {
        if (${deadSave}) return;
        record('saved ' + $('customer').value);
        $('list').hidden = !($('form').hidden = true);
        $('status').textContent = 'Invoice stored';
      };
    </script>${extra}`;
}

export const CREATE_FLOW = {
  goal: 'Create an invoice for ${customer}',
  steps: [{ click: 'New invoice' }, { click: { label: 'Customer' } }, { type: '${customer}' }, { click: 'Save' }],
};
export const CREATE_STEP = { do: CREATE_FLOW.goal, see: 'Invoice stored' };
