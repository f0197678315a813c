// The web apps that the suites beside this folder test. Run it with: node apps/server.mjs [PORT]
import { createHmac, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const USER = { email: 'tester@example.com', password: 'tuesday-lantern-42', totpKey: 'Deskhand example' };
const COMPANIES = ['Alder', 'Birch', 'Cedar', 'Hazel', 'Juniper', 'Larch', 'Maple', 'Rowan', 'Walnut', 'Zenith'];
const PERIOD_MS = 1000 * Number(process.env.TOTP_PERIOD ?? 30);

const state = { logins: 0, usedCodes: [], messages: [], orders: [], customers: {}, faults: [] };
const sessions = new Set();

let seed = 1;
const nextNumber = (low, high) => low + ((seed = (seed * 48_271) % 2_147_483_647) % (high - low));

function addOrder(customer, region) {
  const [number, total] = [`SO-${nextNumber(10_000, 100_000)}`, nextNumber(1000, 900_000) / 100];
  state.orders.push({ number, customer, region, total, status: 'Pending' });
}
for (const name of COMPANIES)
  for (const trade of ['Foods', 'Media', 'Tools', 'Travel']) addOrder(`${name} ${trade}`, 'Europe');

function codeAt(time) {
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(Math.floor(time / PERIOD_MS)));
  const digest = createHmac('sha1', USER.totpKey).update(counter).digest();
  return String((digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
}

const API = {
  state: () => state,
  /** Breaks the apps, to see a suite go red: deadEnter, silentBot, wrongRow, emptyExport, stuckCustomer. */
  faults: (faults) => (state.faults = faults),
  password: ({ email, password }) => email === USER.email && password === USER.password,
  code({ code, ...login }, response) {
    const isCurrent = [Date.now(), Date.now() - PERIOD_MS].map(codeAt).includes(code);
    if (!API.password(login) || !isCurrent || state.usedCodes.includes(code)) return false;
    const session = randomUUID();
    sessions.add(session);
    state.usedCodes.push(code);
    state.logins++;
    response.setHeader('set-cookie', `session=${session}; Path=/; Max-Age=2592000`);
    return true;
  },
  send(message) {
    const [, words] = /^\/echo (.+)/.exec(message) ?? [];
    if (!words) state.messages.push({ from: 'You', text: message });
    else if (!state.faults.includes('silentBot'))
      setTimeout(() => state.messages.push({ from: 'Helper', text: words }), 400);
  },
  order: ({ customer, region }) => addOrder(customer, region),
  approve(number) {
    const order = state.faults.includes('wrongRow') ? state.orders[0] : state.orders.find((o) => o.number === number);
    order.status = 'Approved';
  },
  seed(name) {
    const id = String(nextNumber(1000, 10_000));
    return (state.customers[id] = { id, name, balance: nextNumber(1000, 900_000) / 100, reminded: false });
  },
  remind: (id) => (state.customers[id].reminded = true),
  remove: (id) => !state.faults.includes('stuckCustomer') && delete state.customers[id],
};

const server = createServer(async (request, response) => {
  const [, page, call] = new URL(request.url, 'http://localhost').pathname.split('/');
  if (page === 'api' && Object.hasOwn(API, call)) {
    const answer = await text(request)
      .then((body) => API[call](JSON.parse(body || 'null'), response))
      .catch(() => false);
    return response.end(JSON.stringify(answer ?? true));
  }
  if (!['chat', 'sso', 'orders', 'customer'].includes(page)) return response.writeHead(404).end();
  if (page === 'chat' && !sessions.has(/session=([\w-]+)/.exec(request.headers.cookie)?.[1]))
    return response.writeHead(302, { location: '/sso' }).end();
  response.setHeader('content-type', 'text/html; charset=utf-8');
  response.end(['head', page].map((name) => readFileSync(new URL(`${name}.html`, import.meta.url))).join(''));
});
server.listen(Number(process.argv[2] ?? 8750), process.env.LISTEN_ON ?? '127.0.0.1', () =>
  console.log(`http://${server.address().address}:${server.address().port}`),
);
