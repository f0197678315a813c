import type { Progress } from '../core/progress.ts';
import type { Guest } from './guest.ts';
import { Input } from './input.ts';
import { keyboardFor, type GuestOs } from './keyboard.ts';
import { pointerEvent } from './rfb/client-messages.ts';
import { RfbConnection, type Connection, type ConnectionOptions, type VncAddress } from './rfb/connection.ts';
import { Screen } from './screen.ts';

export interface Desktop {
  readonly os: GuestOs;
  /** For a holder to pass input on, and for the doctor. A test's input goes through `input`. */
  readonly connection: Connection;
  readonly screen: Screen;
  readonly input: Input;
  /** Missing where Deskhand has the screen and nothing else. */
  readonly guest: Guest | undefined;
  /** It was there before this command and stays after it, so closing it would not clean it. */
  readonly borrowed: boolean;
  /** What the user should know of how it was started. */
  warning?: string;
  /** After the connection has closed: makes a new one, and lets go of any key that is down. False if that cannot be done. */
  reconnect(progress: Progress): Promise<boolean>;
  /** Ends its apps, and makes its state the one that new desktops start from. Returns what to tell the user. */
  saveAsBase?(progress: Progress): Promise<string>;
  close(): Promise<void>;
}

export interface DesktopOptions extends ConnectionOptions {
  os?: GuestOs;
  guest?: Guest;
  borrowed?: boolean;
  /** Stops whatever the provider started. */
  release?: () => Promise<void>;
}

export function connectDesktop(
  address: VncAddress,
  progress: Progress,
  options: DesktopOptions = {},
): Promise<Desktop> {
  return desktopOver((waiting) => RfbConnection.open(address, waiting, options), progress, options);
}

/** `connect` is called again after a connection has broken. */
export async function desktopOver(
  connect: (progress: Progress) => Promise<Connection>,
  progress: Progress,
  options: DesktopOptions,
): Promise<Desktop> {
  const connection = await connect(progress);
  try {
    const screen = await Screen.of(connection, progress);
    // Until a client moves the pointer, an X server draws it into the picture, where it can cover text.
    if (connection.kind === 'x') await connection.send(pointerEvent({ x: 0, y: screen.size.height >> 1 }, 0));
    const os = options.os ?? (connection.isApple ? 'macos' : 'linux');
    const input = new Input(screen, keyboardFor(connection.isApple, os), options.guest);
    return {
      os,
      screen,
      input,
      guest: options.guest,
      borrowed: options.borrowed ?? false,
      get connection() {
        return screen.connection;
      },
      async reconnect(waiting) {
        // A client that comes back after a broken connection can kill the VM.
        if (connection.kind === 'virtualization') return false;
        try {
          await screen.connection.close();
          await screen.attach(await connect(waiting), waiting);
          await input.releaseAll();
          await screen.confirmAlive(waiting);
          return true;
        } catch {
          await screen.connection.close();
          return false;
        }
      },
      async close() {
        await screen.connection.close();
        await options.guest?.endForwards?.();
        await options.release?.();
      },
    };
  } catch (error) {
    await connection.close();
    throw error;
  }
}
