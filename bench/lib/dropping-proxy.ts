// A proxy that notes which requests change an app's data, and can later answer those as before without passing them on.
import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { buffer } from 'node:stream/consumers';

export async function startDroppingProxy() {
  const writes = new Map();
  let [app, counts] = [undefined, new Map()];
  const server = createServer(async (request, response) => {
    const [body, isPost] = [await buffer(request), request.method === 'POST' && request.url !== '/where'];
    const key =
      isPost && `${request.url} ${counts.set(request.url, (counts.get(request.url) ?? 0) + 1).get(request.url)}`;
    if (app.drops && writes.has(key)) {
      const { status, headers, text } = writes.get(key);
      // An app keeps its "Saved" in a cookie until the next page shows it.
      const cookies =
        app.drops === 'confirming' ? headers['set-cookie']?.filter((each) => /^[^=]*(flash|messages)=/.test(each)) : [];
      return response.writeHead(status, { ...headers, 'set-cookie': cookies ?? [] }).end(text);
    }
    const before = isPost && `${await app.facts()}`;
    const sent = send(app.url + request.url, { method: request.method, headers: request.headers }).end(body);
    const [reply] = await once(sent, 'response').catch(() => []);
    if (!reply) return response.destroy();
    response.on('close', () => reply.destroy()).writeHead(reply.statusCode, reply.headers);
    if (!isPost) return reply.on('error', () => response.destroy()).pipe(response);
    const text = await buffer(reply);
    if (`${await app.facts()}` !== before) writes.set(key, { status: reply.statusCode, headers: reply.headers, text });
    response.end(text);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** `drops` is "silently" or "confirming", or nothing for a healthy app. */
    standBefore: (next) => void ([app, counts] = [next, new Map()]),
    close: () => server.close().closeAllConnections(),
  };
}
