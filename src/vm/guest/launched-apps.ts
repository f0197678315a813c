import { constants } from 'node:os';
import { basename } from 'node:path';
import type { Progress } from '../../core/progress.ts';

/** Tells how a program has ended. Undefined while it runs. After a signal, the code is 128 plus its number. */
export type ExitOf = (progress: Progress) => Promise<{ code: number; output: string } | undefined>;

interface LaunchedApp {
  program: string;
  /** The process of its first window. */
  pid: string;
  exitOf: ExitOf;
  /** A command has run since it started, and may have killed it on purpose. */
  mayBeKilled?: boolean;
}

export const SIGNALLED = 128;
const REQUESTS_TO_END = ['SIGHUP', 'SIGINT', 'SIGTERM'];
const SHOWN_LINES = 20; // Of an app's last output. A stack trace begins within these.

/** The apps that steps have launched on an X display, for as long as they run. */
export class LaunchedApps {
  private readonly apps = new Set<LaunchedApp>();

  add(app: LaunchedApp): void {
    this.apps.add(app);
  }

  /** The processes of those that were started by this name. */
  pidsOf(name: string): string[] {
    return [...this.apps].filter(({ program }) => basename(program).toLowerCase() === name).map(({ pid }) => pid);
  }

  noteCommand(): void {
    for (const app of this.apps) app.mayBeKilled = true;
  }

  async takeCrash(progress: Progress): Promise<string | undefined> {
    for (const app of this.apps) {
      const exit = await app.exitOf(progress);
      if (!exit) continue;
      this.apps.delete(app);
      const [signal = ''] = Object.entries(constants.signals).find(([, each]) => SIGNALLED + each === exit.code) ?? [];
      if (exit.code === 0 || REQUESTS_TO_END.includes(signal) || (signal === 'SIGKILL' && app.mayBeKilled)) continue;
      const status = `exit status ${exit.code}${signal && ` (${signal})`}`;
      const output = exit.output.split('\n').slice(-SHOWN_LINES).join('\n');
      return `${basename(app.program)} has crashed, with ${status}.${output && ` Its last output:\n${output}`}`;
    }
    return undefined;
  }
}
