import { EventEmitter } from 'node:events';
import { rm } from 'node:fs/promises';
import { addFlow, afterStart } from '../authoring/flow-file.ts';
import { LiveDesktop, type LiveSettings } from '../authoring/live.ts';
import { addTest, loadSuiteToExtend, parseStep, saveImages } from '../authoring/suite-file.ts';
import { asDeskhandError, DeskhandError } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import type { Point } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import { Turns } from '../core/turns.ts';
import type { Step } from '../language/step.ts';
import type { View } from '../reader/reader.ts';
import { ownerOfHook } from '../runner/attempt.ts';
import { Debugger } from './debugger.ts';
import { checkAt, sightAt, type Sight } from './pointing.ts';
import { noticeOfSaving } from './recording/advice.ts';
import { DraftFile } from './recording/draft-file.ts';
import { DraftTest } from './recording/draft.ts';
import { GestureRecorder } from './recording/recorder.ts';
import { runHidingSecrets } from './recording/typed-step.ts';
import { ViewerInput, type InputListener } from './recording/viewer-input.ts';
import { Viewers } from './viewers.ts';

export interface Notice {
  text: string;
  isProblem: boolean;
}

const DEFAULT_NAME = 'recorded test';

/** What the studio's page shows and does. It lives here, so a tab that closes loses nothing. It emits "change", "notice" and "saved". */
export class Studio extends EventEmitter {
  readonly viewers = new Viewers();
  readonly draft: DraftTest;
  live: LiveDesktop | undefined;
  debugger: Debugger | undefined;
  /** What it is doing, while that keeps input out. */
  busyWith: string | undefined;
  notice: Notice | undefined;
  private recorder: GestureRecorder | undefined;
  private input: ViewerInput | undefined;
  private readonly draftFile = new DraftFile();
  private draftName = DEFAULT_NAME;
  private readonly turns = new Turns();
  private readonly typedSecrets: Record<string, string> = {};
  /** What the steps so far have extracted, on this desktop. */
  private found = new Map<string, string>();

  constructor(
    /** The suite that is open, and that tests are added to. It need not exist. */
    public file: string,
    readonly settings: LiveSettings,
    private readonly progress: Progress,
  ) {
    super();
    this.setMaxListeners(0);
    this.draft = new DraftTest({
      nameOf: (value) => this.live?.run.shared.secrets.nameOf(value),
      isTaken: (name) =>
        name in this.typedSecrets || !!this.live?.suite.secrets.includes(name) || !!this.live?.suite.vars.has(name),
      add: (name, value) => this.addSecret(name, value),
    });
  }

  get isRecording(): boolean {
    return !!this.recorder;
  }

  /** Some input has not been made into steps yet. */
  get isBehind(): boolean {
    return !!this.recorder?.isBehind;
  }

  readonly changed = (): void => {
    const { draftFile, file, draftName, draft } = this;
    const kept = draft.hasOwnSteps ? draftFile.write(file, draftName, draft.contents) : draftFile.remove();
    // If it cannot be written now, closing tries again and says why.
    kept.catch(() => undefined);
    this.emit('change');
  };

  tell(text: string, isProblem = false): void {
    this.notice = { text: this.live?.run.shared.secrets.scrub(text) ?? text, isProblem };
    this.emit('notice', this.notice);
    this.changed();
  }

  /** Commands take turns. `what` is shown meanwhile. */
  inTurn<T>(what: string, work: () => T | Promise<T>): Promise<T> {
    return this.turns.take(async () => {
      this.busyWith = what;
      this.notice = undefined;
      this.changed();
      try {
        await this.input?.flush();
        return await work();
      } finally {
        this.busyWith = undefined;
        this.changed();
      }
    });
  }

  /** Reads the suite anew, and starts a clean desktop. With `runsHooks`, that then shows what a test starts from. */
  async open(file: string, runsHooks: boolean): Promise<void> {
    const warn = (text: string): void => this.tell(text, true);
    const settings = { ...this.settings, secretValues: this.typedSecrets };
    // A suite with a mistake leaves the desktop as it is.
    const live = await LiveDesktop.open(await loadSuiteToExtend(file), settings, { warn });
    await this.closeDesktop();
    this.live = live;
    this.file = file;
    for (const [name, value] of Object.entries(this.typedSecrets)) this.addSecret(name, value);
    const hooks = runsHooks ? (['beforeAll', 'before'] as const) : [];
    await this.runSteps(hooks.flatMap((hook) => live.suite[hook].map((step) => ({ step, hook }))));
  }

  async startRecording(): Promise<void> {
    await this.debugger?.stop();
    this.input?.cut();
    if (!this.notice?.isProblem) this.notice = undefined;
    this.recorder ??= new GestureRecorder(this.requireDesktop(), this.draft, {
      changed: this.changed,
      warn: (text) => this.tell(text, true),
    });
  }

  async stopRecording(): Promise<void> {
    await this.seal(true);
    this.recorder?.close();
    this.recorder = undefined;
  }

  /** Makes the steps so far final, as before a person changes them. */
  async seal(waits = false): Promise<void> {
    this.input?.cut();
    await this.recorder?.seal(waits);
  }

  /** Runs a step on the live screen. One that passes while recording becomes part of the draft. */
  async tryStep(text: string, isKept = this.isRecording): Promise<void> {
    const step = parseStep(text, this.file);
    if (this.debugger?.state === 'paused' || this.debugger?.state === 'running') await this.debugger.stop();
    await this.seal();
    await saveImages(this.draft.contents.images);
    const run = (): Promise<void> => this.runSteps([{ step }]);
    if (isKept) this.draft.add(await runHidingSecrets(step, run, this.requireDesktop(), this.draft));
    else await run();
    this.tell(isKept ? 'The step passed, and was added.' : 'The step passed.');
  }

