// A proxy that breaks an app's next write in a chosen way.
import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { buffer } from 'node:stream/consumers';

const errorPage = (title) =>
  `<!doctype html><title>${title}</title><center><h1>${title}</h1></center><hr><center>nginx</center>`;
const lateError = (ms) =>
  `<script>setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<div style="position:fixed;z-index:9999;right:30px;bottom:30px;padding:14px;background:#b3261e;color:#fff">Error: your change was not stored</div>'), ${ms})</script>`;
const html = (status, body) => ({ status, headers: { 'content-type': 'text/html; charset=utf-8' }, body });
const STALL = undefined;

/**
 * `write` answers the request that makes the change. `page` answers each page after it, counted from 1.
 * Both get `pass`, which asks the app, and `undo`, which takes the change out of its database.
 */
export const FAULTS = {
  'drops the write': { write: ({ lastGood }) => lastGood },
  'confirms, and loses the write': { page: async ({ pass, undo }) => pass().finally(undo) },
  'answers 500': { write: () => html(500, errorPage('500 Internal Server Error')) },
  'answers 404': { write: () => html(404, errorPage('404 Not Found')) },
  'loses the write, then answers 500': {
    page: ({ pass, undo, count }) =>
      count === 1 ? pass().finally(undo) : html(500, errorPage('500 Internal Server Error')),
  },
  'stalls the write': { write: () => STALL },
  'loses the write, then stalls': { page: ({ pass, undo, count }) => (count === 1 ? pass().finally(undo) : STALL) },
  'serves the old page': { write: ({ lastPage }) => lastPage },
  'truncates the value': {
    write: ({ pass, value, random }) => pass([value, value.slice(0, -1 - Math.floor(random * 2))]),
  },
  'shows an error late': {
    async page({ pass, undo, count, random }) {
      const page = await pass().finally(undo);
      return count > 1 ? page : { ...page, body: page.body + lateError(300 + Math.round(random * 1500)) };
    },
  },
};

/** `begin(number)` is told of a `?case=NUMBER`, and gives `{ kind, fault, value, random, undo }` for the requests that follow. */
export async function startFaultProxy(target, begin) {
  const [stalled, lastGood] = [[], new Map()];
  let [current, lastPage] = [{}, undefined];
  const server = createServer(async (request, response) => {
    const [path, number] = request.url.split('?case=');
    if (number && current.number !== number) {
      // A browser sends a request again if its connection just closes.
      for (const each of stalled.splice(0)) each.writeHead(204).end();
      current = Object.assign(await begin(+number), { number, count: 0 });
    }
    const [own, body] = [current, await buffer(request)];
    const ask = (sent) => {
      const headers = { ...request.headers, 'accept-encoding': 'identity', 'content-length': sent.length };
      return once(send(target + path, { method: request.method, headers }).end(sent), 'response');
    };
    const pass = async ([from, to] = []) => {
      const edit = (text, space) => text.replace(from.replaceAll(' ', space), to.replaceAll(' ', space));
      const [reply] = await ask(from ? Buffer.from([' ', '+'].reduce(edit, `${body}`)) : body);
      return { status: reply.statusCode, headers: reply.headers, body: `${await buffer(reply)}` };
    };
    const isPage = request.method === 'GET' && request.headers['sec-fetch-dest'] === 'document';
    const isWrite = request.method === 'POST' && own.number && !own.hasWritten && !/\/-\/|markup/.test(path);
    if (!isPage && !isWrite) {
      const [reply] = await ask(body).catch(() => []);
      response.on('close', () => reply?.destroy());
      return reply
        ? reply.on('error', () => response.destroy()).pipe(response.writeHead(reply.statusCode, reply.headers))
        : response.destroy();
    }
    const handler = isWrite ? FAULTS[own.fault]?.write : own.hasWritten && FAULTS[own.fault]?.page;
    if (isPage && own.hasWritten) own.count++;
    own.hasWritten ||= isWrite;
    own.hasStruck ||= !!handler;
    const reply = await (handler ? handler({ ...own, pass, lastPage, lastGood: lastGood.get(own.kind) }) : pass());
    if (reply === STALL) return stalled.push(response);
    const headers = { ...reply.headers, 'content-length': Buffer.byteLength(reply.body) };
    delete headers['transfer-encoding'];
    if (isWrite && !handler) lastGood.set(own.kind, { ...reply, headers: { ...headers, 'set-cookie': [] } });
    if (isPage && !own.hasWritten) lastPage = reply;
    response.writeHead(reply.status, headers).end(reply.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Ends the current case, so that its fault does not strike the next sign-in. */
    reset: () => void (current = {}),
    close: () => server.close().closeAllConnections(),
  };
}
