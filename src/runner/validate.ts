import { existsSync } from 'node:fs';
import { DeskhandError, hasCode, type SourcePosition } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { didYouMean } from '../core/names.ts';
import { fileToPut, pageToOpen } from '../language/commands.ts';
import { flowForGoal, type Flow } from '../language/playbook.ts';
import { templatesOf } from '../language/step-templates.ts';
import { checksOf, isGuestAction, namesSetBy, onlyLooks, targetsOf, type Action, type Step } from '../language/step.ts';
import type { Suite } from '../language/suite.ts';
import { BUILT_IN, Scope, variablesIn } from '../language/variables.ts';
import type { Workflows } from '../language/workflows.ts';
import { Skills } from '../playbook/skills.ts';
import type { PlaybookStore } from '../playbook/store.ts';

interface Place {
  service: string;
  scope: Scope;
  /** The flows that lead here. */
  callers: Flow[];
}

interface Walk {
  hasCheck: boolean;
  /** The variables that steps had set by its end. */
  found: string[];
}

const MAX_FLOW_DEPTH = 16;

/** Finds what parsing one file cannot: mistakes that lie between suites, playbooks and the disk. */
export class Validator {
  private readonly found = new Map<string, DeskhandError>();
  private readonly services = new Set<string>();
  readonly variablesUsed = new Set<string>();
  /** Each flow that was reached, and the scopes that it has been walked in. */
  readonly reached = new Map<Flow, Map<string, Walk>>();
  firstGuestCommand: SourcePosition | undefined;
  firstHostCommand: SourcePosition | undefined;
  firstIrreversible: SourcePosition | undefined;
  /** The secrets that one-time codes are made from. */
  readonly totpKeys = new Set<string>();
  /** False while flows are checked apart from any suite. */
  private isInSuite = true;
  readonly skills = this.attempt(() => Skills.load());

  constructor(
    readonly playbooks: PlaybookStore,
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
    const { found } = place.scope;
    await this.steps(suite.beforeAll, place);
    const prepared = [...found.keys()];
    await this.steps(suite.before, place);
    const [atStart, inAnyTest] = [[...found.keys()], new Set<string>()];
    const know = (names: Iterable<string>): void => {
      found.clear();
      for (const name of names) found.set(name, name);
    };
    for (const test of suite.tests) {
      know(atStart);
      if (!(await this.steps(test.steps, place)))
        this.report(
          test.position,
          `The test "${test.name}" has no check, so it could never fail. Add see, appears, notSee, pixels, file or expect.`,
        );
      for (const name of found.keys()) inAnyTest.add(name);
    }
    know(inAnyTest);
    await this.steps(suite.after, place);
    know(prepared);
    await this.steps(suite.afterAll, place);
  }

  async workflows({ suite, reset, workflows }: Workflows, overrides: ReadonlyMap<string, string>): Promise<void> {
    await this.suite({ ...suite, afterAll: reset.steps }, overrides);
    for (const each of workflows) {
      const inputs = [...each.input.keys()].map((name): [string, string] => [name, name]);
      await this.suite({ ...suite, tests: [each] }, new Map([...overrides, ...inputs]));
      const lookups = new Validator(this.playbooks, this.anchors);
      await lookups.suite(
        { ...suite, beforeAll: each.steps.slice(0, each.existsLength) },
        new Map([...overrides, ...inputs]),
      );
      if (lookups.firstIrreversible)
        this.report(
          lookups.firstIrreversible,
          `"exists" of ${each.name} must change nothing, so it cannot lead to an irreversible step.`,
        );
    }
  }

  /** A step that code is about to run. */
  lone(step: Step, service: string, scope: Scope): Promise<boolean> {
    return this.steps([step], { service, scope: scope.copy(), callers: [] });
  }

  /** The flows that no suite reached, which may use their goal's variables and any in `names`. */
  async playbook(service: string, names: readonly string[]): Promise<void> {
    this.isInSuite = false;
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
    this.services.add(place.service);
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
  private async steps(steps: readonly Step[], outer: Place): Promise<boolean> {
    let hasCheck = false;
    for (const [index, step] of steps.entries()) {
      const place = { ...outer, service: step.service ?? outer.service };
      if (step.service && !this.services.has(step.service)) await this.service(place);
      // Its checks may name what its action sets, unless they come first.
      const first = onlyLooks(step) ? step : { ...step, checks: [] };
      await this.attempt(() => this.step(first, place.scope), step.position);
      for (const name of step.action ? namesSetBy(step.action) : []) place.scope.found.set(name, name);
      const skills = await this.skills;
      if (step.references || step.action?.kind === 'do')
        await this.attempt(() => skills?.knowledge(place.service, step.references), step.position);
      const inFlow = step.action ? await this.callee(step.action, place, step.position) : false;
      await this.attempt(() => this.step({ position: step.position, checks: step.checks }, place.scope), step.position);
      hasCheck ||= step.checks.length > 0 || inFlow;
      const next = steps[index + 1];
      const mayBeChecked = step.checks.length > 0 || (next ? onlyLooks(next) : place.callers.length > 0);
      if (step.irreversible) this.firstIrreversible ??= step.position;
      if (step.irreversible && !mayBeChecked)
        this.report(step.position, 'An irreversible step needs a check that turns true. Add one to it.');
    }
    return hasCheck;
  }

  private step(step: Step, scope: Scope): void {
    const { action, position } = step;
    const checks = checksOf(step);
    const { typed, shown } = templatesOf(step);
    for (const name of [...typed, ...shown].flatMap(variablesIn)) this.variablesUsed.add(name);
    for (const text of typed) scope.pieces(text);
    const [secret] = shown.flatMap((text) => scope.secretsIn(text));
    if (secret)
      this.report(
        position,
        `The secret ${secret} goes to the keyboard and nowhere else. Use it only in "type", "fill", "do" or "with".`,
      );
    for (const check of checks)
      if ('query' in check && !scope.fill(check.query.text).trim())
        this.report(position, `"${check.kind}" has no text once its variables are filled in. Give them values.`);
    if (checks.some(({ kind }) => kind === 'file')) this.firstGuestCommand ??= position;
    if (!action) return;
    for (const name of namesSetBy(action))
      if (this.isInSuite && scope.isGiven(name))
        this.report(position, `${name} is a variable already. Give this value another name.`);
    if (action.kind === 'host') this.firstHostCommand ??= position;
    if (action.kind === 'put' && variablesIn(action.from).length === 0) fileToPut(scope.fill(action.from), position);
    if (action.kind === 'totp') {
      const [key] = scope.secretsIn(typed[0]!);
      if (key) this.totpKeys.add(key);
      else if (this.isInSuite) this.report(position, `${action.secret} must be listed under "secrets".`);
    }
    if (isGuestAction(action) || action.kind === 'put' || action.kind === 'get') this.firstGuestCommand ??= position;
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
    const walked = this.reached.get(flow) ?? new Map<string, Walk>();
    this.reached.set(flow, walked);
    const { signature } = place.scope;
    if (!walked.has(signature)) {
      const hasCheck = await this.steps(flow.steps, { ...place, callers: [...place.callers, flow] });
      walked.set(signature, { hasCheck, found: [...place.scope.found.keys()] });
    }
    const { hasCheck, found } = walked.get(signature)!;
    for (const name of found) place.scope.found.set(name, name);
    return hasCheck;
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
