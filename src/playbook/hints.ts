import { outlineOf } from '../language/outline.ts';
import type { Flow, Playbook } from '../language/playbook.ts';
import { scoreOf } from './confidence.ts';

/** About 700 tokens, which leaves a small context room for the screenshot and the history. */
const BUDGET_CHARACTERS = 2800;

/** What the playbook knows that bears on a goal, most useful first, for the navigator's prompt. */
export function hintsFor(playbook: Playbook, goal: string, hint?: Flow): string {
  const wanted = wordsOf(goal);
  const related = [...playbook.flows.values()]
    .filter((flow) => flow !== hint)
    .map((flow) => ({ flow, shared: wordsOf(flow.goal).filter((word) => wanted.includes(word)).length }))
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => b.shared - a.shared || scoreOf(b.flow).confidence - scoreOf(a.flow).confidence);
  const parts = [
    ...(hint ? [`This worked once, but has failed since: ${outlineOf(hint.steps)}`] : []),
    ...playbook.notes.map((note) => `Note: ${note}`),
    ...related.map(({ flow }) => `For "${flow.goal}" this works: ${outlineOf(flow.steps)}`),
  ];
  let room = BUDGET_CHARACTERS;
  return parts.filter((part) => part.length < room && (room -= part.length + 1) >= 0).join('\n');
}

function wordsOf(goal: string): string[] {
  return (
    goal
      .replace(/\$\{[^}]*\}/g, '')
      .toLowerCase()
      .match(/[\p{L}\p{N}]{4,}/gu)
      ?.map((word) => word.replace(/s$/, '')) ?? []
  );
}
