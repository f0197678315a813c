import type { AddressInfo, Server, Socket } from 'node:net';
import type { Size } from '../core/geometry.ts';
import type { Desktop } from '../desktop/desktop.ts';
import { randomVncPassword } from '../vm/host.ts';
import { listenForViewers, serveViewer, type InputSink } from '../vm/kept/relay.ts';

/** One VNC address for the page and for any other viewer, whichever desktop is behind it. */
export class Viewers {
  readonly password = randomVncPassword();
  private readonly sockets = new Set<Socket>();
  private shown: { desktop: Desktop; input: InputSink } | undefined;
  private server: Server | undefined;

  get port(): number {
    return (this.server!.address() as AddressInfo).port;
  }

  get url(): string {
    return `vnc://:${this.password}@127.0.0.1:${this.port}`;
  }

  get size(): Size | undefined {
    const screen = this.shown?.desktop.screen;
    return screen?.alive ? screen.size : undefined;
  }

  async listen(): Promise<void> {
    this.server = await listenForViewers(async (socket) => {
      this.sockets.add(socket.on('error', () => undefined));
      if (this.shown) await serveViewer(socket, this.shown.desktop, this.shown.input, this.password);
      this.sockets.delete(socket.end());
    });
  }

  /** Whoever was watching another desktop has to connect again. */
  show(shown: Viewers['shown']): void {
    if (shown && shown.desktop === this.shown?.desktop) return;
    this.shown = shown;
    for (const socket of this.sockets) socket.destroy();
  }

  close(): void {
    this.show(undefined);
    this.server?.close();
  }
}
