import { once } from 'node:events';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { asDeskhandError, DeskhandError, type ErrorCode } from '../../core/errors.ts';
import { Progress } from '../../core/progress.ts';
import type { Guest } from '../../desktop/guest.ts';

const METHODS = [
  'openUrl',
  'openFile',
  'launch',
  'quit',
  'takeCrash',
  'home',
  'clipboard',
  'shell',
  'printedBy',
  'activate',
  'foreground',
  'listFiles',
  'readFile',
  'writeFile',
  'showBrowser',
  'browserWindow',
  'setClipboard',
  'scroll',
  'prepareKeys',
] as const;
type Method = (typeof METHODS)[number];

/** One call a connection. `claim` keeps its connection open, and no one else may claim until it closes. */
interface Request {
  method: Method | 'claim' | 'save';
  args: unknown[];
}
interface Reply {
  value?: unknown;
  error?: { code: ErrorCode; message: string };
}

export const methodsOf = (guest: Guest | undefined): string[] => METHODS.filter((method) => guest && method in guest);

/** Lets other commands use the holder's guest, so that the apps they start outlive them. */
export async function serveGuest(guest: Guest | undefined, save: () => Promise<string>, path: string): Promise<Server> {
  let claimant: Socket | undefined;
  const answer = async (socket: Socket): Promise<unknown> => {
    const { method, args } = await readLine<Request>(socket);
    if (method === 'claim') {
      if (claimant?.writable)
        throw new DeskhandError(
          'DESKTOP_UNAVAILABLE',
          'Another command is using the desktop that "vm start" keeps. Wait until it has finished.',
        );
      // What a run has let the guest reach ends with that run.
      socket.once('close', () => void guest?.endForwards?.());
      return void (claimant = socket);
    }
    if (method === 'save') return save();
    const controller = new AbortController();
    socket.on('close', () => controller.abort(new DeskhandError('INTERRUPTED', 'The caller has gone.')));
    const given = args.map((arg) => arg ?? undefined);
    return (guest![method] as (...all: unknown[]) => Promise<unknown>).call(
      guest,
      ...given,
      new Progress(controller.signal),
    );
  };
  const server = createServer((socket) => {
    socket.on('error', () => undefined);
    const failed = (thrown: unknown): Reply => ({
      error: { code: asDeskhandError(thrown).code, message: asDeskhandError(thrown).message },
    });
    void answer(socket)
      .then((value): Reply => ({ value }), failed)
      .then((reply) => socket.write(`${JSON.stringify(reply)}\n`));
  });
  await once(server.listen(path), 'listening');
  return server;
}

export function remoteGuest(path: string, methods: readonly string[]): Guest | undefined {
  const proxy =
    (method: Method) =>
    async (...args: unknown[]): Promise<unknown> => {
      const { socket, value } = await call(path, { method, args: args.slice(0, -1) }, args.at(-1) as Progress);
      socket.destroy();
      return value;
    };
  const known = METHODS.filter((method) => methods.includes(method));
  return known.length > 0
    ? (Object.fromEntries(known.map((method) => [method, proxy(method)])) as Record<Method, never>)
    : undefined;
}

/** Takes the desktop for this process alone. Returns how to give it back. */
export async function claim(path: string, progress: Progress): Promise<() => Promise<void>> {
  const { socket } = await call(path, { method: 'claim', args: [] }, progress);
  return () => new Promise((resolve) => (socket.destroyed ? resolve() : socket.resume().end().once('close', resolve)));
}

/** Returns what to tell the user. */
export async function saveRemotely(path: string, progress: Progress): Promise<string> {
  const giveBack = await claim(path, progress);
  const { socket, value } = await call(path, { method: 'save', args: [] }, progress).finally(giveBack);
  socket.destroy();
  return value as string;
}

async function call(path: string, request: Request, progress: Progress): Promise<{ socket: Socket; value: unknown }> {
  const socket = connect(path).on('error', () => undefined);
  try {
    socket.write(`${JSON.stringify(request)}\n`);
    const { value, error } = await progress.race(readLine<Reply>(socket));
    if (error) throw new DeskhandError(error.code, error.message);
    return { socket, value };
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

async function readLine<T>(socket: Socket): Promise<T> {
  const line = await new Promise<string>((resolve, reject) => {
    const gone = (): void =>
      reject(new DeskhandError('CONNECTION_DROPPED', 'The desktop that "vm start" kept has gone. Start it again.'));
    createInterface({ input: socket }).once('line', resolve).on('error', gone);
    socket.once('close', gone);
  });
  return JSON.parse(line) as T;
}
