import { bottom, centre, readingOrder, type Point, type Region } from '../../core/geometry.ts';
import type { Context } from '../../engine/context.ts';
import { targetsOf, type Action, type PointerKind } from '../../language/actions.ts';
import { describeAction } from '../../language/step-text.ts';
import { mapTexts } from '../../language/target.ts';
import { variablesIn } from '../../language/variables.ts';
import type { View } from '../../reader/reader.ts';
import { isSamePage } from '../../scene/changes/appearance.ts';
import { changesBetween } from '../../scene/changes/effect.ts';
import { sceneOf } from '../../scene/scene.ts';
import { textsOn } from '../../scene/targets/describe.ts';
import { hitAt, textsAround } from '../../scene/targets/hit.ts';
import { locate } from '../../scene/targets/locate.ts';
import { Unlearnable, type Done, type Learnt, type Seen, type Shown } from './demonstration.ts';
import { Describer } from './describer.ts';
import { formStep, takesTyping, type Folded } from './forms.ts';
import { guardFor, waitsByItself } from './guards.ts';

const MAIN_PANE_SHARES = { across: 1 / 4, down: 1 / 3 }; // From the middle. A scroll there needs no "over".

const OVER = { texts: 2, upUnits: 10, acrossUnits: 30 }; // What is compared above a target. A unit is the height of the usual text.

export interface LearntSteps {
  steps: Learnt[];
  /** Anchors in base64, by their path under playbooks/. */
  images: Record<string, string>;
  describer: Describer;
}

export interface Demonstration {
  /** With its variables unfilled. */
  goal: string;
  done: readonly Done[];
  /** The screen after the last action. */
  end: Seen;
  /** The variables that the steps must use, or else they would do the same for any value. */
  needs: readonly string[];
  /** Keeps the images of a repair apart from those of the steps around it. */
  salt?: string;
  /** The action that a replay goes on with after a repair. */
  next?: Action;
}

/** Turns what was done into steps that find their targets by sight, or says why it cannot. */
export async function learnSteps(context: Context, shown: Demonstration): Promise<LearntSteps | { reason: string }> {
  const { progress } = context.scope;
  // The navigator's own deadline no longer applies.
  const views = [...shown.done.map(({ seen }) => seen), shown.end].map((seen) => ({ ...seen, progress }));
  const log = shown.done.map((entry, at) => ({ ...entry, seen: views[at]!, after: views[at + 1]! }));
  const describer = new Describer(context, shown.goal, shown.salt);
  const steps: Learnt[] = [];
  try {
    for (let at = 0; at < log.length;) {
      const { action, used } = await nextStep(context, describer, log.slice(at));
      const { thought, seen, after, modifiers } = log[(at += used) - 1]!;
      const earlier = views.slice(0, at - 1).map(({ frame }) => frame);
      if (action) steps.push({ action, checks: [], modifiers, thought, earlier, before: seen, after });
    }
  } catch (error) {
    if (error instanceof Unlearnable) return { reason: error.message };
    throw error;
  }
  const named = variablesIn(steps.map(({ action }) => describeAction(action)).join('\n'));
  const unused = shown.needs.find((name) => !named.includes(name));
  if (unused)
    return { reason: `no step shows \${${unused}} in a form that is known, so it would do the same for any value` };
  if (steps.length === 0) return { reason: 'nothing that was done had an effect' };
  for (const [at, step] of steps.entries()) {
    const next = steps[at + 1]?.action ?? shown.next;
    // A repair adds a check to the flow only where the next step needs one.
    if (next && (steps[at + 1] ?? !(await waitsByItself(context, step.before, next))))
      step.checks = await guardFor(context, describer.values, steps.slice(0, at + 1), next);
  }
  return { steps, describer, images: describer.imagesFor(steps.flatMap(({ action }) => targetsOf(action))) };
}