  async sightAt(point: Point): Promise<Sight | undefined> {
    const context = this.live?.context;
    return context && sightAt(context, await this.view(), point);
  }

  async addCheckAt(point: Point): Promise<void> {
    await this.seal();
    this.draft.addCheck(await checkAt(this.requireDesktop().context!, await this.view(), point));
  }

  async saveTest(name: string): Promise<void> {
    const { file } = this;
    const { steps, secrets, images } = await this.finishDraft();
    const test = { name: name.trim() || DEFAULT_NAME, steps, secrets };
    const saved = await addTest(file, test, this.settings.vars);
    await this.draftFile.remove(Object.keys(images));
    const notice = noticeOfSaving(saved, file, this.draft);
    this.draft.clear();
    this.tell(notice);
    this.emit('saved');
  }

  async saveFlow(goal: string, given: ReadonlyMap<string, string>): Promise<void> {
    const { steps, secrets, images } = await this.finishDraft();
    const { service, vars } = this.live?.suite ?? (await loadSuiteToExtend(this.file));
    const values = new Map([...vars, ...this.settings.vars, ...given]);
    const file = await addFlow({ service, goal, values, secrets, steps: afterStart(steps) }, this.settings.out);
    await this.draftFile.remove(Object.keys(images));
    this.draft.clear();
    this.tell(`Added the flow to ${file}. A step can now say: do: ${goal}`);
  }

  async debug(name: string): Promise<Debugger> {
    await this.open(this.file, false);
    const test = this.live!.suite.tests.find((each) => each.name === name);
    if (!test) throw new DeskhandError('BAD_OPTION', `${displayPath(this.file)} has no test named "${name}" any more.`);
    return (this.debugger = await Debugger.start(this.live!, test, this.changed));
  }

  /** Saves a draft that does more than start the app. If its suite cannot take it, it goes into a file that no run picks up. */
  close(name = ''): Promise<void> {
    this.draftName = name.trim() || DEFAULT_NAME;
    return this.inTurn('Closing', async () => {
      try {
        await this.stopRecording();
        if (!this.draft.hasOwnSteps) return;
        await this.saveTest(name).catch(async (error: unknown) => {
          this.tell(asDeskhandError(error).describe(), true);
          const path = await this.draftFile.write(this.file, this.draftName, this.draft.contents);
          this.tell(`The steps are in ${displayPath(path)}. Mend them there, and then move them into a suite.`);
        });
      } finally {
        this.viewers.close();
        await this.closeDesktop();
      }
    });
  }

  private async finishDraft(): Promise<DraftTest['contents']> {
    await this.stopRecording();
    const { contents } = this.draft;
    if (contents.steps.length === 0) throw new DeskhandError('BAD_OPTION', 'Nothing has been recorded yet.');
    await saveImages(contents.images);
    return contents;
  }

  private addSecret(name: string, value: string): void {
    const { run, suite } = this.live!;
    this.typedSecrets[name] = value;
    run.shared.secrets.add(name, value);
    if (!suite.secrets.includes(name)) suite.secrets.push(name);
  }

  private async runSteps(steps: { step: Step; hook?: 'beforeAll' | 'before' }[]): Promise<void> {
    const live = this.live;
    if (!live) throw new DeskhandError('BAD_OPTION', 'No suite is open. Open one first.');
    const old = live.desktop;
    const attempt = await live.begin(DEFAULT_NAME, this.progress);
    if (live.desktop !== old) this.showDesktop(live);
    else for (const [name, value] of this.found) attempt.found.set(name, value);
    this.found = attempt.found;
    try {
      for (const [at, { step, hook }] of steps.entries()) {
        const later = steps.slice(at + 1).map((each) => each.step);
        await live.step(attempt, step, later, hook ? ownerOfHook(live.suite, hook) : DEFAULT_NAME, hook);
      }
    } catch (thrown) {
      const {
        code,
        message,
        position = steps.length > 1 ? attempt.state.trace.steps.at(-1)?.position : undefined,
      } = asDeskhandError(thrown);
      throw new DeskhandError(code, attempt.services.secrets.scrub(message), position);
    } finally {
      await live.end(attempt);
      await rm(attempt.options.out, { recursive: true, force: true });
    }
  }

  private showDesktop(live: LiveDesktop): void {
    const takesInput = (): boolean => !this.busyWith && this.debugger?.state !== 'running';
    const listener: InputListener = {
      get takesInput() {
        return takesInput();
      },
      began: (gesture, seen) => {
        this.debugger?.noteInput();
        this.recorder?.began(gesture, seen);
      },
      continued: (gesture) => this.recorder?.continued(gesture),
      moved: (point) => this.recorder?.moved(point),
      warn: (text) => this.tell(text, true),
    };
    this.input = new ViewerInput(live, live.desktop!, listener);
    this.viewers.show({ desktop: live.desktop!, input: this.input });
  }

  private async closeDesktop(): Promise<void> {
    await this.stopRecording();
    await this.debugger?.stop();
    if (this.debugger) await rm(this.debugger.attempt.options.out, { recursive: true, force: true });
    this.viewers.show(undefined);
    const { live } = this;
    this.live = undefined;
    this.debugger = undefined;
    this.input = undefined;
    await live?.close();
  }

  private requireDesktop(): LiveDesktop {
    if (this.live?.desktop?.screen.alive) return this.live;
    throw new DeskhandError('DESKTOP_UNAVAILABLE', 'There is no desktop. Press "New desktop".');
  }

  private view(): Promise<View> {
    const live = this.requireDesktop();
    return live.observe({ frame: live.desktop!.screen.last, animations: [] });
  }
}
