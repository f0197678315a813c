import { existsSync } from 'node:fs';
import { DeskhandError, hasCode, type SourcePosition } from '../core/errors.ts';
import { displayPath, startOf } from '../core/files.ts';
import { didYouMean } from '../core/names.ts';
import { isFlow, namesSetBy, syntaxOf, targetsOf, type ActionOf } from '../language/actions.ts';
import { dataIn, imagesOf, needsGuest, type Check } from '../language/checks.ts';
import { addressOf, type DataQuery } from '../language/data.ts';
import { flowForGoal, type Flow } from '../language/playbook.ts';
import { describeRow, type TestRow } from '../language/rows.ts';
import { shellCommand } from '../language/shell-command.ts';
import { checksOf, isReadOnly, templatesOf, textsReadFor, type Step } from '../language/step.ts';
import { columnsOf, type Suite } from '../language/suite.ts';
import { BUILT_IN, Variables, variablesIn, withoutSecrets } from '../language/variables.ts';
import type { Workflows } from '../language/workflows.ts';
import { Skills } from '../playbook/skills.ts';
import type { PlaybookStore } from '../playbook/store.ts';
import { whyUnreadable, type Reader } from '../reader/reader.ts';

interface Place {
  service: string;
  variables: Variables;
  /** The flows that lead here. */
  callers: Flow[];
}

interface Walk {
  hasCheck: boolean;
  /** The variables that steps had set by its end. */
  found: string[];
}

const MAX_FLOW_DEPTH = 16; // Deeper nesting is a mistake, and slow to check.

