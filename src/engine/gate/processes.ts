import type { Foreground } from '../../desktop/guest.ts';

/** Which processes the apps in a suite's `window` are. It lasts as long as its desktop. */
export class AllowedProcesses {
  private readonly pids = new Map<string, Set<number>>();
  /** True from a person's guest command until the next input: a listed app that comes to the front was meant to. */
  acceptsNew = true;

  /** Why the app in front may not have input, if it may not. */
  obstacle(apps: readonly string[], front: Foreground | undefined): string | undefined {
    const app = apps.find((each) => front?.names.some((name) => name.toLowerCase() === each.toLowerCase()));
    if (!app || !front?.windows.length)
      return `${front ? [...new Set(front.names)].join(' or ') : 'No app'} is in front, but "window" allows only ${apps.join(', ')}.`;
    const known = this.pids.get(app) ?? new Set<number>();
    if (this.acceptsNew || known.size === 0) this.pids.set(app, known.add(front.pid));
    return known.has(front.pid)
      ? undefined
      : `Another ${app} (process ${front.pid}) is in front, and no "open" or "launch" started it.`;
  }
}
