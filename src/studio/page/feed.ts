import { readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { fingerprint } from '../../core/names.ts';
import { Turns } from '../../core/turns.ts';
import type { Studio } from '../studio.ts';
import type { SuiteFile } from '../suite-files.ts';
import {
  debuggerState,
  desktopState,
  draftState,
  editsState,
  projectState,
  reviewState,
  statusState,
} from './parts.ts';
import type { StudioState } from './state.ts';
import { viewedState } from './viewed.ts';

/** Gets the parts of the state that have changed, as JSON. */
type Send = (json: string) => void;

interface FromFiles {
  suites: SuiteFile[];
  review: StudioState['review'];
}

const GATHER_MS = 40; // Changes come in bursts.
const FILES_MS = 2000; // Suites and results are read again this often, since an editor or a run may change them.

/** Works out the page's state, and sends each page the parts of it that have changed. */
export class StateFeed {
  /** The only files that the page may fetch, by their id. */
  readonly pictures = new Map<string, string>();
  /** For each page, the JSON of each part as it was last sent. */
  private readonly pages = new Map<Send, Map<string, string>>();
  private readonly turns = new Turns();
  private readonly timer: NodeJS.Timeout;
  private fromFiles: Promise<FromFiles> | undefined;
  private isQueued = false;

  constructor(
    private readonly studio: Studio,
    private readonly base: string,
  ) {
    const readAgain = (): void => {
      this.fromFiles = undefined;
      this.sendSoon();
    };
    this.timer = setInterval(readAgain, FILES_MS).unref();
    studio.on('files', readAgain).on('change', () => this.sendSoon());
  }

  /** Returns how to stop. */
  subscribe(send: Send): () => void {
    this.pages.set(send, new Map());
    this.sendSoon();
    return () => this.pages.delete(send);
  }

  /** The pages get the last state, which tells what became of a recording. */
  close(): Promise<void> {
    clearInterval(this.timer);
    return this.turns.take(() => this.send());
  }

  /** A step is shown before its picture has been written. */
  async readPicture(path: string): Promise<Buffer | undefined> {
    await this.studio.runs.debugger?.attempt.screenshots?.close();
    return readFile(path).catch(() => undefined);
  }

  /** Each batch writes its pictures under the names of the last one's, so the address also tells the batch. */
  private readonly publish = (path: string): string => {
    const id = fingerprint([path, this.studio.runs.batches], 16);
    this.pictures.set(id, path);
    return `${this.base}/${id}`;
  };

  private sendSoon(): void {
    if (this.isQueued || this.pages.size === 0) return;
    this.isQueued = true;
    const work = async (): Promise<void> => {
      await delay(GATHER_MS);
      this.isQueued = false;
      await this.send();
    };
    this.turns.take(work).catch(console.error);
  }

  private async send(): Promise<void> {
    if (this.pages.size === 0) return;
    const parts = Object.entries(await this.state()).map(([name, part]) => [name, JSON.stringify(part)] as const);
    for (const [send, sent] of this.pages) {
      const changed = parts.filter(([name, json]) => sent.get(name) !== json);
      for (const [name, json] of changed) sent.set(name, json);
      if (changed.length > 0) send(`{${changed.map(([name, json]) => `"${name}":${json}`).join()}}`);
    }
  }

  private async state(): Promise<StudioState> {
    const { studio, publish } = this;
    const { suites, review } = await (this.fromFiles ??= this.readFiles());
    return {
      viewed: await viewedState(studio, publish),
      status: statusState(studio),
      project: projectState(studio, suites),
      desktop: desktopState(studio, suites),
      debugger: debuggerState(studio),
      edits: editsState(studio),
      draft: draftState(studio),
      review,
    };
  }

  private async readFiles(): Promise<FromFiles> {
    const { studio, publish } = this;
    if (!studio.runs.batch) await studio.runs.outcomes.refresh();
    return { suites: await studio.suites.readAll(), review: await reviewState(studio, publish) };
  }
}
