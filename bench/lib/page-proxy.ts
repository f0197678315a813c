// A proxy before a web app. It can be slow, and can tell a scripted navigator where the page's elements are.
import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { connect } from 'node:net';
import { buffer, json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';

/** A query is `SELECTOR` or `SELECTOR|TEXT`, and then maybe `|SELECTOR` inside that. The answer is a box on the screen. */
const ANSWERING = `const find = (query) => {
    const [outer, text, inner] = query.split('|');
    const holder = [...document.querySelectorAll(outer)].find((each) =>
      (each.getClientRects().length > 0 || each.localName === 'option') &&
      (!text || [each, ...each.querySelectorAll('*')].some((part) => part.textContent.trim() === text)));
    const element = inner ? holder?.querySelector(inner) : holder;
    if (!element) return null;
    const list = element.localName === 'option' && !element.parentNode.multiple && element.parentNode;
    const { x, y, width, height } = (list || element).getBoundingClientRect();
    // An open list is a window of the browser's own.
    const row = 1.15 * parseFloat(getComputedStyle(element).fontSize) + 8;
    const own = list ? { y: y + height + 1 + row * element.index, height: row } : { y, height };
    return { x: screenX + x, y: screenY + outerHeight - innerHeight + own.y, width, height: own.height };
  };
  let query;
  setInterval(async () => {
    if (document.hidden) return;
    const body = JSON.stringify({ query, box: query && find(query) });
    query = await (await fetch('/where', { method: 'POST', body })).text();
  }, 100);`;

export async function startPageProxy(target, { delayMs = 0, script = '', answers = false }) {
  let asked;
  const server = createServer(async (request, response) => {
    if (request.url === '/where') {
      const { query, box } = await json(request);
      if (box && query === asked?.query) asked.resolve(box);
      return response.end(asked?.query ?? '');
    }
    const [body, isPage] = [await buffer(request), request.headers['sec-fetch-dest'] === 'document'];
    if (isPage || request.method !== 'GET' || request.url.includes('/api/contents')) await setTimeout(delayMs);
    const headers = { ...request.headers, 'accept-encoding': 'identity' };
    const sent = send(target + request.url, { method: request.method, headers }).end(body);
    const [reply] = await once(sent, 'response').catch(() => []);
    if (!reply) return response.destroy();
    response.on('close', () => reply.destroy());
    if (!isPage)
      return reply.on('error', () => response.destroy()).pipe(response.writeHead(reply.statusCode, reply.headers));
    const page = `${await buffer(reply)}`.replace(
      /<head>/,
      `<head><script>{${script};${answers ? ANSWERING : ''}}</script>`,
    );
    delete reply.headers['transfer-encoding'];
    // An app's policy may forbid the inline script.
    delete reply.headers['content-security-policy'];
    response.writeHead(reply.statusCode, { ...reply.headers, 'content-length': Buffer.byteLength(page) }).end(page);
  });
  server.on('upgrade', ({ url, rawHeaders }, socket) => {
    const upstream = connect(+new URL(target).port, '127.0.0.1');
    upstream.write(
      `GET ${url} HTTP/1.1\r\n${rawHeaders.map((part, at) => part + (at % 2 ? '\r\n' : ': ')).join('')}\r\n`,
    );
    for (const [from, to] of [
      [socket, upstream],
      [upstream, socket],
    ])
      from.on('error', () => to.destroy()).pipe(to);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    where: (query) =>
      Promise.race([new Promise((resolve) => (asked = { query, resolve })), setTimeout(2000)]).finally(
        () => (asked = undefined),
      ),
    close: () => server.close().closeAllConnections(),
  };
}
