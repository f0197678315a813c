import type { Direction, Region } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import type { BrowserWindow } from '../image/frame.ts';

/** Commands in the guest. Each rejects with COMMAND_FAILED when the guest says no. */
export interface Guest {
  /** This and the next two return once the app's window is in front. */
  openUrl(url: string, progress: Progress): Promise<void>;
  openFile(hostPath: string, progress: Progress): Promise<void>;
  launch(command: AppCommand, progress: Progress): Promise<void>;
  /** Asks an app to quit, and returns once it has. */
  quit(app: string, progress: Progress): Promise<void>;
  /** How a launched app has crashed, if one has. Each crash is told once. */
  takeCrash(progress: Progress): Promise<string | undefined>;
  shell(command: string, progress: Progress): Promise<void>;
  /** What a script prints, whatever its exit code. It only reads, so an app that ends meanwhile has still crashed. */
  printedBy(script: string, progress: Progress): Promise<string>;
  /** Brings a running app to the front. With no name, the one last opened or launched. */
  activate(app: string | undefined, progress: Progress): Promise<void>;
  foreground(screen: Region, progress: Progress): Promise<Foreground | undefined>;
  /** A relative path starts at the guest's home folder. A folder that is not there has no files. */
  listFiles(folder: string, progress: Progress): Promise<GuestFile[]>;
  /** The absolute path of that home folder. */
  home(progress: Progress): Promise<string>;
  /** Contents travel in base64. */
  readFile(path: string, progress: Progress): Promise<string>;
  writeFile(path: string, base64: string, progress: Progress): Promise<void>;
  /** Where `openUrl` uses a window that is there already: brings that to the front, and tells whether it had to. */
  showBrowser?(progress: Progress): Promise<boolean>;
  /** Where the browser need not fill the screen: its window, if that is in front. */
  browserWindow?(screen: Region, progress: Progress): Promise<BrowserWindow | undefined>;
  /** Ends the guest's reach to the host's loopback, which `openUrl` gave it. */
  endForwards?(): Promise<void>;
  /** The text in the clipboard. Undefined if the guest has no program to ask for it. */
  clipboard(progress: Progress): Promise<string | undefined>;
  setClipboard(text: string, progress: Progress): Promise<void>;
  /** Turns the wheel from inside the guest, where the pointer is. False if the guest does not permit that. */
  scroll?(direction: Direction, notches: number, progress: Progress): Promise<boolean>;
  /** Makes sure that the guest's keymap has a key for each of these characters. */
  prepareKeys?(characters: string[], progress: Progress): Promise<void>;
}

export interface AppCommand {
  app: string;
  args: string[];
  /** Each as NAME=value. */
  env: string[];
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
  /** Its windows, dialogs and menus, starting with the one in front. */
  windows: Region[];
}
