import { slug } from '../core/names.ts';
import type { Progress } from '../core/progress.ts';
import { WORDS } from '../language/app-words.ts';
import { stepLines } from '../language/step-text.ts';
import { stepShape } from '../language/step.ts';
import { Variables, variablesIn } from '../language/variables.ts';
import { parseTree } from '../language/yaml-tree.ts';
import type { Model } from '../models/model.ts';
import { summarise, type Summary } from '../models/reasoner.ts';
import type { Discovery } from './outcomes.ts';

const MAX_NOTES = 3; // From one flow, so that a talkative model cannot fill the playbook.
const MAX_NOTE_CHARACTERS = 200; // One or two sentences.

/** Has the reasoner edit a step log, or object to it. With neither, its reply was unusable, and the log is written as it is. */
export async function condense(
  reasoner: Model,
  discovery: Discovery,
  progress: Progress,
): Promise<Pick<Discovery, 'edited' | 'objection'>> {
  const { goal, variables, log } = discovery;
  const summary = await summarise(
    reasoner,
    { goal, variables, steps: log.map(({ lines, thought }) => ({ text: lines.join(', '), thought })) },
    progress,
  );
  const objection = summary?.objection?.replace(/\s+/g, ' ').trim().slice(0, MAX_NOTE_CHARACTERS);
  // A small model writes "None" where it is asked for null.
  return objection?.includes(' ') && !WORDS.noObjection.test(objection)
    ? { objection }
    : { edited: summary && checkAgainstLog(summary, discovery) };
}

export function checkAgainstLog(
  { name, kind, keep, typed = [], notes = [] }: Summary,
  discovery: Discovery,
): Discovery['edited'] {
  const { log, goal } = discovery;
  const inOrder = keep.every((number, index) => number > (keep[index - 1] ?? 0) && number <= log.length);
  // The check turned true after the last step, so nothing shows that the flow would work without it.
  if (keep.at(-1) !== log.length || !inOrder) return undefined;
  const steps = keep.map((number) =>
    retyped(log[number - 1]!.lines, typed.find(({ step }) => step === number)?.text, discovery),
  );
  // A flow that no longer uses one of the goal's values would do the same thing whatever it is asked.
  const uses = (lines: string[][]): string[] => variablesIn(lines.flat().join('\n'));
  if (!uses(log.map(({ lines }) => lines)).every((variable) => uses(steps).includes(variable))) return undefined;
  const usable = notes
    .map((note) => note.replace(/\s+/g, ' ').trim())
    .filter((note) => note && note.length <= MAX_NOTE_CHARACTERS);
  return { name: slug(name, slug(goal)), kind, steps, notes: usable.slice(0, MAX_NOTES) };
}

/** The step with the reasoner's template, if that names only the goal's variables and types the very same text. */
function retyped(lines: string[], template: string | undefined, { variables }: Discovery): string[] {
  if (template === undefined || !lines[0]?.startsWith('type:')) return lines;
  const step = stepShape.read(parseTree(lines.join('\n'), 'log'), 'log');
  if (step.action?.kind !== 'type') return lines;
  const scope = Variables.of(Object.entries(variables));
  const named = [template, step.action.text].map(variablesIn) as [string[], string[]];
  const sound =
    named.flat().every((name) => name in variables) &&
    named[0].length >= named[1].length &&
    scope.fill(template) === scope.fill(step.action.text);
  return sound ? stepLines({ ...step, action: { kind: 'type', text: template } }) : lines;
}
