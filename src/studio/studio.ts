import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { LiveSettings } from '../authoring/live.ts';
import { parseStep, sourceOf } from '../authoring/suite-file.ts';
import { SuiteSource } from '../authoring/suite-source.ts';
import { asDeskhandError, DeskhandError } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import type { Progress } from '../core/progress.ts';
import { Turns } from '../core/turns.ts';
import { idOf } from '../runner/plan.ts';
import type { Notice } from './page/state.ts';
import { Drafting } from './recording/drafting.ts';
import { Review } from './review/review.ts';
import { batchFolderOf } from './running/batch.ts';
import type { Debugger } from './running/debugger.ts';
import { Runs } from './running/runs.ts';
import { runOnChanges } from './running/watch-mode.ts';
import { Stage } from './stage.ts';
import type { SuiteFiles } from './suite-files.ts';

/** What the studio is busy with. Input is refused while it `drives` the desktop, and otherwise waits until it is done. */
export interface Activity {
  doing: string;
  drives?: true;
}

export const STARTING: Activity = { doing: 'Starting a desktop', drives: true };

/**
 * What the studio's page shows and does. It lives here, so a tab that closes loses nothing.
 * It emits "change", "notice", "files" when it may have written any, and "saved".
 */
export class Studio extends EventEmitter {
  readonly stage: Stage;
  readonly drafting: Drafting;
  readonly runs: Runs;
  readonly review: Review;
  viewed: { file: string; test?: string };
  activity: Activity | undefined;
  notice: Notice | undefined;
  hasRefusedInput = false;
  isClosed = false;
  private watching: AbortController | undefined;
  private nameOnClosing = '';
  private readonly turns = new Turns();

  constructor(
    /** The suite that recorded steps are saved to. It need not exist. */
    public file: string,
    readonly suites: SuiteFiles,
    readonly settings: LiveSettings,
    progress: Progress,
  ) {
    super();
    this.setMaxListeners(0);
    this.viewed = { file };
    this.stage = new Stage(settings, progress, {
      takesInput: () => !this.lockedBy,
      refused: () => this.refused(),
      began: (gesture, seen) => {
        this.hasRefusedInput = false;
        this.runs.debugger?.noteInput();
        this.drafting.recorder?.began(gesture, seen);
      },
      continued: (gesture) => this.drafting.recorder?.continued(gesture),
      moved: (point) => this.drafting.recorder?.moved(point),
      warn: (text) => this.tell(text, true),
    });
    this.drafting = new Drafting(this.stage, settings, this);
    this.runs = new Runs(this.stage, settings, progress, this);
    this.review = new Review([settings.out, batchFolderOf(settings.out)]);
  }

  get lockedBy(): string | undefined {
    return this.activity?.drives ? this.activity.doing : this.runs.isRunning ? 'Running a test' : undefined;
  }

  get isWatching(): boolean {
    return !!this.watching;
  }

  changed(): void {
    this.drafting.backUp(this.file, this.nameOnClosing);
    this.emit('change');
  }

  tell(text: string, isProblem = false): void {
    this.notice = { text: this.stage.scrub(text), isProblem };
    this.emit('notice', this.notice);
    this.changed();
  }

  /** A person at another viewer reads this on the terminal. */
  refused(): void {
    if (this.hasRefusedInput) return;
    this.hasRefusedInput = true;
    this.emit('notice', { text: `Your input was not sent. The studio is busy: ${this.lockedBy}.`, isProblem: true });
    this.changed();
  }

  /** Commands take turns. */
  inTurn<T>(activity: Activity, work: () => T | Promise<T>): Promise<T> {
    return this.turns.take(async () => {
      let release = (): void => undefined;
      this.activity = activity;
      this.notice = undefined;
      this.hasRefusedInput = false;
      this.changed();
      try {
        await this.stage.input?.holdUntil(new Promise<void>((resolve) => (release = resolve)));
        return await work();
      } finally {
        release();
        this.activity = undefined;
        this.emit('files');
        this.changed();
      }
    });
  }

