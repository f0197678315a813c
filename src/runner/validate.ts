import { existsSync } from 'node:fs';
import { DeskhandError, hasCode, type SourcePosition } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { didYouMean } from '../core/names.ts';
import { pageToOpen } from '../language/commands.ts';
import { flowForGoal, type Flow } from '../language/playbook.ts';
import { checksOf, isGuestAction, targetsOf, textsOf, type Action, type Check, type Step } from '../language/step.ts';
import { HOOKS, type Suite } from '../language/suite.ts';
import { BUILT_IN, Scope, variablesIn } from '../language/variables.ts';
import { Skills } from '../playbook/skills.ts';
import type { PlaybookStore } from '../playbook/store.ts';

interface Place {
  service: string;
  scope: Scope;
  /** The flows that lead here. */
  callers: Flow[];
}

const MAX_FLOW_DEPTH = 16;

/** Finds what parsing one file cannot: mistakes that lie between suites, playbooks and the disk. */
export class Validator {
  private readonly found = new Map<string, DeskhandError>();
  readonly variablesUsed = new Set<string>();
  /** Each flow that was reached, and the scopes that it has been walked in. */
  readonly reached = new Map<Flow, Map<string, boolean>>();
  firstGuestCommand: SourcePosition | undefined;
  readonly skills = this.attempt(() => Skills.load());

  constructor(
    private readonly playbooks: PlaybookStore,
    /** A run does without an anchor that is missing, and cuts a new one. */
    private readonly anchors: 'required' | 'optional',
  ) {}

  get problems(): DeskhandError[] {
    return [...this.found.values()];
  }

