import type { Foreground } from '../desktop/desktop.ts';

/** Which processes the apps in a suite's `window` are. It lasts as long as its desktop. */
export class Pins {
  private readonly pids = new Map<string, Set<number>>();
  private isOpen = true;

  /** After a person's guest command, and until the next input: a listed app that comes to the front was meant to. */
  open(): void {
    this.isOpen = true;
  }

  close(): void {
    this.isOpen = false;
  }

  /** Why the app in front may not have input, if it may not. */
  obstacle(apps: readonly string[], front: Foreground | undefined): string | undefined {
    const app = apps.find((each) => front?.names.some((name) => name.toLowerCase() === each.toLowerCase()));
    if (!app || !front?.windows.length)
      return `${front ? [...new Set(front.names)].join(' or ') : 'No app'} is in front, but "window" allows only ${apps.join(', ')}.`;
    const pinned = this.pids.get(app) ?? new Set<number>();
    if (this.isOpen || pinned.size === 0) this.pids.set(app, pinned.add(front.pid));
    return pinned.has(front.pid)
      ? undefined
      : `Another ${app} (process ${front.pid}) is in front, and no "open" or "launch" started it.`;
  }
}
