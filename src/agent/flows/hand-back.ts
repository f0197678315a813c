import { contains, grow, type Point } from '../../core/geometry.ts';
import type { Context } from '../../engine/context.ts';
import { StepChecks } from '../../engine/step/checks.ts';
import { isShowing, locateOn } from '../../engine/step/target.ts';
import { syntaxOf, targetsOf, type Action, type InputAction } from '../../language/actions.ts';
import { describeAction } from '../../language/step-text.ts';
import type { Step } from '../../language/step.ts';
import { variablesIn } from '../../language/variables.ts';
import type { View } from '../../reader/reader.ts';
import { buttonAround } from '../../scene/targets/relations.ts';
import type { Done } from '../learning/demonstration.ts';

/** Decides when the navigator has mended a step, and how many of the flow's steps that has dealt with. */
export class HandBack {
  private replaced: number | undefined;
  private readonly heldAtStart = new Set<number>();

  /** `rest` begins with the broken step, and the navigator may deal with no more than `reach` of them. */
  private constructor(
    private readonly context: Context,
    private readonly rest: readonly Step[],
    private readonly reach: number,
  ) {}

  static async from(context: Context, rest: readonly Step[], reach: number, start: View): Promise<HandBack> {
    const handBack = new HandBack(context, rest, reach);
    for (let count = 1; count <= reach; count++)
      if (await handBack.guardHolds(count, start)) handBack.heldAtStart.add(count);
    return handBack;
  }

  /** After each move: whether the guard of a later step has turned true. */
  async isDue(seen: View, log: readonly Done[]): Promise<boolean> {
    const { action, checks } = this.rest[0]!;
    // The click that begins to fill a field may well bring the next target into view.
    const first = syntaxOf(action!).by === 'form' && checks.length === 0 ? 2 : 1;
    for (let count = first; count <= this.reach && this.mayCover(count, log); count++) {
      const isSure = count === 1 || this.rest[count - 1]!.checks.length > 0;
      if (isSure && (await this.hasTurnedTrue(count, seen))) return !!(this.replaced = count);
    }
    return false;
  }

  /** Before each move: whether it is a later step, which the playbook had better do itself. */
  async isLater(action: InputAction, seen: View): Promise<boolean> {
    const [aimed] = targetsOf(action);
    if (!aimed?.at) return describeAction(this.rest[1]?.action) === describeAction(action);
    for (const later of action.kind === 'scroll' ? [] : this.rest.slice(1, this.reach + 1))
      if (await this.isAimedAt(later.action, seen, aimed.at)) return true;
    return false;
  }

  /** How many steps the navigator has dealt with, once it has stopped. */
  async settle(seen: View, log: readonly Done[]): Promise<number> {
    const isUnguarded = this.rest[0]!.checks.length === 0 && targetsOf(this.rest[1]?.action).length === 0;
    if (this.replaced || isUnguarded || (await this.guardHolds(1, seen))) return this.replaced ?? 1;
    for (let count = 2; count <= this.reach && this.mayCover(count, log); count++)
      if (count === this.rest.length ? log.length >= count : await this.hasTurnedTrue(count, seen)) return count;
    return 1;
  }

  /** A way through menus may have become shorter. Any other step counts only if the navigator has typed its text. */
  private mayCover(count: number, log: readonly Done[]): boolean {
    const wasTyped = (text: string): boolean =>
      log.some(({ action }) => action.kind === 'type' && action.text === text);
    const isCovered = ({ action }: Step): boolean =>
      action?.kind === 'type' || action?.kind === 'fill'
        ? wasTyped(action.text)
        : !action || (action.kind === 'click' && variablesIn(describeAction(action)).length === 0);
    return this.rest.slice(1, count).every(isCovered);
  }

  private async hasTurnedTrue(count: number, seen: View): Promise<boolean> {
    return !this.heldAtStart.has(count) && this.guardHolds(count, seen);
  }

  /** That of the step after `count` others: the checks of the one before it, or else its own target. */
  private async guardHolds(count: number, seen: View): Promise<boolean> {
    const { checks } = this.rest[count - 1]!;
    const [target] = targetsOf(this.rest[count]?.action);
    if (checks.length === 0) return !!target && !target.at && isShowing(this.context, seen, target);
    const isQuick = checks.every(({ kind }) => kind !== 'expect' && kind !== 'file');
    return isQuick && new StepChecks(this.context, checks, 'proof').holdNow();
  }

  private async isAimedAt(action: Action | undefined, seen: View, point: Point): Promise<boolean> {
    const [target] = action?.kind === 'scroll' ? [] : targetsOf(action);
    const found = target && (await locateOn(this.context, seen, target));
    return (
      found?.kind === 'found' &&
      contains(grow(buttonAround(seen.frame, found.box) ?? found.box, found.box.height / 2), point)
    );
  }
}
