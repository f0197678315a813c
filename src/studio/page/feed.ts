import { readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { fingerprint } from '../../core/names.ts';
import type { Markup } from '../../report/markup.ts';
import { suggestionsIn } from '../review.ts';
import type { Studio } from '../studio.ts';
import {
  controlsPanel,
  draftPanel,
  problemView,
  reviewPanel,
  runPanel,
  statusPanel,
  testsPanel,
  toolbarPanel,
} from './panels.ts';

/** HTML, by the id of the element that holds it. */
type Panels = Record<string, string>;

const GATHER_MS = 40; // Changes come in bursts.
const FILES_MS = 3000; // Suites and results are read again this often, since an editor or a run may change them.

/** Draws the page's panels, and sends each page those that have changed. */
export class PanelFeed {
  /** The only files that the page may fetch, by their id. */
  readonly pictures = new Map<string, string>();

  constructor(
    private readonly studio: Studio,
    private readonly suites: () => Promise<string[]>,
    private readonly base: string,
  ) {}

  /** Returns how to stop. */
  subscribe(send: (panels: Panels) => void): () => void {
    const shown: Panels = {};
    let queue = Promise.resolve();
    let isQueued = false;
    const update = async (): Promise<void> => {
      await delay(GATHER_MS);
      isQueued = false;
      const changed = Object.entries(await this.draw()).filter(([id, source]) => shown[id] !== source);
      Object.assign(shown, Object.fromEntries(changed));
      if (changed.length > 0) send(Object.fromEntries(changed));
    };
    const refresh = (): void => {
      if (!isQueued) {
        isQueued = true;
        queue = queue.then(update);
      }
    };
    const timer = setInterval(refresh, FILES_MS);
    this.studio.on('change', refresh);
    refresh();
    return () => {
      clearInterval(timer);
      this.studio.off('change', refresh);
    };
  }

  /** A step is shown before its picture has been written. */
  async readPicture(path: string): Promise<Buffer | undefined> {
    await this.studio.debugger?.attempt.screenshots?.close();
    return readFile(path).catch(() => undefined);
  }

  private readonly addressOf = (path: string): string => {
    this.pictures.set(fingerprint(path, 16), path);
    return `${this.base}/${fingerprint(path, 16)}`;
  };

  private async draw(): Promise<Panels> {
    const { studio, addressOf } = this;
    const { out } = studio.settings;
    const views: Record<string, () => Markup | Promise<Markup>> = {
      toolbar: async () => toolbarPanel(studio, await this.suites()),
      tests: () => testsPanel(studio),
      review: async () => reviewPanel(await suggestionsIn(out), out, addressOf),
      status: () => statusPanel(studio),
      draft: () => draftPanel(studio),
      run: () => runPanel(studio.debugger, addressOf),
      controls: () => controlsPanel(studio.debugger, studio.file),
    };
    const panels: Panels = {};
    for (const [id, view] of Object.entries(views))
      panels[id] = (await Promise.resolve().then(view).catch(problemView)).source;
    return panels;
  }
}
