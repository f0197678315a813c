import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Progress } from '../../core/progress.ts';
import { shellLine } from '../../core/shell.ts';
import { Turns } from '../../core/turns.ts';
import type { GuestShell } from './shell.ts';

const LOOPBACK_HOST = /^((.+\.)?localhost|127\.0\.0\.1|\[::1\])$/;
const HOST_ADDRESSES = ['127.0.0.1', '::1'];
const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443 };
const REDIRECT = /^HTTP\/1\.[01] 3\d\d/;
const MAX_HEAD_CHARACTERS = 256 * 1024; // No browser takes a longer head.
const LISTENS_SCRIPT = `exit !grep { IO::Socket::IP->new(PeerHost => $_, PeerPort => $ARGV[0], Timeout => 2) } qw(${HOST_ADDRESSES.join(' ')})`;

/** The port of an address on loopback, and undefined for any other address. */
export function loopbackPortOf(address: string): number | undefined {
  if (!URL.canParse(address)) return undefined;
  const { protocol, hostname, port } = new URL(address);
  return LOOPBACK_HOST.test(hostname) && protocol in DEFAULT_PORTS
    ? Number(port) || DEFAULT_PORTS[protocol]
    : undefined;
}

/**
 * Lets the guest reach ports of the host's loopback under the same numbers. The address in the browser stays what the
 * suite wrote, and so do cookies and origins. A port that the guest serves itself is left to the guest.
 */
export class LoopbackForwards {
  /** By the port that each passes its connections on to. */
  private readonly relays = new Map<number, Server>();
  private readonly sockets = new Set<Socket>();
  private readonly turns = new Turns();

  constructor(private readonly commands: GuestShell) {}

  add(port: number, progress: Progress): Promise<void> {
    return this.turns.take(() => this.forward(port, progress));
  }

  end(): Promise<void> {
    return this.turns.take(async () => {
      for (const socket of this.sockets) socket.destroy();
      for (const [port, relay] of this.relays) {
        relay.close();
        await this.commands.transport.cancelForward(port);
      }
      this.relays.clear();
    });
  }

  private async forward(port: number, progress: Progress): Promise<void> {
    if (this.relays.has(port)) return;
    // With no server on the host, the app may be one that is still starting in the guest.
    const probe = await connectOnHost(port);
    probe?.destroy();
    if (!probe) return;
    const { exitCode } = await this.commands.try(
      shellLine('perl', '-MIO::Socket::IP', '-e', LISTENS_SCRIPT, `${port}`),
      progress,
    );
    if (exitCode === 0) return;
    const relay = createServer({ allowHalfOpen: true, noDelay: true }, (guest) => void this.pass(guest, port)).unref();
    await once(relay.listen(0, '127.0.0.1'), 'listening');
    try {
      await this.commands.transport.forward(port, (relay.address() as AddressInfo).port, progress);
      this.relays.set(port, relay);
    } catch (error) {
      relay.close();
      throw error;
    }
  }

  private async pass(guest: Socket, port: number): Promise<void> {
    this.sockets.add(guest.on('error', () => undefined).unref());
    const app = await connectOnHost(port);
    if (app) await Promise.allSettled([pipeline(guest, app), pipeline(app, this.followingRedirects(), guest)]);
    guest.destroy();
    this.sockets.delete(guest);
  }

  /** Holds a redirect to another port of loopback back until that port is forwarded too, as for a sign-in service. */
  private followingRedirects(): Transform {
    let head = '';
    return new Transform({
      transform: (chunk: Buffer, _encoding, done) => {
        const text = head + chunk.toString('latin1', 0, MAX_HEAD_CHARACTERS);
        const [lines = '', body] = REDIRECT.test(text) ? text.split('\r\n\r\n') : [];
        head = body === undefined && lines.length < MAX_HEAD_CHARACTERS ? lines : '';
        const port = body === undefined ? undefined : loopbackPortOf(/^location: *(\S+)/im.exec(lines)?.[1] ?? '');
        if (port === undefined) return done(null, chunk);
        // If the port cannot be had, the browser says that it cannot connect.
        const passOn = (): void => done(null, chunk);
        this.add(port, new Progress()).then(passOn, passOn);
      },
    });
  }
}

/** A server may listen on either family alone. */
async function connectOnHost(port: number): Promise<Socket | undefined> {
  for (const host of HOST_ADDRESSES) {
    const socket = connect({ host, port, allowHalfOpen: true, noDelay: true });
    const isConnected = await once(socket, 'connect').then(
      () => true,
      () => false,
    );
    if (isConnected) return socket.unref();
  }
  return undefined;
}
