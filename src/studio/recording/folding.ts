import { Unlearnable, type Seen, type Shown } from '../../agent/learning/demonstration.ts';
import { Describer } from '../../agent/learning/describer.ts';
import { formStep, isClearing, type Folded } from '../../agent/learning/forms.ts';
import { nextStep } from '../../agent/learning/steps.ts';
import type { WrittenStep } from '../../authoring/suite-file.ts';
import { centre, contains, type Point } from '../../core/geometry.ts';
import { formatChord } from '../../core/keys.ts';
import { pointsOf } from '../../engine/gate/gate.ts';
import type { Frame } from '../../image/frame.ts';
import type { Action, InputAction } from '../../language/actions.ts';
import type { Target } from '../../language/target.ts';
import { escapeTemplate } from '../../language/variables.ts';
import { isInput } from '../../scene/controls/control.ts';
import { sceneOf } from '../../scene/scene.ts';
import type { Clues } from '../../scene/targets/clues.ts';
import type { Entry } from './entry.ts';
import { fieldTypedInto } from './passwords.ts';
import { intentOf } from './viewer-input.ts';

/** A step, and the gestures that it stands for. */
export interface Fold {
  step: WrittenStep;
  entries: Entry[];
  /** What the user should look at. */
  problem?: string;
  /** A scroll that must go just as far next time. */
  passesTwin?: true;
}

const BY_POSITION = 'Nothing on screen tells this place from the rest, so it is given by its position.';
const MAX_NOTCHES = 50; // The gate's own limit, unless a suite raises it.

type Description = ReturnType<Describer['describe']>;

/** The last steps are folded again as more input comes, and describing a target takes a second or two. */
export class RecordingDescriber extends Describer {
  private readonly known = new WeakMap<Frame, Map<string, Description>>();

  private readonly entered = new Set<string>();

  override typed(template: string): string {
    this.entered.add(template);
    return super.typed(template);
  }

  override describe(seen: Seen, point: Point, clues: Partial<Clues>): Description {
    const key = JSON.stringify([point, { ...clues, unscrolled: clues.unscrolled?.length }]);
    const ofFrame = this.known.get(seen.frame) ?? new Map<string, Description>();
    this.known.set(seen.frame, ofFrame);
    if (!ofFrame.has(key)) ofFrame.set(key, this.describeOrPlace(seen, point, clues));
    return ofFrame.get(key)!;
  }

  /** A suite keeps its own anchors, so only an icon needs its picture. A step is never lost for want of a name. */
  private async describeOrPlace(seen: Seen, point: Point, clues: Partial<Clues>): Description {
    try {
      // What was typed into one field can pass for the label of the one below it.
      const isPrivate = (text: string): boolean =>
        this.context.services.secrets.resemble(text) || (!!clues.isTypedInto && this.entered.has(text));
      const { target, hit } = await super.describe(seen, point, { ...clues, isPrivate, mustOutlastData: false });
      const { image, ...named } = target;
      return { hit, target: image && (target.text ?? target.label) === undefined ? target : named };
    } catch (error) {
      if (!(error instanceof Unlearnable)) throw error;
      return { hit: { kind: 'blank', box: { ...point, width: 1, height: 1 } }, target: { at: point } };
    }
  }
}

export async function foldEntries(describer: Describer, entries: readonly Entry[]): Promise<Fold[]> {
  const typed = entries.filter(({ gesture }) => gesture.kind !== 'type' || gesture.text);
  const log = typed.map(shownOf);
  const folds: Fold[] = [];
  for (let at = 0; at < log.length;) {
    const filled = await fillWithoutClick(describer, typed[at]!, log[at]!);
    // The keys that led to the field are not needed, since "fill" clicks it.
    const lead = filled
      ? folds.splice(folds.findLastIndex(({ step }) => !isTab(step.action)) + 1).flatMap((fold) => fold.entries)
      : [];
    const { action, used, passesTwin }: Folded = filled
      ? { action: filled, used: 1 }
      : await nextStep(describer.context, describer, log.slice(at));
    const own = typed.slice(at, (at += used));
    const { hover } = own.find(({ gesture }) => gesture.kind === 'click') ?? {};
    if (hover && action) folds.push(await hoverFold(describer, hover));
    if (action) folds.push({ ...foldOf(await withDetail(describer, action, own[0]!), [...lead, ...own]), passesTwin });
  }
  return folds;
}

const isTab = (action?: Action): boolean =>
  action?.kind === 'press' && /^(shift\+)?tab$/.test(formatChord(action.chord));

/** Whether later input can still become part of a step that this one belongs to. */
export const mayBeAbsorbed = ({ step: { action }, entries: [first] }: Fold): boolean =>
  !first || action?.kind === 'type' || action?.kind === 'scroll' || isTab(action) || isClearing(shownOf(first));

function shownOf({ gesture, seen, after, secret }: Entry): Shown {
  const intent = intentOf(gesture);
  const shown = (action: InputAction): Shown => ({ thought: '', action, points: pointsOf(intent), seen, after });
  if (gesture.kind === 'type')
    return shown({ kind: 'type', text: secret ? `\${${secret}}` : escapeTemplate(gesture.text) });
  if (intent.kind === 'press') return shown(intent);
  if (intent.kind === 'scroll') return shown({ kind: 'scroll', direction: intent.direction, over: { at: intent.at } });
  if (intent.kind !== 'drag') return shown({ kind: intent.kind as 'click', target: { at: pointsOf(intent)[0]! } });
  // People drag across a field's text to type over it.
  const field = sceneOf(seen.frame).controlAt(intent.from);
  if (field && isInput(field) && contains(field.box, intent.to))
    return shown({ kind: 'tripleClick', target: { at: intent.from } });
  return shown({ kind: 'drag', from: { at: intent.from }, to: { at: intent.to } });
}

/** Typing into a field that Tab led to, or that had the focus already. */
async function fillWithoutClick(describer: Describer, entry: Entry, typing: Shown): Promise<Action | undefined> {
  const field = entry.gesture.kind === 'type' && fieldTypedInto(entry);
  if (!field) return undefined;
  const at = centre(field.box);
  const click: Shown = { ...typing, action: { kind: 'click', target: { at } }, points: [at], after: typing.seen };
  const { action } = (await formStep(describer, [click, typing], [])) ?? {};
  return action?.kind === 'fill' && !action.target?.at ? action : undefined;
}

async function hoverFold(describer: Describer, { at, seen }: NonNullable<Entry['hover']>): Promise<Fold> {
  return foldOf({ kind: 'hover', target: (await describer.describe(seen, at, {})).target }, []);
}

/** A person turns the wheel as far as they like, and a navigator always by the same. */
async function withDetail(describer: Describer, action: Action, { gesture, seen }: Entry): Promise<Action> {
  if (action.kind !== 'scroll' || gesture.kind !== 'scroll') return action;
  const over = action.over && (await describer.describe(seen, gesture.at, {})).target;
  return { ...action, over, amount: Math.min(MAX_NOTCHES, gesture.notches) };
}

function foldOf(action: Action, entries: Entry[]): Fold {
  const gesture = entries.at(-1)?.gesture;
  const isPointer = !['fill', 'select', 'deselect', 'slide', 'check', 'uncheck'].includes(action.kind);
  const modifiers = isPointer && gesture && 'modifiers' in gesture ? gesture.modifiers : undefined;
  const places = Object.values(action).filter(
    (value): value is Target => typeof value === 'object' && !!value && 'at' in value,
  );
  return { step: { action, checks: [], modifiers }, entries, problem: places.length > 0 ? BY_POSITION : undefined };
}
