import { asDeskhandError, DeskhandError } from '../core/errors.ts';
import { withScope } from '../engine/context.ts';
import { runStep } from '../engine/step/run.ts';
import { ACTIONS, syntaxOf } from '../language/actions.ts';
import { CHECKS } from '../language/checks.ts';
import { stepShape, type Step } from '../language/step.ts';
import { anchorNamesInSuite } from '../playbook/anchor-names.ts';
import type { TestAttempt } from '../runner/attempt.ts';
import { Validator } from '../runner/validate.ts';
import { callerIn, textsIn, treeOf } from './source.ts';
import type { Desk, StepOptions } from './types.ts';

const STEPS = [...Object.keys(ACTIONS), ...Object.keys(CHECKS)];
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
    const methods = STEPS.map((name) => [name, this.call.bind(this, name)]);
    this.desk = { ...Object.fromEntries(methods), runId: attempt.services.policy.runId } as Desk;
  }

  get isBusy(): boolean {
    return this.running > 0;
  }

  /** Resolves when no step is running. None is taken from now on. */
  async stop(): Promise<void> {
    this.isOver = true;
    await this.turn;
  }

  private call(name: string, value: unknown, { vars, ...options }: StepOptions = {}): Promise<unknown> {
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
        const error = new DeskhandError(code, this.attempt.services.secrets.scrub(message), position);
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
    const outer = await attempt.contextFor(owner);
    const variables = outer.scope.variables.plus(vars);
    const validator = new Validator(outer.services.playbooks.store, 'optional');
    await validator.lone(step, suite.service, variables);
    validator.requireReadable(outer.services.reader);
    if (validator.problems[0]) throw validator.problems[0];
    steps.push(step);
    const anchorNames = anchorNamesInSuite(suite, [{ ...test, name: owner, steps }]);
    const error = await attempt.guard(() => runStep(withScope(outer, { variables, anchorNames }), step));
    if (error) throw error;
    if (step.action?.kind === 'get') return variables.found.get(COPY);
    return step.action && syntaxOf(step.action).sets && { ...attempt.state.trace.steps.at(-1)!.values };
  }
}
