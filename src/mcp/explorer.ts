import { LiveDesktop, type LiveSettings } from '../authoring/live.ts';
import { parseStep } from '../authoring/suite-file.ts';
import { asDeskhandError, DeskhandError, hasCode } from '../core/errors.ts';
import { Progress } from '../core/progress.ts';
import { requireWindow } from '../engine/gate/gate.ts';
import type { Observation } from '../engine/screen/observation.ts';
import { frameForModel, QUIET_FOR_MODEL_MS } from '../engine/screen/perceive.ts';
import type { StepRecord } from '../engine/trace/record.ts';
import { isFlow, targetsOf } from '../language/actions.ts';
import { describeAction, describeStep } from '../language/step-text.ts';
import { isReadOnly, type Step } from '../language/step.ts';
import type { Suite } from '../language/suite.ts';
import { ownerOfHook, type TestAttempt } from '../runner/attempt.ts';
import { everyStep, valuesIn } from '../runner/results.ts';
import { signOfLoading } from '../scene/page/loading.ts';
import type { Call } from './calls.ts';
import { fromApp, type Reply } from './reply.ts';
import { describeChange, describeScreen } from './screen-text.ts';
import { Transcript } from './transcript.ts';

const OWNER = 'new test';
const LONGEST_LOOK_MS = 5000; // For a screen that is loading or never rests. It is then described as it is.

/** The desktop that the client tries steps on. They all belong to one attempt, so a check can be about the step before it. */
export class Explorer {
  readonly transcript = new Transcript();
  private live: LiveDesktop | undefined;
  private attempt: TestAttempt | undefined;
  /** A boot outlives the call that began it, since clients give up on a call long before a VM is ready. */
  private boot: { done: Promise<TestAttempt>; stopper: AbortController } | undefined;

  constructor(
    /** Its settings and hooks are those that the steps run under. */
    private readonly suite: Suite,
    private readonly settings: LiveSettings,
    private readonly warn: (text: string) => void,
  ) {}

  async screen(call: Call, hasImage: boolean, page?: number): Promise<Reply> {
    await this.start(call);
    const view = await this.look(call.progress);
    requireWindow(view);
    return { lines: await describeScreen(view, this.isPrivate, page), picture: hasImage ? view.frame : undefined };
  }

  async step(written: object, restarts: boolean, call: Call): Promise<Reply> {
    const step = withSecretsNamed(parseStep(JSON.stringify(written), this.suite.file), this.suite.secrets);
    if (restarts) {
      // A desktop that is still starting is clean already.
      if (!this.boot) await this.close();
      this.transcript.clear('restarted');
    }
    const attempt = await this.start(call);
    const { state } = attempt;
    const live = this.live!;
    const before = live.desktop!.screen.last;
    const { deliveries } = state.proof;
    const known = state.trace.steps.length;
    call.tell(describeStep(step));
    const thrown = await live.step(attempt, step, [], OWNER, undefined, call.progress).catch(asDeskhandError);
    const error = thrown ?? state.softFailures.pop();
    const record = state.trace.steps[known];
    const hasActed = state.proof.deliveries > deliveries && !!record && reachedTarget(step, record);
    if (error && hasActed)
      this.transcript.noteGap(`a step that failed did act on the app, and is left out: ${describeAction(step.action)}`);
    if (error && (!record || call.progress.signal.aborted || error.fault !== 'failed')) throw error;
    const verdict = error ? failure(error, hasActed) : this.pass(step, record!, attempt);
    if (isReadOnly(step) || (error && !hasActed)) return { lines: verdict, isError: !!error };
    const after = await this.look(call.progress);
    const hidden = await frameForModel(live.context!, { ...after, frame: before });
    return {
      lines: [...verdict, after.obstacle ?? (await describeChange(hidden, after, this.isPrivate))],
      isError: !!error,
    };
  }

  /** A machine of the user's own, or a kept one, takes input from one session at a time. It stays as it is. */
  async yieldToRun(): Promise<void> {
    await this.boot?.done.catch(() => undefined);
    if (!this.live?.desktop?.borrowed) return;
    await this.close();
    if (!this.transcript.isEmpty) this.transcript.noteGap('a run used the same desktop.');
  }

  /** So that a flow that has just been saved can be used. */
  forgetPlaybooks(): void {
    this.live?.run.shared.playbooks.store.forget();
  }

  async close(): Promise<void> {
    const { boot } = this;
    this.boot = undefined;
    boot?.stopper.abort(new DeskhandError('INTERRUPTED', 'The desktop was closed.'));
    const booted = await boot?.done.catch(() => undefined);
    const { live, attempt = booted } = this;
    this.live = undefined;
    this.attempt = undefined;
    if (attempt) await live!.abandon(attempt, 'The steps were only tried out.');
    await live?.close();
  }

