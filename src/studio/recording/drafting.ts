import { addFlow, afterStart, startsApp } from '../../authoring/flow-file.ts';
import type { LiveSettings } from '../../authoring/live.ts';
import { addTest, loadSuiteToExtend, saveImages } from '../../authoring/suite-file.ts';
import { asDeskhandError, DeskhandError } from '../../core/errors.ts';
import { displayPath } from '../../core/files.ts';
import { count } from '../../core/names.ts';
import type { Step } from '../../language/step.ts';
import { DEFAULT_NAME, type Stage } from '../stage.ts';
import { noticeOfSaving } from './advice.ts';
import { DraftFile } from './draft-file.ts';
import { DraftTest } from './draft.ts';
import { GestureRecorder } from './recorder.ts';
import { runHidingSecrets } from './typed-step.ts';

interface Listener {
  changed(): void;
  tell(text: string, isProblem?: boolean): void;
}

/** Makes a test or a flow of what a person does on the stage, and saves it. */
export class Drafting {
  readonly draft: DraftTest;
  recorder: GestureRecorder | undefined;
  private readonly draftFile = new DraftFile();
  /** The steps that have passed on this desktop while nothing was recorded. */
  private tried: Step[] = [];

  constructor(
    private readonly stage: Stage,
    private readonly settings: LiveSettings,
    private readonly listener: Listener,
  ) {
    this.draft = new DraftTest({
      nameOf: (value) => stage.live?.run.shared.secrets.nameOf(value),
      isTaken: (name) =>
        name in stage.typedSecrets || !!stage.live?.suite.secrets.includes(name) || !!stage.live?.suite.vars.has(name),
      add: (name, value) => stage.addSecret(name, value),
    });
  }

  /** The recording begins with the steps that were run by hand to reach this screen. */
  start(): void {
    if (this.recorder) return;
    const { listener } = this;
    this.recorder = new GestureRecorder(this.stage.requireDesktop(), this.draft, {
      changed: () => listener.changed(),
      warn: (text) => listener.tell(text, true),
    });
    const leading = this.tried.slice(Math.max(0, this.tried.findLastIndex(startsApp)));
    this.tried = [];
    if (leading.length === 0) return;
    this.draft.add(...leading);
    listener.tell(`The recording goes on from the ${count(leading.length, 'step')} that you ran.`);
  }

  async stop(): Promise<void> {
    await this.recorder?.seal(true);
    this.recorder?.close();
    this.recorder = undefined;
  }

  async leaveDesktop(): Promise<void> {
    await this.stop();
    this.tried = [];
  }

  /** Makes the steps so far final, as before a person changes them. */
  async seal(): Promise<void> {
    await this.recorder?.seal();
  }

  /** Runs a step on the live screen. One that passes while recording becomes part of the draft. */
  async tryStep(step: Step, isKept = !!this.recorder): Promise<void> {
    const { stage, draft } = this;
    await this.seal();
    await saveImages(draft.contents.images);
    const hidden = await runHidingSecrets(step, () => stage.runSteps([{ step }]), stage.requireDesktop(), draft);
    if (isKept) draft.add(hidden);
    else this.tried.push(hidden);
    this.listener.tell(isKept ? 'The step passed, and was added.' : 'The step passed.');
  }

  /** Keeps the draft on disk, so that it outlives a studio that is killed. */
  backUp(file: string, name: string): void {
    const { draftFile, draft } = this;
    const kept = draft.hasOwnSteps
      ? draftFile.write(file, name.trim() || DEFAULT_NAME, draft.contents)
      : draftFile.remove();
    // If it cannot be written now, closing tries again and says why.
    kept.catch(() => undefined);
  }

  async saveTest(file: string, name: string): Promise<void> {
    const { steps, secrets, images } = await this.finish();
    const saved = await addTest(file, { name: name.trim() || DEFAULT_NAME, steps, secrets }, this.settings.vars);
    await this.draftFile.remove(Object.keys(images));
    const notice = noticeOfSaving(saved, file, this.draft);
    this.draft.clear();
    this.listener.tell(notice);
  }

  async saveFlow(file: string, goal: string, given: ReadonlyMap<string, string>): Promise<void> {
    const { steps, secrets, images } = await this.finish();
    const { service, vars } = await loadSuiteToExtend(file);
    const values = new Map([...vars, ...this.settings.vars, ...given]);
    const playbook = await addFlow({ service, goal, values, secrets, steps: afterStart(steps) }, this.settings.out);
    await this.draftFile.remove(Object.keys(images));
    this.draft.clear();
    this.listener.tell(`Added the flow to ${playbook}. A step can now say: do: ${goal}`);
  }

  /** Saves a draft that does more than start the app. If its suite cannot take it, it goes into a file that no run picks up. */
  async saveOnClosing(file: string, name: string): Promise<void> {
    await this.stop();
    if (!this.draft.hasOwnSteps) return;
    try {
      await this.saveTest(file, name);
    } catch (error) {
      this.listener.tell(asDeskhandError(error).describe(), true);
      const path = await this.draftFile.write(file, name.trim() || DEFAULT_NAME, this.draft.contents);
      this.listener.tell(`The steps are in ${displayPath(path)}. Mend them there, and then move them into a suite.`);
    }
  }

  private async finish(): Promise<DraftTest['contents']> {
    await this.stop();
    const { contents } = this.draft;
    if (contents.steps.length === 0) throw new DeskhandError('BAD_OPTION', 'Nothing has been recorded yet.');
    await saveImages(contents.images);
    return contents;
  }
}
