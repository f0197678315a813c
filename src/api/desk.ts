import { runStep } from '../agent/steps.ts';
import { asDeskhandError, DeskhandError } from '../core/errors.ts';
import { actions } from '../language/action-shape.ts';
import { step as stepShape } from '../language/step-shape.ts';
import type { Step } from '../language/step.ts';
import { anchorNamesInSuite } from '../playbook/anchor-names.ts';
import { TestAttempt } from '../runner/attempt.ts';
import { Validator } from '../runner/validate.ts';
import { callerIn, textsIn, treeOf } from './source.ts';
import type { Desk, StepOptions } from './types.ts';

const STEPS = [...Object.keys(actions), 'see', 'notSee', 'appears', 'pixels', 'file', 'expect'];
const COPY = 'deskhand-copy';

/** Runs the steps of one test, or of beforeAll, as code calls for them. */
export class Driver {
  readonly desk: Desk;
  private readonly steps: Step[] = [];
  private turn: Promise<unknown> = Promise.resolve();
  private running = 0;
  private isOver = false;

  constructor(
    private readonly attempt: TestAttempt,
    private readonly owner: string,
  ) {
    const methods = STEPS.map((name) => [
      name,
      (value: unknown, options: StepOptions = {}) => this.call(name, value, options),
    ]);
    this.desk = { ...Object.fromEntries(methods), runId: attempt.setting.tools.policy.runId } as Desk;
  }

  get isBusy(): boolean {
    return this.running > 0;
  }

  /** Resolves when no step is running. None is taken from now on. */
  async stop(): Promise<void> {
    this.isOver = true;
    await this.turn;
  }

  private call(name: string, value: unknown, { vars, ...options }: StepOptions): Promise<unknown> {
    const site = new Error();

    const position = callerIn(site);
    const done = this.turn.then(async () => {
      try {
        if (this.isOver)
          throw new DeskhandError('BAD_OPTION', 'This step comes after the end of its test. Is an "await" missing?');
        const data = { ...options, [name]: name === 'get' ? { from: value, as: COPY } : (value ?? null) };
        return await this.run(stepShape.read(treeOf(data, position), 'A step'), textsIn(position, vars));
      } catch (thrown) {
        const { code, message } = asDeskhandError(thrown);
        const error = new DeskhandError(code, this.attempt.setting.tools.secrets.scrub(message), position);
        // So that a test runner shows the user's line.
        error.stack = site.stack?.replace(/^.*(\n.*\/api\/desk\.js.*)*/, () => `${error.name}: ${error.message}`);
        throw error;
      } finally {
        this.running--;
      }
    });
    this.running++;
    // On a promise of its own, so that a failure which nobody awaits is still an unhandled rejection.
    this.turn = done.catch(() => undefined);
    return done.then((result) => result);
  }

  private async run(step: Step, vars: Map<string, string>): Promise<unknown> {
    const { attempt, owner, steps } = this;
    const { suite, test } = attempt.planned;
    const outer = await attempt.contextFor(owner, attempt.setting.progress);
    const scope = outer.scope.plus(vars);
    const validator = new Validator(outer.memory.store, 'optional');
    await validator.lone(step, suite.service, scope);
    const [problem] = validator.problems;
    if (problem) throw problem;
    steps.push(step);
    const anchorNames = anchorNamesInSuite(suite, [{ ...test, name: owner, steps }]);
    await attempt.insist(() => runStep({ ...outer, scope, anchorNames }, step));
    if (step.action?.kind === 'get') return scope.found.get(COPY);
    const gives = step.action?.kind === 'extract' || step.action?.kind === 'host';
    return gives ? { ...attempt.state.trace.steps.at(-1)!.values } : undefined;
  }
}
