// Spoils one target in each flow of a playbook, as if the app had renamed a control.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseDocument } from 'yaml';

const NAMES = ['text', 'label', 'icon'];
const LANDMARKS = ['within', 'near', 'below', 'above', 'leftOf', 'rightOf', 'row'];
const GONE = 'Former name';
const POINTING = ['click', 'doubleClick', 'tripleClick', 'rightClick', 'check', 'uncheck', 'fill', 'select'];

/**
 * `goals` has each goal's sentence and the navigator's moves for it. The step to spoil moves on by one from goal to goal.
 * Returns, by goal, the number of moves that come before the spoilt step.
 */
export function breakTargets(path, goals) {
  const playbook = parseDocument(readFileSync(path, 'utf8'));
  const movesBefore = new Map();
  for (const { value: flow } of playbook.get('flows').items) {
    const number = goals.findIndex(({ goal }) => goal === flow.get('goal'));
    const steps = flow.get('steps').items;
    const starts = firstMoves(steps, goals[number].moves);
    const keys = number % 2 ? [...LANDMARKS, ...NAMES] : NAMES;
    const choices = steps.flatMap((step, at) => (at in starts && spoiler(step, keys) ? at : []));
    const at = choices[(number + 1) % choices.length];
    if (at === undefined) continue;
    spoiler(steps[at], keys)();
    movesBefore.set(goals[number].goal, starts[at]);
  }
  writeFileSync(path, playbook.toString({ lineWidth: 0 }));
  return movesBefore;
}

/** A function that renames the first of these keys that the step's target has. A variable's value is never renamed. */
function spoiler(step, keys) {
  const action = POINTING.find((kind) => step.has(kind));
  const path = action === 'fill' || action === 'select' ? [action, 'target'] : [action];
  const target = action && step.getIn(path);
  if (!target) return undefined;
  const places = typeof target === 'string' ? [path] : keys.map((key) => [...path, key]);
  const place = places.find((each) => step.hasIn(each) && !step.getIn(each).includes('${'));
  return place && (() => step.setIn(place, GONE));
}

/** The move at which each step begins. If the steps do not add up to the moves, only the first is known. */
function firstMoves(steps, moves) {
  let next = 0;
  const after = (kind, from) => moves.findIndex((move, at) => at >= from && kind in move) + 1;
  const starts = steps.map((step) => {
    const start = next;
    if (step.has('fill')) next = after('type', next);
    else if (step.has('select')) next = after('click', next + 1);
    else if (!step.has('scroll')) next++;
    return start;
  });
  return next === moves.length ? starts : [0];
}
