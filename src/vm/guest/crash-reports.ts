import { basename } from 'node:path';
import type { Progress } from '../../core/progress.ts';
import { quoteForShell } from '../../core/shell.ts';
import type { GuestShell } from './shell.ts';

const FOLDER = 'Library/Logs/DiagnosticReports';
const REPORT_BYTES = 20_000; // The cause comes before the threads, which are most of a report.
const LIST = `ls ${FOLDER} 2>/dev/null; true`;

/** An app that macOS has opened is no child of ours, so only its crash report tells how it ended. */
export class CrashReports {
  private readonly apps = new Set<string>();
  private known: Set<string> | undefined;

  constructor(private readonly commands: GuestShell) {}

  /** Before the app starts. */
  async watch(app: string, progress: Progress): Promise<void> {
    this.known ??= new Set(await this.list(progress));
    this.apps.add(basename(app, '.app').toLowerCase());
  }

  async take(progress: Progress): Promise<string | undefined> {
    const { known } = this;
    for (const file of known ? await this.list(progress) : []) {
      if (known!.has(file)) continue;
      known!.add(file);
      const report = await this.commands.runBriefly(
        `head -c ${REPORT_BYTES} ${quoteForShell(`${FOLDER}/${file}`)}`,
        progress,
      );
      const field = (key: string): string | undefined => new RegExp(`"${key}" ?: ?"([^"]*)"`).exec(report)?.[1];
      const bundle = /([^/]+)\.app\\?\/Contents/.exec(field('procPath') ?? '')?.[1];
      const name = [bundle, field('app_name')].find((each) => each && this.apps.has(each.toLowerCase()));
      // A report of a hang or of heavy use names no signal.
      if (!name || !field('signal')) continue;
      const cause = field('indicator') ? ` (${field('indicator')})` : '';
      return `${name} has crashed, with ${field('signal')}${cause}. The guest has its report in ~/${FOLDER}/${file}.`;
    }
    return undefined;
  }

  private async list(progress: Progress): Promise<string[]> {
    return (await this.commands.runBriefly(LIST, progress)).split('\n').filter((name) => /\.ips$/.test(name));
  }
}
