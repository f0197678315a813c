import { contains, encloses, grow, type Point, type Region } from '../../core/geometry.ts';
import type { Context } from '../../engine/context.ts';
import { recall } from '../../engine/step/anchors.ts';
import { StepChecks } from '../../engine/step/checks.ts';
import { isShowing, locateOn } from '../../engine/step/target.ts';
import type { Frame } from '../../image/frame.ts';
import { syntaxOf, targetsOf, type Action, type InputAction } from '../../language/actions.ts';
import { describeAction } from '../../language/step-text.ts';
import type { Step } from '../../language/step.ts';
import { variablesIn } from '../../language/variables.ts';
import type { View } from '../../reader/reader.ts';
import { sceneOf } from '../../scene/scene.ts';
import { isUndimmed } from '../../scene/targets/anchor.ts';
import { buttonAround } from '../../scene/targets/relations.ts';
import type { Done } from '../learning/demonstration.ts';

const SAME_PX = 4;

const layerAt = (frame: Frame, box: Region): Region | undefined =>
  sceneOf(frame).dialogAt(box) ?? sceneOf(frame).menuAt(box);

/** Decides when the navigator has mended a step, and how many of the flow's steps that has dealt with. */
export class HandBack {
  private replaced: number | undefined;
  /** The screen on which the navigator has clicked something that has the same words as the next step's target. */
  private namesake: Frame | undefined;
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
    if (this.namesake) return (await this.hasLedOn(seen)) && !!(this.replaced = 1);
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
  async isLater(action: InputAction, seen: View, log: readonly Done[]): Promise<boolean> {
    const [aimed] = targetsOf(action);
    if (!aimed?.at) return describeAction(this.rest[1]?.action) === describeAction(action);
    if (action.kind === 'scroll') return false;
    const isFirstMove = log.every((done) => done.action.kind === 'scroll');
    for (const [at, later] of this.rest.slice(1, this.reach + 1).entries()) {
      const box = await this.boxAimedAt(later.action, seen, aimed.at);
      if (!box) continue;
      if (!isFirstMove || !(await this.mayBeNamesake(at + 1, seen, box))) return true;
      this.namesake = seen.frame;
    }
    return false;
  }

  /**
   * A menu's "Delete" and the "Delete" of the dialog that it opens have the same words. The control at `box` is that of
   * the later step only if it stands among the neighbours that its anchor has.
   */
  private async mayBeNamesake(index: number, seen: View, box: Region): Promise<boolean> {
    const { action } = this.rest[0]!;
    const later = this.rest[index]!;
    const isCommand = action?.kind === 'click' && action.target.label === undefined;
    if (!isCommand || later.irreversible || later.action?.kind !== 'click') return false;
    const { record } = (await recall(this.context, later.action.target)) ?? {};
    if (record) return !isUndimmed(seen.frame, record, box);
    return index === 1;
  }

  /**
   * Whether the click on a namesake has brought what the broken step used to bring. With no check to say so, the next
   * target must be in a dialog or a menu that the click has opened. Anywhere else, it may be the same button of another row.
   */
  private async hasLedOn(seen: View): Promise<boolean> {
    if (this.rest[0]!.checks.length > 0) return this.guardHolds(1, seen);
    const found = await locateOn(this.context, seen, targetsOf(this.rest[1]!.action)[0]!);
    if (found?.kind !== 'found') return false;
    const layer = layerAt(seen.frame, found.box);
    const old = layerAt(this.namesake!, found.box);
    return !!layer && !(old && encloses(grow(old, SAME_PX), layer));
  }

  /** How many steps the navigator has dealt with, once it has stopped. Undefined if it has passed over the broken one. */
  async settle(seen: View, log: readonly Done[]): Promise<number | undefined> {
    if (this.namesake) return (this.replaced ?? (await this.hasLedOn(seen))) ? 1 : undefined;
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

  /** The guard of the step after `count` others: the checks of the one before it, or else its own target. */
  private async guardHolds(count: number, seen: View): Promise<boolean> {
    const { checks } = this.rest[count - 1]!;
    const [target] = targetsOf(this.rest[count]?.action);
    if (checks.length === 0) return !!target && !target.at && isShowing(this.context, seen, target);
    const isQuick = checks.every(({ kind }) => !['expect', 'file', 'data'].includes(kind));
    return isQuick && new StepChecks(this.context, checks, 'proof').holdNow();
  }

  /** The box of the action's target, if `point` is on that. */
  private async boxAimedAt(action: Action | undefined, seen: View, point: Point): Promise<Region | undefined> {
    const [target] = action?.kind === 'scroll' ? [] : targetsOf(action);
    const found = target && (await locateOn(this.context, seen, target));
    if (found?.kind !== 'found') return undefined;
    const control = buttonAround(seen.frame, found.box) ?? found.box;
    return contains(grow(control, found.box.height / 2), point) ? found.box : undefined;
  }
}
