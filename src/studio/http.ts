import Fastify from 'fastify';
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { pipeline } from 'node:stream';
import { createWebSocketStream, WebSocketServer } from 'ws';
import { asDeskhandError, DeskhandError, messageOf } from '../core/errors.ts';
import { NO_VNC } from '../desktop/rfb/novnc.ts';
import { browserBundle } from '../report/bundles.ts';
import { COMMANDS, pointSchema, type Command } from './commands.ts';
import { StateFeed } from './page/feed.ts';
import { studioPage } from './page/page.ts';
import { sightAt } from './pointing.ts';
import type { Studio } from './studio.ts';

const MAX_BYTES = 4 * 2 ** 20; // Of a request, or of one message from the page's viewer.

const HEADERS = {
  'content-security-policy': `default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; form-action 'none'`,
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

/** Why a request is refused. Another site can reach loopback through the user's browser, or by a name that it points there. */
function refusalOf({ url = '', headers }: IncomingMessage, port: number, token: string): [number, string] | undefined {
  const { host = '', origin = `http://${host}` } = headers;
  if (![`127.0.0.1:${port}`, `localhost:${port}`].includes(host) || origin !== `http://${host}`)
    return [403, 'The studio answers its own page alone.'];
  const given = Buffer.from(/^\/(?:t\/|\?token=)([^/&]*)/.exec(url)?.[1] ?? '');
  const isRight = given.length === token.length && timingSafeEqual(given, Buffer.from(token));
  return isRight ? undefined : [401, 'Open the address that "deskhand studio" printed, with its token.'];
}

/** Serves the page on loopback. */
export async function serveStudio(
  studio: Studio,
  port: number,
  isRecorder: boolean,
): Promise<{ url: string; close(): Promise<void> }> {
  const token = randomBytes(24).toString('hex');
  const base = `/t/${token}`;
  const app = Fastify({ bodyLimit: MAX_BYTES, forceCloseConnections: true });
  const refusal = (request: IncomingMessage): ReturnType<typeof refusalOf> =>
    refusalOf(request, (app.server.address() as AddressInfo).port, token);
  const feed = new StateFeed(studio, `${base}/pictures`);
  const { stage } = studio;

  app.addHook('onRequest', async ({ raw }, reply) => {
    const [status, reason] = refusal(raw) ?? [];
    void reply.headers(HEADERS);
    if (status) await reply.code(status).send(reason);
  });
  app.get('/', (_, reply) =>
    reply.type('text/html').send(studioPage(base, { vncPassword: stage.viewers.password, isRecorder })),
  );
  app.get(`${base}/studio.js`, (_, reply) => reply.type('text/javascript').send(browserBundle('studio.js')));
  app.get(`${base}/studio.css`, (_, reply) => reply.type('text/css').send(browserBundle('studio.css')));
  app.get<{ Params: { '*': string } }>(`${base}/novnc/*`, async ({ params: { '*': path } }, reply) => {
    const source =
      /^(core|vendor)(\/[\w-]+)+\.js$/.test(path) && (await readFile(join(NO_VNC, path)).catch(() => false));
    return source ? reply.type('text/javascript').send(source) : reply.callNotFound();
  });
  app.get<{ Params: { id: string } }>(`${base}/pictures/:id`, async ({ params }, reply) => {
    const path = feed.pictures.get(params.id);
    const picture = path && (await feed.readPicture(path));
    return picture ? reply.type(`image/${extname(path).slice(1)}`).send(picture) : reply.callNotFound();
  });
  app.get(`${base}/events`, (_, reply) => {
    const { raw } = reply.hijack();
    raw.writeHead(200, { ...HEADERS, 'content-type': 'text/event-stream' });
    raw.on(
      'close',
      feed.subscribe((json) => raw.write(`data: ${json}\n\n`)),
    );
  });
  app.post(`${base}/sight`, async ({ body }) => {
    const point = pointSchema.parse(body);
    const context = studio.lockedBy ? undefined : stage.live?.context;
    const look = async (): Promise<unknown> => context && sightAt(context, await stage.view(), point);
    return { sight: await look().catch(() => undefined) };
  });
  app.post<{ Params: { name: string } }>(`${base}/commands/:name`, async ({ params, body }, reply) => {
    const command = new Map<string, Command<unknown>>(Object.entries(COMMANDS)).get(params.name);
    const fields = command?.fields.safeParse(body).data;
    if (!command || !fields) return reply.code(400).send({ error: 'There is no such command.' });
    const activity = typeof command.activity === 'function' ? command.activity(studio) : command.activity;
    const work = (): unknown => command.run(studio, fields);
    try {
      await (activity ? studio.inTurn(activity, work) : work());
      studio.changed();
      return {};
    } catch (thrown) {
      studio.tell(asDeskhandError(thrown).describe(), true);
      return { error: studio.notice!.text };
    }
  });

  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_BYTES });
  app.server.on('upgrade', (request, socket, head) => {
    const [status = 404] = refusal(request) ?? [];
    socket.on('error', () => undefined);
    if (refusal(request) ?? request.url !== `${base}/vnc`)
      return void socket.end(`HTTP/1.1 ${status} Refused\r\nConnection: close\r\n\r\n`);
    sockets.handleUpgrade(request, socket, head, (viewer) => {
      const stream = createWebSocketStream(viewer);
      pipeline(stream, connect({ host: '127.0.0.1', port: stage.viewers.port, noDelay: true }), stream, () =>
        viewer.terminate(),
      );
    });
  });

  const address = await app.listen({ host: '127.0.0.1', port }).catch((error: unknown) => {
    throw new DeskhandError('BAD_OPTION', `Cannot listen there: ${messageOf(error)}. Give another --port.`);
  });
  return {
    url: `${address}/?token=${token}`,
    async close() {
      await feed.close();
      for (const viewer of sockets.clients) viewer.terminate();
      await app.close();
    },
  };
}