  /** Starts a clean desktop that shows what the suite's tests start from. A suite with a mistake changes nothing. */
  async open(file = this.file): Promise<void> {
    await this.newDesktop(file, true, () => {
      this.file = file;
      if (this.viewed.file !== file) this.viewed = { file };
    });
  }

  async startRecording(): Promise<void> {
    await this.desktopForDraft();
    this.drafting.start();
  }

  async tryStep(text: string, isKept?: boolean): Promise<void> {
    const step = parseStep(text, this.file);
    await this.desktopForDraft();
    await this.drafting.tryStep(step, isKept);
  }

  async debug(file: string, name: string): Promise<Debugger> {
    this.viewed = { file, test: name };
    const source = await this.newDesktop(file, false, () => {
      if (this.drafting.draft.steps.length === 0) this.file = file;
    });
    const test = source.suite.tests.find((each) => each.name === name);
    if (!test) throw new DeskhandError('BAD_OPTION', `${displayPath(file)} has no test named "${name}" any more.`);
    return this.runs.debug(source, test);
  }

  /** Returns once the run has started. A suite that does not parse is left out, and the tree shows its mistake. */
  async runAll(isChosen: (file: string, test: string) => boolean): Promise<void> {
    const sources = (await this.suites.readAll()).flatMap(({ source }) => (source?.suite.tests[0] ? source : []));
    const ids = sources.flatMap(({ file, suite }) =>
      suite.tests.filter(({ name }) => isChosen(file, name)).map((test) => idOf(suite, test)),
    );
    if (ids.length === 0) throw new DeskhandError('NO_TESTS', 'There is no test to run.');
    await this.closeDesktop();
    this.runs.startBatch(
      sources.map(({ file }) => file),
      new Set(ids),
    );
  }

  setWatching(isOn: boolean): void {
    this.watching?.abort(new DeskhandError('INTERRUPTED', 'Watching has ended.'));
    this.watching = isOn ? new AbortController() : undefined;
    if (!this.watching) return;
    const complain = (error: unknown): void => this.tell(asDeskhandError(error).describe(), true);
    const runner = {
      suites: async () => (await this.suites.paths()).filter((file) => existsSync(file)),
      isOccupied: () => !!(this.activity ?? this.drafting.recorder) || this.runs.isUnderWay,
      run: (files: string[]) =>
        this.inTurn(STARTING, () => this.runAll((file) => files.includes(file))).then(
          () => this.runs.whenBatchEnds(),
          complain,
        ),
    };
    runOnChanges(runner, this.settings.models, this.watching.signal).catch(complain);
  }

  /** Saves the draft under `name`, and prints the edits that were not kept. */
  close(name = ''): Promise<void> {
    this.nameOnClosing = name;
    this.setWatching(false);
    const { notice } = this;
    return this.inTurn({ doing: 'Closing', drives: true }, async () => {
      // The page's last state tells what was saved.
      this.notice = notice;
      try {
        await this.drafting.saveOnClosing(this.file, name);
        for (const { file, text } of this.runs.edits.all)
          this.tell(`An edit of ${displayPath(file)} was not kept:\n${text}`);
      } finally {
        this.isClosed = true;
        await this.closeDesktop().finally(() => this.stage.viewers.close());
      }
    });
  }

  /** `accepted` is called once the suite is known to have no mistake. Its hooks may still fail. */
  private async newDesktop(file: string, runsHooks: boolean, accepted: () => void): Promise<SuiteSource> {
    const source = new SuiteSource(await sourceOf(file), file);
    const live = await this.stage.prepare(source.suite);
    await this.closeDesktop();
    accepted();
    await this.stage.start(live, runsHooks);
    return source;
  }

  /** A new test starts where the suite's hooks leave off, and not where another test has. */
  private async desktopForDraft(): Promise<void> {
    const { runs, stage } = this;
    if (runs.isUnderWay) throw new DeskhandError('BAD_OPTION', 'A test is under way. Stop it first.');
    if (runs.debugger || !stage.isAlive || resolve(stage.live!.suite.file) !== this.file) await this.open();
  }

  private async closeDesktop(): Promise<void> {
    await this.drafting.leaveDesktop();
    await this.runs.leaveDesktop();
    await this.stage.close();
  }
}