  /** Runs `work`, and keeps the mistake that it throws. */
  async attempt<T>(work: () => Promise<T> | T, position?: SourcePosition): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof DeskhandError)) throw error;
      const placed =
        hasCode(error, 'BAD_FILE') && !error.position ? new DeskhandError(error.code, error.message, position) : error;
      this.found.set(placed.describe(), placed);
      return undefined;
    }
  }

  async suite(suite: Suite, overrides: ReadonlyMap<string, string>): Promise<void> {
    const place = { service: suite.service, scope: scopeOf([...suite.vars, ...overrides], suite.secrets), callers: [] };
    if (suite.window.apps) this.firstGuestCommand ??= { file: suite.file, line: 1, column: 1 };
    const unknown = suite.redact.find(
      (name) => !suite.vars.has(name) && !overrides.has(name) && !suite.secrets.includes(name),
    );
    if (unknown)
      this.report(
        { file: suite.file, line: 1, column: 1 },
        `"redact" names ${unknown}, which is no variable.${didYouMean(unknown, suite.vars.keys())}`,
      );
    await this.service(place);
    for (const hook of HOOKS) await this.steps(suite[hook], place);
    for (const test of suite.tests)
      if (!(await this.steps(test.steps, place)))
        this.report(
          test.position,
          `The test "${test.name}" has no check, so it could never fail. Add see, appears, notSee, pixels or expect.`,
        );
  }

  /** The flows that no suite reached, which may use their goal's variables and any in `names`. */
  async playbook(service: string, names: readonly string[]): Promise<void> {
    const scopeWith = (more: string[]): Scope =>
      scopeOf(
        [...names, ...more].map((name) => [name, name]),
        [],
      );
    await this.service({ service, scope: scopeWith([]), callers: [] });
    for (const flow of (await this.attempt(() => this.playbooks.load(service)))?.flows.values() ?? [])
      if (!this.reached.has(flow))
        await this.flow(flow, { service, scope: scopeWith(variablesIn(flow.goal)), callers: [] }, flow.position);
  }

  private async service(place: Place): Promise<void> {
    const playbook = await this.attempt(() => this.playbooks.load(place.service));
    if (!playbook) return;
    await this.steps(playbook.interruptions, place);
    const position = { file: displayPath(this.playbooks.pathOf(place.service)), line: 1, column: 1 };
    const { shell = [], activate } = playbook.escalate;
    if (activate) this.firstGuestCommand ??= position;
    await this.steps(
      shell.map((command) => ({ position, action: { kind: 'shell', command }, checks: [] })),
      place,
    );
  }

  /** Returns whether any of them has a check. */
  private async steps(steps: readonly Step[], place: Place): Promise<boolean> {
    let hasCheck = false;
    for (const [index, step] of steps.entries()) {
      await this.attempt(() => this.step(step, place.scope), step.position);
      const skills = await this.skills;
      if (step.references || step.action?.kind === 'do')
        await this.attempt(() => skills?.knowledge(place.service, step.references), step.position);
      const inFlow = step.action ? await this.callee(step.action, place, step.position) : false;
      hasCheck ||= step.checks.length > 0 || inFlow;
      const next = steps[index + 1];
      const mayBeChecked = step.checks.length > 0 || (next ? !next.action : place.callers.length > 0);
      if (step.irreversible && !mayBeChecked)
        this.report(step.position, 'An irreversible step needs a check that turns true. Add one to it.');
    }
    return hasCheck;
  }

  private step(step: Step, scope: Scope): void {
    const { action, position } = step;
    const checks = checksOf(step);
    const typed =
      action?.kind === 'type'
        ? [action.text]
        : action?.kind === 'do'
          ? [action.goal]
          : action?.kind === 'use'
            ? [...action.with.values()]
            : [];
    const shown = [...(action ? shownTexts(action) : []), ...checks.flatMap(textsOfCheck)];
    for (const name of [...typed, ...shown].flatMap(variablesIn)) this.variablesUsed.add(name);
    for (const text of typed) scope.pieces(text);
    const [secret] = shown.flatMap((text) => scope.secretsIn(text));
    if (secret)
      this.report(
        position,
        `The secret ${secret} goes to the keyboard and nowhere else. Use it only in "type", "do" or "with".`,
      );
    for (const check of checks)
      if ('query' in check && !scope.fill(check.query.text).trim())
        this.report(position, `"${check.kind}" has no text once its variables are filled in. Give them values.`);
    if (!action) return;
    if (isGuestAction(action)) this.firstGuestCommand ??= position;
    if (action.kind === 'open' && variablesIn(action.url).length === 0) pageToOpen(scope.fill(action.url), position);
    for (const { image, text, label, looks } of targetsOf(action))
      if (image && !existsSync(image) && (this.anchors === 'required' || !(text ?? label ?? looks)))
        this.report(
          position,
          `The image ${displayPath(image)} is missing. Its path is relative to this file. Restore it, or remove "image".`,
        );
  }

  private async callee(action: Action, place: Place, position: SourcePosition): Promise<boolean> {
    if (action.kind !== 'do' && action.kind !== 'use') return false;
    const service = (action.kind === 'use' && action.service) || place.service;
    const playbook = await this.attempt(() => this.playbooks.load(service));
    if (action.kind === 'do') {
      const flow = playbook && flowForGoal(playbook, action.goal);
      if (flow) await this.flow(flow, place, position);
      // Its flow can be learnt anew, so the checks in it are not the test's.
      return false;
    }
    const flow = playbook?.flows.get(action.flow);
    if (playbook && !flow)
      this.report(
        position,
        `${displayPath(this.playbooks.pathOf(service))} has no flow named "${action.flow}".${didYouMean(action.flow, playbook.flows.keys())}`,
      );
    const scope = await this.attempt(() => place.scope.with(action.with), position);
    return !flow || !scope || this.flow(flow, { ...place, service, scope }, position);
  }

  private async flow(flow: Flow, place: Place, position: SourcePosition): Promise<boolean> {
    const chain = [...place.callers, flow].map(({ name }) => name).join(' > ');
    if (place.callers.includes(flow))
      return this.report(position, `These flows use each other in a cycle: ${chain}. Remove one link.`);
    if (place.callers.length >= MAX_FLOW_DEPTH)
      return this.report(position, `Flows are nested more than ${MAX_FLOW_DEPTH} deep: ${chain}. Flatten them.`);
    const walked = this.reached.get(flow) ?? new Map<string, boolean>();
    this.reached.set(flow, walked);
    const { signature } = place.scope;
    if (!walked.has(signature))
      walked.set(signature, await this.steps(flow.steps, { ...place, callers: [...place.callers, flow] }));
    return walked.get(signature)!;
  }

  private report(position: SourcePosition, problem: string): true {
    const error = new DeskhandError('BAD_FILE', problem, position);
    this.found.set(error.describe(), error);
    return true;
  }
}

function scopeOf(vars: [string, string][], secrets: readonly string[]): Scope {
  return Scope.of([...vars, ...BUILT_IN.map((name): [string, string] => [name, '1'])], secrets);
}

function shownTexts(action: Action): string[] {
  if (action.kind === 'open') return [action.url];
  if (action.kind === 'launch') return [action.app, ...(action.args ?? [])];
  if (action.kind === 'shell') return [action.command];
  return [...targetsOf(action), ...(action.kind === 'scroll' && action.until ? [action.until] : [])].flatMap(textsOf);
}

function textsOfCheck(check: Check): string[] {
  return check.kind === 'expect' ? [check.statement] : check.kind === 'pixels' ? [] : textsOf(check.query);
}
