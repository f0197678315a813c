import { join } from 'node:path';
import { centre, overlaps, type Point } from '../../core/geometry.ts';
import type { Progress } from '../../core/progress.ts';
import { describeStep } from '../../language/step-text.ts';
import { mapTexts, targetsOf, type Check, type InputAction, type Target } from '../../language/step.ts';
import { escapeTemplate, variablesIn } from '../../language/variables.ts';
import { imageName, targetFingerprint } from '../../playbook/anchor-names.ts';
import { changesBetween, shareOf } from '../../verify/effect.ts';
import { sightingsOf, tracesOf } from '../../verify/text-checks.ts';
import { identify } from '../../vision/targets/identify.ts';
import { locate } from '../../vision/targets/locate.ts';
import { anchorImage } from '../anchors.ts';
import type { Context } from '../context.ts';
import type { Sight } from '../perceive.ts';
import { cluesFor } from '../targets.ts';
import type { Done } from './task.ts';

export interface LearntStep {
  action: InputAction;
  checks: Check[];
  thought: string;
}

export interface Trail {
  steps: LearntStep[];
  /** Anchors in base64, by their path under playbooks/. */
  images: Record<string, string>;
}

/** A change of this share of the screen is a new page or a dialog, which a replay has to wait for. */
const NEW_VIEW = 0.02;

/**
 * Turns what the navigator did into steps that find their targets by sight. Undefined if one of them cannot be.
 * `salt` keeps the images of a repair apart from those of the steps around it.
 */
export async function finalize(
  context: Context,
  goal: string,
  done: readonly Done[],
  salt = '',
): Promise<Trail | undefined> {
  const log = done.map((entry) => ({ ...entry, sight: withProgress(entry.sight, context.progress) }));
  const trail: Trail = { steps: [], images: {} };
  for (const [index, entry] of log.entries()) {
    const action = await bySight(context, goal, entry, trail, salt);
    if (!action) return undefined;
    const previous = trail.steps.at(-1);
    if (previous?.action.kind === 'scroll') foldScrolls(trail, action);
    else if (previous)
      previous.checks = await signOfArrival(context, previous.action, action, log[index - 1]!.sight, entry.sight);
    trail.steps.push({ action, checks: [], thought: entry.thought });
  }
  return trail;
}

const withProgress = (sight: Sight, progress: Progress): Sight => ({ ...sight, progress });

async function bySight(
  context: Context,
  goal: string,
  { action, points, sight, thought }: Done,
  trail: Trail,
  salt: string,
): Promise<InputAction | undefined> {
  const targetAt = async (point: Point): Promise<Target | undefined> => {
    const identity = await identify(sight, point, cluesFor(context, goal, descriptionIn(thought)));
    if (!identity) return undefined;
    const target = mapTexts(identity.target, (text) => context.scope.unfill(text, goal));
    const name = (repeat: number): string =>
      `${context.service}/${imageName(target, [goal, salt, targetFingerprint(target), repeat])}`;
    let repeat = 1;
    while (name(repeat) in trail.images) repeat++;
    trail.images[name(repeat)] = await anchorImage(context, target, identity.anchor, sight.frame);
    return { ...target, image: join(context.memory.store.folder, name(repeat)) };
  };
  if (action.kind === 'type' || action.kind === 'press') return action;
  if (action.kind === 'scroll') {
    const [{ x, y }, middle] = [points[0]!, centre(sight.bounds)];
    const inMainPane =
      Math.abs(x - middle.x) < sight.bounds.width / 4 && Math.abs(y - middle.y) < sight.bounds.height / 3;
    return inMainPane ? { kind: 'scroll', direction: action.direction } : action;
  }
  const from = await targetAt(points[0]!);
  if (action.kind !== 'drag') return from && { kind: action.kind, target: from };
  const to = await targetAt(points[1]!);
  return from && to && { kind: 'drag', from, to };
}

/** The navigator ends its thought by naming the element. */
function descriptionIn(thought: string): string {
  const sentence =
    thought
      .trim()
      .split(/(?<=[.!?])\s+/)
      .at(-1) ?? '';
  const named = /\b(?:click|press|tap|select|open|drag|hover)\w*(?: (?:on|over))? (.+?)(?: to | so |[.,;!]|$)/i.exec(
    sentence,
  )?.[1];
  return (named ?? sentence).replace(/\s+/g, ' ').slice(0, 80).trim() || 'the icon';
}

/** Next time the list may be longer, so scrolling up to a text becomes scrolling until that text. */
function foldScrolls({ steps }: Trail, next: InputAction): void {
  const [target] = next.kind === 'scroll' ? [] : targetsOf(next);
  const text = target?.row ?? target?.near ?? target?.text ?? target?.label;
  const last = steps.at(-1)!;
  if (text === undefined || target?.nth || last.action.kind !== 'scroll') return;
  const { direction } = last.action;
  const isSameWay = (action: InputAction | undefined): boolean =>
    action?.kind === 'scroll' && action.direction === direction && !action.until;
  while (isSameWay(steps.at(-1)?.action)) steps.pop();
  steps.push({ ...last, action: { ...last.action, until: { text } } });
}

/**
 * An action waits for its target. Keys have none, and a target may have been on the last page too: then the action
 * before gets a check for a text that only the new page has.
 */
async function signOfArrival(
  context: Context,
  cause: InputAction,
  next: InputAction,
  before: Sight,
  after: Sight,
): Promise<Check[]> {
  const changes = changesBetween(before.frame, after.frame, after.animations);
  // What a variable brings up is data, and will be different for another value.
  const dependsOnData = variablesIn(describeStep({ action: cause, checks: [] })).length > 0;
  if (dependsOnData || shareOf(changes, after.frame) < NEW_VIEW) return [];
  const [target] = next.kind === 'scroll' ? [] : targetsOf(next);
  if (
    target &&
    (target.looks !== undefined || (await locate(before, mapTexts(target, context.scope.fill))).kind === 'missing')
  )
    return [];

  const lines = await after.reader.read(after.frame, after.bounds, after.progress);
  const values = [...context.suite.vars.keys()].map((name) => context.scope.fill(`\${${name}}`)).filter(Boolean);
  const isSteady = (text: string): boolean =>
    /^\p{L}[\p{L} ]{3,39}[:?]?$/u.test(text) &&
    !context.secrets.resemble(text) &&
    !values.some((value) => text.includes(value));
  const candidates = lines.filter(
    ({ text, confidence, box }) =>
      confidence >= 85 && isSteady(text) && changes.some((region) => overlaps(region, box)),
  );
  // Headings come first: they are the largest, and the least likely to be data.
  for (const { text } of candidates
    .sort((a, b) => Math.round((b.box.height - a.box.height) / 8) || a.box.y - b.box.y)
    .slice(0, 6))
    if ((await tracesOf(before, { text })).length === 0 && (await sightingsOf(after, { text }, {})).length > 0)
      return [{ kind: 'see', query: { text: escapeTemplate(text) } }];
  return [];
}
