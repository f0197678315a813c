import type { Region } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import { Input } from './input.ts';
import { appleKeyboard, standardKeyboard, type GuestOs } from './keyboard.ts';
import { pointerEvent } from './rfb/client-messages.ts';
import { RfbConnection, type ConnectionOptions, type VncAddress } from './rfb/connection.ts';
import { Screen } from './screen.ts';

export interface Desktop {
  readonly os: GuestOs;
  /** For a holder to pass input on, and for the doctor. A test's input goes through `input`. */
  readonly connection: RfbConnection;
  readonly screen: Screen;
  readonly input: Input;
  /** Missing where Deskhand has the screen and nothing else. */
  readonly guest: Guest | undefined;
  /** It was there before this command and stays after it, so closing it would not clean it. */
  readonly borrowed: boolean;
  /** After the connection has closed: makes a new one, and lets go of any key that is down. False if that cannot be done. */
  reconnect(progress: Progress): Promise<boolean>;
  /** Ends its apps, and makes its state the one that new desktops start from. Returns what to tell the user. */
  saveAsBase?(progress: Progress): Promise<string>;
  close(): Promise<void>;
}

/** Commands in the guest. Each rejects with COMMAND_FAILED when the guest says no. */
export interface Guest {
  openUrl(url: string, progress: Progress): Promise<void>;
  openFile(hostPath: string, progress: Progress): Promise<void>;
  launch(app: string, args: string[], progress: Progress): Promise<void>;
  shell(command: string, progress: Progress): Promise<void>;
  /** Brings a running app to the front. With no name, the one last opened or launched. */
  activate(app: string | undefined, progress: Progress): Promise<void>;
  foreground(screen: Region, progress: Progress): Promise<Foreground | undefined>;
  /** A relative path starts at the guest's home folder. A folder that is not there has no files. */
  listFiles(folder: string, progress: Progress): Promise<GuestFile[]>;
  /** Contents travel in base64. */
  readFile(path: string, progress: Progress): Promise<string>;
  writeFile(path: string, base64: string, progress: Progress): Promise<void>;
  setClipboard?(text: string, progress: Progress): Promise<void>;
  /** Makes sure that the guest's keymap has a key for each of these characters. */
  prepareKeys?(characters: string[], progress: Progress): Promise<void>;
}

export interface GuestFile {
  name: string;
  bytes: number;
  /** When it was last written or renamed, by the guest's clock. */
  changedAt: number;
}

export interface Foreground {
  /** The names that the app in front goes by. */
  names: string[];
  pid: number;
  /** Its windows, dialogs and menus. */
  windows: Region[];
}

export interface DesktopOptions extends ConnectionOptions {
  os?: GuestOs;
  guest?: Guest;
  borrowed?: boolean;
  /** Stops whatever the provider started. */
  release?: () => Promise<void>;
}

export async function connectDesktop(
  address: VncAddress,
  progress: Progress,
  options: DesktopOptions = {},
): Promise<Desktop> {
  const connection = await RfbConnection.open(address, progress, options);
  try {
    const screen = await Screen.of(connection, progress);
    // Until a client moves the pointer, an X server draws it into the picture, where it can cover text.
    if (connection.kind === 'x') await connection.send(pointerEvent({ x: 0, y: screen.size.height >> 1 }, 0));
    const os = options.os ?? (connection.isApple ? 'macos' : 'linux');
    const input = new Input(screen, connection.isApple ? appleKeyboard : standardKeyboard(os), options.guest);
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
          await screen.attach(await RfbConnection.open(address, waiting, options), waiting);
          await input.releaseAll();
          await screen.confirmAlive(waiting);
          return true;
        } catch {
          await screen.connection.close();
          return false;
        }
      },
      close: () => screen.connection.close().then(options.release),
    };
  } catch (error) {
    await connection.close();
    throw error;
  }
}