/** Finds what parsing one file cannot: mistakes that lie between suites, playbooks and the disk. */
export class Validator {
  private readonly found = new Map<string, DeskhandError>();
  private readonly services = new Set<string>();
  readonly variablesUsed = new Set<string>();
  /** Each flow that was reached, and the variables that it has been walked in. */
  readonly reached = new Map<Flow, Map<string, Walk>>();
  firstGuestCommand: SourcePosition | undefined;
  firstHostCommand: SourcePosition | undefined;
  firstIrreversible: SourcePosition | undefined;
  /** The secrets that one-time codes are made from. */
  readonly totpKeys = new Set<string>();
  /** Each text that the reader will have to find, with the first place that asks for it. */
  private readonly textsToRead = new Map<string, SourcePosition>();
  /** Each text that `fill` types into a field. The reader must find these too where they cannot be copied. */
  private readonly textsToFill = new Map<string, SourcePosition>();
  /** False while flows are checked apart from any suite. */
  private isInSuite = true;
  /** The row whose test is being walked. */
  private row: TestRow | undefined;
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
      this.keep(placed);
      return undefined;
    }
  }

  async suite(suite: Suite, overrides: ReadonlyMap<string, string>): Promise<void> {
    const place = {
      service: suite.service,
      variables: variablesOf([...suite.vars, ...overrides], suite.secrets),
      callers: [],
    };
    if (suite.window.apps) this.firstGuestCommand ??= startOf(suite.file);
    const unknown = suite.redact.find((name) => !place.variables.has(name) && !columnsOf(suite.tests).has(name));
    const hint = didYouMean(unknown ?? '', suite.vars.keys());
    if (unknown) this.report(startOf(suite.file), `"redact" names ${unknown}, which is no variable.${hint}`);
    await this.service(place);
    const { found } = place.variables;
    const know = (names: Iterable<string>): void => {
      found.clear();
      for (const name of names) found.set(name, name);
    };
    const walkNever = (checks: Check[] = [], position: SourcePosition, { variables }: Place): Promise<unknown> =>
      this.attempt(() => this.step({ position, checks }, variables), position);
    const placeOf = (row: TestRow | undefined): Place => {
      this.row = row;
      return row ? { ...place, variables: place.variables.plus(row.values) } : place;
    };
    await walkNever(suite.never, startOf(suite.file), place);
    await this.steps(suite.beforeAll, place);
    const prepared = [...found.keys()];
    const inAnyTest = new Set<string>();
    for (const test of suite.tests.length > 0 ? suite.tests : [undefined]) {
      know(suite.serial ? [...prepared, ...inAnyTest] : prepared);
      const own = placeOf(test?.row);
      await walkNever(test?.never, test?.position ?? startOf(suite.file), own);
      await this.steps(suite.before, own);
      if (test && !(await this.steps(test.steps, own))) {
        const problem = `The test "${test.row?.template ?? test.name}" has no check, so it could never fail.`;
        this.report(test.position, `${problem} Add see, appears, notSee, pixels, file, data or expect.`);
      }
      for (const name of found.keys()) inAnyTest.add(name);
    }
    for (const row of new Set(suite.tests.length > 0 ? suite.tests.map((test) => test.row) : [undefined])) {
      know(inAnyTest);
      await this.steps(suite.after, placeOf(row));
    }
    know(prepared);
    await this.steps(suite.afterAll, placeOf(undefined));
  }

  async workflows({ suite, reset, workflows }: Workflows, overrides: ReadonlyMap<string, string>): Promise<void> {
    await this.suite({ ...suite, afterAll: reset.steps }, overrides);
    for (const each of workflows) {
      const vars = new Map([...overrides, ...[...each.input.keys()].map((name) => [name, name] as const)]);
      await this.suite({ ...suite, tests: [each] }, vars);
      const lookups = new Validator(this.playbooks, this.anchors);
      await lookups.suite({ ...suite, beforeAll: each.steps.slice(0, each.existsLength) }, vars);
      const problem = `"exists" of ${each.name} must change nothing, so it cannot lead to an irreversible step.`;
      if (lookups.firstIrreversible) this.report(lookups.firstIrreversible, problem);
    }
  }

  /** For all the steps so far. */
  textsForReader(hasClipboard: boolean): [string, SourcePosition][] {
    return [...this.textsToRead, ...(hasClipboard ? [] : this.textsToFill)];
  }

  requireReadable(reader: Pick<Reader, 'unreadable' | 'advice'>, hasClipboard = true): void {
    for (const [text, position] of this.textsForReader(hasClipboard)) {
      const problem = whyUnreadable(reader, text);
      if (problem) this.report(position, problem);
    }
  }

  /** A step that code is about to run. */
  lone(step: Step, service: string, variables: Variables): Promise<boolean> {
    return this.steps([step], { service, variables: variables.copy(), callers: [] });
  }

  /** The flows that no suite reached, which may use their goal's variables and any in `names`. */
  async playbook(service: string, names: readonly string[]): Promise<void> {
    this.isInSuite = false;
    const variablesWith = (more: string[]): Variables => variablesOf([...names, ...more].map((name) => [name, name]));
    await this.service({ service, variables: variablesWith([]), callers: [] });
    for (const flow of (await this.attempt(() => this.playbooks.load(service)))?.flows.values() ?? [])
      if (!this.reached.has(flow))
        await this.flow(
          flow,
          { service, variables: variablesWith(variablesIn(flow.goal)), callers: [] },
          flow.position,
        );
  }

  private async service(place: Place): Promise<void> {
    this.services.add(place.service);
    const playbook = await this.attempt(() => this.playbooks.load(place.service));
    if (!playbook) return;
    await this.steps(playbook.interruptions, place);
    const position = startOf(this.playbooks.pathOf(place.service));
    const { shell = [], activate } = playbook.escalate;
    if (activate) this.firstGuestCommand ??= position;
    const steps = shell.map((command): Step => ({ position, action: { kind: 'shell', command }, checks: [] }));
    await this.steps(steps, place);
  }

  /** Returns whether any of them has a check. */
  private async steps(steps: readonly Step[], outer: Place): Promise<boolean> {
    let hasCheck = false;
    for (const [index, step] of steps.entries()) {
      const place = { ...outer, service: step.service ?? outer.service };
      if (step.service && !this.services.has(step.service)) await this.service(place);
      // Its checks may name what its action sets, unless they come first.
      const first = { ...step, checks: isReadOnly(step) ? step.checks.filter(({ kind }) => kind !== 'assert') : [] };
      await this.attempt(() => this.step(first, place.variables), step.position);
      for (const name of namesSetBy(step.action)) place.variables.found.set(name, name);
      const skills = await this.skills;
      if (step.references || step.action?.kind === 'do')
        await this.attempt(() => skills?.knowledge(place.service, step.references), step.position);
      const inFlow = isFlow(step.action) && (await this.callee(step.action, place, step.position));
      await this.attempt(
        () => this.step({ position: step.position, checks: step.checks }, place.variables),
        step.position,
      );
      hasCheck ||= step.checks.length > 0 || inFlow;
      const next = steps[index + 1];
      const mayBeChecked = step.checks.length > 0 || (next ? isReadOnly(next) : place.callers.length > 0);
      if (step.irreversible) this.firstIrreversible ??= step.position;
      if (step.irreversible && !mayBeChecked)
        this.report(step.position, 'An irreversible step needs a check that turns true. Add one to it.');
    }
    return hasCheck;
  }

  private step(step: Step, variables: Variables): void {
    const { action, position } = step;
    const checks = checksOf(step);
    const { typed, shown } = templatesOf(step);
    for (const name of [...typed, ...shown].flatMap(variablesIn)) this.variablesUsed.add(name);
    for (const text of typed) variables.pieces(text);
    const [secret] = shown.flatMap((text) => variables.secretsIn(text));
    const remedy = 'Use it only in "type", "fill", "do", "with" or the "headers" of "data".';
    if (secret) this.report(position, `The secret ${secret} goes to the keyboard and nowhere else. ${remedy}`);
    for (const check of checks)
      if ('query' in check && !variables.fill(check.query.text).trim())
        this.report(position, `"${check.kind}" has no text once its variables are filled in. Give them values.`);
    for (const text of textsReadFor(step).map((each) => withoutSecrets(variables.pieces(each))))
      if (!this.textsToRead.has(text)) this.textsToRead.set(text, position);
    for (const image of checks.flatMap(imagesOf).filter((path) => !existsSync(path)))
      this.report(position, `The image ${displayPath(image)} is missing. Its path is relative to this file.`);
    if (checks.some(needsGuest)) this.firstGuestCommand ??= position;
    for (const data of dataIn(checks)) this.data(data, variables, position);
    if (!action) return;
    for (const name of namesSetBy(action))
      if (this.isInSuite && variables.isGiven(name))
        this.report(position, `${name} is a variable already. Give this value another name.`);
    if (action.kind === 'fill') this.textsToFill.set(withoutSecrets(variables.pieces(action.text)), position);
    if (action.kind === 'shell') shellCommand(variables.pieces(action.command));
    const syntax = syntaxOf(action);
    if (syntax.by === 'host') this.firstHostCommand ??= position;
    if (syntax.by === 'guest' || syntax.needsGuest) this.firstGuestCommand ??= position;
    if (syntax.findFile && variablesIn(shown[0]!).length === 0) syntax.findFile(variables.fill(shown[0]!), position);
    if ('totp' in action) {
      const [key] = variables.secretsIn(action.text);
      if (key) this.totpKeys.add(key);
      else if (this.isInSuite) this.report(position, `${variablesIn(action.text)[0]} must be listed under "secrets".`);
    }
    const advice = 'Its path is relative to this file. Restore it, or remove "image".';
    for (const { image, text, label, looks } of targetsOf(action))
      if (image && !existsSync(image) && (this.anchors === 'required' || !(text ?? label ?? looks)))
        this.report(position, `The image ${displayPath(image)} is missing. ${advice}`);
  }

  private data({ shell, host, http, contains = [] }: DataQuery, variables: Variables, position: SourcePosition): void {
    if (host) this.firstHostCommand ??= position;
    if (shell) shellCommand(variables.pieces(shell));
    if (http && variablesIn(http).length === 0) addressOf(variables.pieces(http));
    if (contains.some((text) => !variables.fill(text).trim()))
      this.report(position, '"contains" has no text once its variables are filled in. Give them values.');
  }

  private async callee(action: ActionOf<'do' | 'use'>, place: Place, position: SourcePosition): Promise<boolean> {
    const service = (action.kind === 'use' && action.service) || place.service;
    const playbook = await this.attempt(() => this.playbooks.load(service));
    if (action.kind === 'do') {
      const flow = playbook && flowForGoal(playbook, action.goal);
      if (flow) await this.flow(flow, place, position);
      // Its flow can be learnt anew, so the checks in it are not the test's.
      return false;
    }
    const flow = playbook?.flows.get(action.flow);
    const problem = `${displayPath(this.playbooks.pathOf(service))} has no flow named "${action.flow}".`;
    if (playbook && !flow) this.report(position, problem + didYouMean(action.flow, playbook.flows.keys()));
    const variables = await this.attempt(() => place.variables.with(action.with), position);
    return !flow || !variables || this.flow(flow, { ...place, service, variables }, position);
  }

  private async flow(flow: Flow, place: Place, position: SourcePosition): Promise<boolean> {
    const chain = [...place.callers, flow].map(({ name }) => name).join(' > ');
    if (place.callers.includes(flow))
      return this.report(position, `These flows use each other in a cycle: ${chain}. Remove one link.`);
    if (place.callers.length >= MAX_FLOW_DEPTH)
      return this.report(position, `Flows are nested more than ${MAX_FLOW_DEPTH} deep: ${chain}. Flatten them.`);
    const walked = this.reached.get(flow) ?? new Map<string, Walk>();
    this.reached.set(flow, walked);
    const { signature } = place.variables;
    if (!walked.has(signature)) {
      const hasCheck = await this.steps(flow.steps, { ...place, callers: [...place.callers, flow] });
      walked.set(signature, { hasCheck, found: [...place.variables.found.keys()] });
    }
    const { hasCheck, found } = walked.get(signature)!;
    for (const name of found) place.variables.found.set(name, name);
    return hasCheck;
  }

  private report(position: SourcePosition, problem: string): true {
    this.keep(new DeskhandError('BAD_FILE', problem, position));
    return true;
  }

  /** A mistake that many rows meet is told once, for the first of them. */
  private keep(error: DeskhandError): void {
    const { code, message, position } = error;
    const placed = this.row && new DeskhandError(code, `${message} This is for ${describeRow(this.row)}.`, position);
    if (!this.found.has(error.describe())) this.found.set(error.describe(), placed ?? error);
  }
}

function variablesOf(vars: [string, string][], secrets: string[] = []): Variables {
  return Variables.of([...vars, ...BUILT_IN.map((name): [string, string] => [name, '1'])], secrets);
}