/** The step that the first few of these actions make. With no action, they are left out. */
export async function nextStep(context: Context, describer: Describer, log: readonly Shown[]): Promise<Folded> {
  const { action, seen, points, modifiers } = log[0]!;
  if (action.kind === 'press') return { action, used: 1 };
  if (action.kind === 'type') return { action: { ...action, text: describer.typed(action.text) }, used: 1 };
  const scrolls = log.findIndex(
    ({ action: each }) => each.kind !== 'scroll' || each.direction === 'left' || each.direction === 'right',
  );
  const next = log[scrolls];
  const asItWas = action.kind === 'scroll' && {
    action: isInMainPane(points[0]!, seen.bounds) ? { kind: action.kind, direction: action.direction } : action,
    used: 1,
  };
  // Next time the list may be longer or shorter, and a target is scrolled to.
  if (asItWas && modifiers) return asItWas;
  if (asItWas && !(next && next.action.kind !== 'scroll' && next.points.length > 0 && context.scope.autoScroll))
    return asItWas;
  const unscrolled = log.slice(0, scrolls).map((each) => each.seen);
  const folded = await pointerStep(describer, log.slice(scrolls), unscrolled);
  if (asItWas && (await hasTwinIn(context, unscrolled, folded, next!))) return { ...asItWas, passesTwin: true };
  return { ...folded, used: scrolls + folded.used };
}

/** A replay scrolls only to what it cannot find, so it would take the home address for the work address further down. */
async function hasTwinIn(
  { scope }: Context,
  unscrolled: View[],
  { action }: Folded,
  { seen, points }: Shown,
): Promise<boolean> {
  const [written] = targetsOf(action);
  if (!written || (written.text ?? written.label) === undefined) return false;
  const target = mapTexts({ ...written, image: undefined }, scope.variables.fill);
  const own = await textsOver(seen, points[0]!);
  for (const view of unscrolled) {
    const found = await locate(view, target);
    if (found.kind === 'ambiguous') return true;
    // The same thing has the same texts over it, as far as both frames show them.
    if (found.kind === 'found' && (await textsOver(view, found.point)).some((text, at) => text !== (own[at] ?? text)))
      return true;
  }
  return false;
}

/** The nearest first. */
async function textsOver(view: View, { x, y }: Point): Promise<string[]> {
  const { unit } = sceneOf(view.frame);
  const bounds = {
    x: x - OVER.acrossUnits * unit,
    y: y - OVER.upUnits * unit,
    width: 2 * OVER.acrossUnits * unit,
    height: OVER.upUnits * unit,
  };
  const lines = await textsOn({ ...view, bounds });
  return lines
    .filter(({ box }) => bottom(box) < y - unit)
    .sort((a, b) => readingOrder(b.box, a.box))
    .slice(0, OVER.texts)
    .map(({ text }) => text);
}

async function pointerStep(describer: Describer, log: readonly Shown[], unscrolled: View[]): Promise<Folded> {
  const { action, seen, after, points, modifiers } = log[0]!;
  // A form step holds no keys.
  const form = modifiers ? undefined : await formStep(describer, log, unscrolled);
  if (form) return form;
  if (action.kind === 'drag') {
    const from = await describer.describe(seen, points[0]!, { unscrolled });
    const to = await describer.describe(seen, points[1]!, {});
    return { action: { kind: 'drag', from: from.target, to: to.target }, used: 1 };
  }
  const isTypedInto = takesTyping(log.slice(1));
  const { kind } = await hitAt(seen, points[0]!, await textsAround(seen, points[0]!), isTypedInto);
  if (kind === 'blank' && log.length > 1 && changesBetween(seen.frame, after.frame, after.animations).length === 0)
    return { used: 1 };
  const { target } = await describer.describe(seen, points[0]!, {
    unscrolled,
    isTypedInto,
    isNoToggle: isSamePage(seen.frame, after.frame),
  });
  return { action: { kind: action.kind as PointerKind, target }, used: 1 };
}

function isInMainPane({ x, y }: Point, bounds: Region): boolean {
  const middle = centre(bounds);
  const { across, down } = MAIN_PANE_SHARES;
  return Math.abs(x - middle.x) < across * bounds.width && Math.abs(y - middle.y) < down * bounds.height;
}
