import { startsApp } from '../../authoring/flow-file.ts';
import type { WrittenStep } from '../../authoring/suite-file.ts';
import { DeskhandError } from '../../core/errors.ts';
import { targetsOf } from '../../language/actions.ts';
import type { Check } from '../../language/checks.ts';
import { describeCheck, stepLines } from '../../language/step-text.ts';
import { variablesIn } from '../../language/variables.ts';

export interface DraftStep {
  /** That of its first gesture, where it has one. */
  id?: number;
  step: WrittenStep;
  problem?: string;
  /** A person has written or changed it, so the recorder leaves it alone. */
  isOwn?: boolean;
}

/** Where the values of secrets are, in memory alone. */
export interface SecretKeeper {
  nameOf(value: string): string | undefined;
  isTaken(name: string): boolean;
  add(name: string, value: string): void;
}

/** The steps that have been recorded and not yet saved. */
export class DraftTest {
  steps: (DraftStep & { id: number })[] = [];
  private images: Record<string, string> = {};
  /** How many of the steps are final. */
  private sealed = 0;
  private lastId = 0;
  private readonly secretNames = new Set<string>();
  /** Those that the suite did not have. */
  private readonly madeNames = new Set<string>();

  /** For each change by a person: the steps before it, and the ids of those after it. */
  private readonly changes: { before: DraftTest['steps']; idsAfter: Set<number> }[] = [];

  constructor(private readonly secrets: SecretKeeper) {}

  get canUndo(): boolean {
    return this.changes.length > 0;
  }

  /** Whether it does more than start the app. */
  get hasOwnSteps(): boolean {
    return this.steps.some(({ step }) => !startsApp(step) || step.checks.length > 0);
  }

  newId(): number {
    return ++this.lastId;
  }

  /** Puts these in place of the steps that were not final. The first `final` of them are. */
  update(
    { revised, steps }: Record<'revised' | 'steps', DraftStep[]>,
    final: number,
    images: Record<string, string>,
  ): void {
    const kept = this.steps
      .slice(0, this.sealed)
      .map((old) => (old.isOwn ? old : { ...old, ...revised.find(({ id }) => id === old.id), id: old.id }));
    this.steps = [...kept, ...steps.map((step) => ({ ...step, id: step.id ?? this.newId() }))];
    this.sealed = kept.length + final;
    Object.assign(this.images, images);
  }

  add(...steps: WrittenStep[]): void {
    this.change([...this.steps, ...steps.map((step) => ({ id: this.newId(), step, isOwn: true }))]);
  }

  /** With nothing in its place, the step is removed. */
  replace(id: number, step?: WrittenStep): void {
    const index = this.steps.indexOf(this.find(id));
    this.change(this.steps.toSpliced(index, 1, ...(step ? [{ id, step, isOwn: true }] : [])));
  }

  /** `text` is the check as it is written. A step with nothing left is removed. */
  removeCheck(id: number, text: string): void {
    const { step } = this.find(id);
    const index = step.checks.findIndex((check) => describeCheck(check) === text);
    if (index < 0) return;
    const checks = step.checks.toSpliced(index, 1);
    this.replace(id, (step.action ?? checks[0]) && { ...step, checks });
  }

  move(id: number, index: number): void {
    const moved = this.find(id);
    if (this.steps[index] === moved) return;
    this.change(
      this.steps.filter((each) => each !== moved).toSpliced(Math.max(0, index), 0, { ...moved, isOwn: true }),
    );
  }

  discard(): void {
    if (this.steps.length > 0) this.change([]);
  }

  /** Takes back a person's last change. What has been recorded since then stays. */
  undo(): void {
    const last = this.changes.pop();
    if (last) this.steps = [...last.before, ...this.steps.filter(({ id }) => !last.idsAfter.has(id))];
    this.sealed = this.steps.length;
  }

  find(id: number): DraftStep & { id: number } {
    const found = this.steps.find((each) => each.id === id);
    if (found) return found;
    throw new DeskhandError('BAD_OPTION', 'That step has become part of another. Look at the list again.');
  }

  /** It goes with the last action, which is what it is about. */
  addCheck(check: Check): void {
    const last = this.steps.at(-1);
    if (last) this.replace(last.id, { ...last.step, checks: [...last.step.checks, check] });
    else this.add({ checks: [check] });
  }

  clear(): void {
    this.steps = [];
    this.sealed = 0;
    this.images = {};
    this.changes.length = 0;
  }

  nameOfSecret(value: string): string | undefined {
    return this.secrets.nameOf(value);
  }

  /** The value is kept only if it `isWhole`. With `corrected`, it takes the place of that secret's. */
  nameSecret(stem: string, value: string, isWhole: boolean, corrected?: string): string {
    const isOwn = corrected !== undefined && this.madeNames.has(corrected);
    let name = isOwn ? corrected : (this.secrets.nameOf(value) ?? stem);
    for (let number = 2; !isOwn && this.secrets.isTaken(name) && this.secrets.nameOf(value) !== name; number++)
      name = `${stem}_${number}`;
    if (!this.secrets.isTaken(name)) this.madeNames.add(name);
    if (isWhole) this.secrets.add(name, value);
    this.secretNames.add(name);
    return name;
  }

  /** The steps, and the secrets and pictures that they name. A form step at the end gets the check of its own value. */
  get contents(): { steps: WrittenStep[]; secrets: string[]; images: Record<string, string> } {
    const steps = this.steps.map(({ step }, at) =>
      at === this.steps.length - 1 && step.checks.length === 0 ? withOwnCheck(step) : step,
    );
    const named = variablesIn(steps.flatMap((step) => stepLines(step)).join('\n'));
    const paths = steps.flatMap(({ action }) => targetsOf(action)).flatMap(({ image }) => image ?? []);
    const images = Object.entries(this.images).filter(([name]) => paths.some((path) => path.endsWith(name)));
    return {
      steps,
      secrets: [...this.secretNames].filter((name) => named.includes(name)),
      images: Object.fromEntries(images),
    };
  }

  private change(steps: DraftTest['steps']): void {
    this.changes.push({ before: this.steps, idsAfter: new Set(steps.map(({ id }) => id)) });
    this.steps = steps;
    this.sealed = steps.length;
  }
}

function withOwnCheck(step: WrittenStep): WrittenStep {
  const { action } = step;
  if (action?.kind === 'check' || action?.kind === 'uncheck')
    return { ...step, checks: [{ kind: `${action.kind}ed`, target: action.target }] };
  const is = action?.kind === 'select' ? action.option : action?.kind === 'fill' ? action.text : undefined;
  if (is === undefined || variablesIn(is).length > 0) return step;
  return { ...step, checks: [{ kind: 'value', target: targetsOf(action)[0]!, is }] };
}
