import { rm } from 'node:fs/promises';
import { LiveDesktop, type LiveSettings } from '../authoring/live.ts';
import { asDeskhandError, DeskhandError } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import type { Observation } from '../engine/screen/observation.ts';
import type { Step } from '../language/step.ts';
import type { Suite } from '../language/suite.ts';
import { ownerOfHook } from '../runner/attempt.ts';
import { ViewerInput, type InputListener } from './recording/viewer-input.ts';
import { Viewers } from './viewers.ts';

export const DEFAULT_NAME = 'recorded test';

/** The desktop that a person works on in the studio, with its viewers and the secrets that were typed for it. */
export class Stage {
  readonly viewers = new Viewers();
  readonly typedSecrets: Record<string, string> = {};
  live: LiveDesktop | undefined;
  input: ViewerInput | undefined;
  /** What the steps so far have extracted, on this desktop. */
  private found = new Map<string, string>();

  constructor(
    private readonly settings: LiveSettings,
    private readonly progress: Progress,
    private readonly listener: InputListener,
  ) {}

  get isAlive(): boolean {
    return !!this.live?.desktop?.screen.alive;
  }

  /** Checks the suite and the project, and leaves the present desktop as it is. */
  prepare(suite: Suite): Promise<LiveDesktop> {
    return LiveDesktop.open(
      suite,
      { ...this.settings, secretValues: this.typedSecrets },
      { warn: (text) => this.listener.warn(text) },
    );
  }

  /** Starts the desktop of `live`. With `runsHooks`, that then shows what a test starts from. */
  async start(live: LiveDesktop, runsHooks: boolean): Promise<void> {
    this.live = live;
    for (const [name, value] of Object.entries(this.typedSecrets)) this.addSecret(name, value);
    const hooks = runsHooks ? (['beforeAll', 'before'] as const) : [];
    await this.runSteps(hooks.flatMap((hook) => live.suite[hook].map((step) => ({ step, hook }))));
  }

  addSecret(name: string, value: string): void {
    this.typedSecrets[name] = value;
    this.live?.run.shared.secrets.add(name, value);
    if (this.live?.suite.secrets.includes(name) === false) this.live.suite.secrets.push(name);
  }

  scrub(text: string): string {
    return this.live?.run.shared.secrets.scrub(text) ?? text;
  }

  async runSteps(steps: { step: Step; hook?: 'beforeAll' | 'before' }[]): Promise<void> {
    const live = this.live!;
    const old = live.desktop;
    const attempt = await live.begin(DEFAULT_NAME, this.progress);
    if (live.desktop === old) for (const [name, value] of this.found) attempt.found.set(name, value);
    else {
      this.input = new ViewerInput(live, live.desktop!, this.listener);
      this.viewers.show({ desktop: live.desktop!, input: this.input });
    }
    this.found = attempt.found;
    try {
      for (const [at, { step, hook }] of steps.entries()) {
        const later = steps.slice(at + 1).map((each) => each.step);
        await live.step(attempt, step, later, hook ? ownerOfHook(live.suite, hook) : DEFAULT_NAME, hook);
      }
    } catch (thrown) {
      const error = asDeskhandError(thrown);
      const hookPosition = steps[0]?.hook && attempt.state.trace.steps.at(-1)?.position;
      throw new DeskhandError(error.code, this.scrub(error.message), error.position ?? hookPosition);
    } finally {
      await live.end(attempt);
      await rm(attempt.options.out, { recursive: true, force: true });
    }
  }

  requireDesktop(): LiveDesktop {
    if (this.isAlive) return this.live!;
    throw new DeskhandError('DESKTOP_UNAVAILABLE', 'There is no desktop. Press "New desktop".');
  }

  /** The screen as the person sees it now. */
  view(): Promise<Observation> {
    const live = this.requireDesktop();
    return live.observe({ frame: live.desktop!.screen.last, animations: [] });
  }

  async close(): Promise<void> {
    const { live } = this;
    this.viewers.show(undefined);
    this.live = undefined;
    this.input = undefined;
    await live?.close();
  }
}
