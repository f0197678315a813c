import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { packagePath } from '../../core/package.ts';
import type { ShopState } from './goals.ts';

/** One copy of the shop, with a state of its own. */
export interface ShopCopy {
  url: string;
  hasState(state: ShopState): boolean;
}

/** Serves presets/trial-shop.html on loopback, and keeps what each copy of it stores. */
export class Shop {
  private readonly states = new Map<string, string>();

  private constructor(private readonly server: Server) {}

  static async start(): Promise<Shop> {
    const page = await readFile(packagePath('presets/trial-shop.html'));
    const shop = new Shop(createServer());
    shop.server.on('request', (request, response) => {
      const [, id = '', part] = request.url!.split('/');
      if (!shop.states.has(id)) return void response.writeHead(404).end();
      if (part !== 'state') return void response.setHeader('content-type', 'text/html').end(page);
      shop.exchange(id, request).then(
        (state) => response.end(state),
        () => response.destroy(),
      );
    });
    await once(shop.server.listen(0, '127.0.0.1'), 'listening');
    return shop;
  }

  copyWith(state: ShopState): ShopCopy {
    const id = randomUUID().slice(0, 8);
    this.states.set(id, JSON.stringify(state));
    return {
      url: `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/${id}`,
      hasState: (wanted) => isDeepStrictEqual(JSON.parse(this.states.get(id)!), wanted),
    };
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async exchange(id: string, request: IncomingMessage): Promise<string> {
    if (request.method === 'PUT') this.states.set(id, await text(request));
    return this.states.get(id)!;
  }
}