  private readonly isPrivate = (text: string): boolean => this.live!.run.shared.secrets.resemble(text);

  private pass(step: Step, record: StepRecord, { state }: TestAttempt): Reply['lines'] {
    if (record.status === 'skipped') return ['Skipped by its condition, and so not kept.'];
    const warnings = everyStep([record]).flatMap((each) => each.warnings);
    const isProven = !!state.proof.action?.proven || !!state.proof.action?.provenInFlow;
    const number = this.transcript.add(step, warnings.length > 0, isProven);
    const details = [
      ...warnings.map((text) => `Warning: ${text}`),
      ...Object.entries(valuesIn([record])).map(([name, value]) => `\${${name}} = ${JSON.stringify(value)}`),
    ];
    return [`Passed, and kept as step ${number}.`, details.length > 0 && fromApp(details)];
  }

  private async start(call: Call): Promise<TestAttempt> {
    if (this.attempt && this.live!.desktop!.screen.alive) return this.attempt;
    if (this.attempt) {
      await this.close();
      this.transcript.noteGap('the desktop was lost, and a new one was started.');
      throw new DeskhandError('VNC_CLOSED', 'The desktop has gone. The next call starts a new one.');
    }
    call.tell('Starting the desktop');
    const { suite } = this;
    const stopper = new AbortController();
    this.boot ??= { done: this.startDesktop(new Progress(stopper.signal)), stopper };
    // With no call waiting, a failure is kept for the next one.
    this.boot.done.catch(() => undefined);
    const attempt = await call.progress.race(this.boot.done).catch(async (error: unknown) => {
      if (!call.progress.signal.aborted) await this.close();
      throw error;
    });
    this.boot = undefined;
    this.attempt = attempt;
    const live = this.live!;
    try {
      for (const hook of ['beforeAll', 'before'] as const)
        for (const [at, step] of suite[hook].entries()) {
          call.tell(describeStep(step));
          await live.step(attempt, step, suite[hook].slice(at + 1), ownerOfHook(suite, hook), hook, call.progress);
        }
    } catch (thrown) {
      const { code, message } = asDeskhandError(thrown);
      throw new DeskhandError(code, `A hook of the suite failed, and the desktop is as it left it. ${message}`);
    }
    return attempt;
  }

  private async startDesktop(progress: Progress): Promise<TestAttempt> {
    const settings = { ...this.settings, frozen: true, screenshots: false };
    this.live = await LiveDesktop.open(this.suite, settings, { warn: this.warn });
    return this.live.begin(OWNER, progress);
  }

  /** The screen once it has come to rest, with secrets and whatever is outside the suite's `window` blacked out. */
  private async look(progress: Progress): Promise<Observation> {
    const live = this.live!;
    const { screen } = live.desktop!;
    const settle = async (limited: Progress): Promise<Observation> => {
      const seen = await live.observe(await screen.settle(limited, QUIET_FOR_MODEL_MS));
      if (!(await signOfLoading(seen, seen.animations))) return seen;
      await limited.pause(QUIET_FOR_MODEL_MS);
      return settle(limited);
    };
    const seen = await progress
      .within(LONGEST_LOOK_MS, ['TIMEOUT', 'The screen moves.'], settle)
      .catch((error: unknown) => {
        if (!hasCode(error, 'TIMEOUT')) throw error;
        return live.observe({ frame: screen.last, animations: [] });
      });
    return { ...seen, progress, frame: await frameForModel(live.context!, seen) };
  }
}

/** A client that knows a secret's value must not get it saved in a suite. */
function withSecretsNamed(step: Step, names: readonly string[]): Step {
  const { action } = step;
  if (action?.kind !== 'type' && action?.kind !== 'fill') return step;
  const nameOf = (piece: string): string | undefined => names.find((name) => process.env[name] === piece);
  const text = action.text.replace(/[^\n\t]+/g, (piece) => (nameOf(piece) ? `\${${nameOf(piece)}}` : piece));
  return { ...step, action: { ...action, text } };
}

/** The search for a target may scroll, but it scrolls back. */
const reachedTarget = ({ action }: Step, record: StepRecord): boolean =>
  isFlow(action) || record.targets.length > 0 || (targetsOf(action).length === 0 && action?.kind !== 'menu');

const failure = ({ message }: DeskhandError, hasActed: boolean): Reply['lines'] => [
  hasActed
    ? 'Failed, and not kept. Its action did reach the app, so a saved test would lack it. Undo it and send it again, or use "restart".'
    : 'Failed, and not kept.',
  fromApp(message.split('\n')),
];
