import { join } from 'node:path';
import { centre, overlaps, type Point } from '../../core/geometry.ts';
import { targetsOf, type InputAction } from '../../language/actions.ts';
import { WORDS } from '../../language/app-words.ts';
import type { Check } from '../../language/checks.ts';
import { describeAction } from '../../language/step-text.ts';
import { mapTexts, type Target } from '../../language/target.ts';
import { escapeTemplate, variablesIn } from '../../language/variables.ts';
import { imageName, targetFingerprint } from '../../playbook/anchor-names.ts';
import { changesBetween, shareOf } from '../../verify/effect.ts';
import { findLookalikes, showsText } from '../../verify/text-checks.ts';
import { identify } from '../../vision/targets/identify.ts';
import { locate } from '../../vision/targets/locate.ts';
import { isSure, linesIn } from '../../vision/text/reader.ts';
import type { Context } from '../context.ts';
import type { Observation } from '../screen/perceive.ts';
import { anchorImage } from '../step/anchors.ts';
import { cluesFor } from '../step/ask-navigator.ts';
import type { Done } from './task.ts';

const NEW_VIEW_SHARE = 0.02; // Of the screen. A change this large is a new page or dialog, which a replay waits for.
const MAIN_PANE_SHARES = { across: 1 / 4, down: 1 / 3 }; // From the middle. A scroll there needs no "over".
const MAX_DESCRIPTION_CHARACTERS = 80; // It becomes a `looks` target on one line of the playbook.
const MAX_GUARDS_TRIED = 6; // Each costs a search of two frames.
const HEADING_STEP_PX = 8; // Lines that differ less in height count as equally large.

export interface LearntSteps {
  steps: { action: InputAction; checks: Check[]; thought: string }[];
  /** Anchors in base64, by their path under playbooks/. */
  images: Record<string, string>;
}

/**
 * Turns what the navigator did into steps that find their targets by sight. Undefined if one of them cannot be.
 * `salt` keeps the images of a repair apart from those of the steps around it.
 */
export async function finalize(
  context: Context,
  goal: string,
  done: Done[],
  salt = '',
): Promise<LearntSteps | undefined> {
  const { service, variables, progress } = context.scope;
  // The navigator's own deadline no longer applies.
  const log = done.map((entry) => ({ ...entry, seen: { ...entry.seen, progress } }));
  const { steps, images }: LearntSteps = { steps: [], images: {} };
  const targetAt = async ({ seen, thought }: Done, point: Point): Promise<Target | undefined> => {
    const identity = await identify(seen, point, cluesFor(context, goal, descriptionIn(thought)));
    if (!identity) return undefined;
    const target = mapTexts(identity.target, (text) => variables.unfill(text, goal));
    const name = (repeat: number): string =>
      `${service}/${imageName(target, [goal, salt, targetFingerprint(target), repeat])}`;
    let repeat = 1;
    while (name(repeat) in images) repeat++;
    images[name(repeat)] = await anchorImage(context, target, identity.anchor, seen.frame);
    return { ...target, image: join(context.services.playbooks.store.folder, name(repeat)) };
  };
  for (const [index, entry] of log.entries()) {
    const [action, previous] = [await bySight(entry, (point) => targetAt(entry, point)), steps.at(-1)];
    if (!action) return undefined;
    if (previous?.action.kind === 'scroll') foldScrolls(steps, action);
    else if (previous)
      previous.checks = await guardFor(context, previous.action, action, log[index - 1]!.seen, entry.seen);
    steps.push({ action, checks: [], thought: entry.thought });
  }
  return { steps, images };
}

async function bySight(
  { action, points, seen }: Done,
  targetAt: (point: Point) => Promise<Target | undefined>,
): Promise<InputAction | undefined> {
  if (action.kind === 'type' || action.kind === 'press') return action;
  if (action.kind === 'scroll') {
    const [{ x, y }, middle, { width, height }] = [points[0]!, centre(seen.bounds), seen.bounds];
    const { across, down } = MAIN_PANE_SHARES;
    const inMainPane = Math.abs(x - middle.x) < across * width && Math.abs(y - middle.y) < down * height;
    return inMainPane ? { kind: 'scroll', direction: action.direction } : action;
  }
  const from = await targetAt(points[0]!);
  if (action.kind !== 'drag') return from && { kind: action.kind, target: from };
  const to = await targetAt(points[1]!);
  return from && to && { kind: 'drag', from, to };
}

/** The navigator ends its thought by naming the element. */
function descriptionIn(thought: string): string {
  const sentences = thought.trim().split(/(?<=[.!?])\s+/);
  const named = WORDS.objectOfGesture.exec(sentences.at(-1)!)?.[1] ?? sentences.at(-1)!;
  return named.replace(/\s+/g, ' ').slice(0, MAX_DESCRIPTION_CHARACTERS).trim() || 'the icon';
}

/** Next time the list may be longer, so scrolling up to a text becomes scrolling until that text. */
function foldScrolls(steps: LearntSteps['steps'], next: InputAction): void {
  const [target] = next.kind === 'scroll' ? [] : targetsOf(next);
  const text = target?.row ?? target?.near ?? target?.text ?? target?.label;
  const last = steps.at(-1)!;
  if (text === undefined || target?.nth || last.action.kind !== 'scroll') return;
  const { direction } = last.action;
  const isSameWay = (action?: InputAction): boolean =>
    action?.kind === 'scroll' && action.direction === direction && !action.until;
  while (isSameWay(steps.at(-1)?.action)) steps.pop();
  steps.push({ ...last, action: { ...last.action, until: { text } } });
}

/**
 * A check for a text that only the new page has. It is needed when the next action would not wait by itself: keys
 * have no target, and a target may have been on the last page too.
 */
async function guardFor(
  { services, scope }: Context,
  cause: InputAction,
  next: InputAction,
  before: Observation,
  after: Observation,
): Promise<Check[]> {
  const [changes, { fill }] = [changesBetween(before.frame, after.frame, after.animations), scope.variables];
  // What a variable brings up is data, and will be different for another value.
  if (variablesIn(describeAction(cause)).length > 0 || shareOf(changes, after.frame) < NEW_VIEW_SHARE) return [];
  const [target] = next.kind === 'scroll' ? [] : targetsOf(next);
  if (target && (target.looks !== undefined || (await locate(before, mapTexts(target, fill))).kind === 'missing'))
    return [];

  const values = [...scope.suite.vars.keys()].map((name) => fill(`\${${name}}`)).filter(Boolean);
  const isSteady = (text: string): boolean =>
    /^\p{L}[\p{L} ]{3,39}[:?]?$/u.test(text) &&
    !services.secrets.resemble(text) &&
    !values.some((value) => text.includes(value));
  // Headings come first: they are the largest, and the least likely to be data.
  const candidates = (await linesIn(after))
    .filter((line) => isSure(line) && isSteady(line.text) && changes.some((region) => overlaps(region, line.box)))
    .sort((a, b) => Math.round((b.box.height - a.box.height) / HEADING_STEP_PX) || a.box.y - b.box.y);
  for (const { text } of candidates.slice(0, MAX_GUARDS_TRIED))
    if ((await findLookalikes(before, { text })).length === 0 && (await showsText(after, { text })))
      return [{ kind: 'see', query: { text: escapeTemplate(text) } }];
  return [];
}
