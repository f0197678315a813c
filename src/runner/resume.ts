import { DeskhandError, formatPosition } from '../core/errors.ts';
import { count } from '../core/names.ts';
import { describeStep } from '../language/step-text.ts';
import type { Step } from '../language/step.ts';
import { providerOf } from '../vm/providers.ts';
import type { Plan } from './plan.ts';
import type { RunResult } from './results.ts';
import type { PlannedTest } from './selection.ts';

/** `from` is a step's number in its test, its FILE:LINE, or part of its text. */
export function resumedAt(from: string, { tests, keptAs, desktop }: Plan, last: RunResult | undefined): PlannedTest {
  const remedy = 'Run "deskhand vm start", and then the whole test once.';
  if (!keptAs && !providerOf(desktop).isExternal)
    throw new DeskhandError(
      'BAD_OPTION',
      `--from carries on where a desktop was left, and none is being kept. ${remedy}`,
    );
  const [, file = '', line] = /^(.*?):(\d+)(?::\d+)?$/.exec(from) ?? [];
  const isMeant = (step: Step, index: number): boolean => {
    if (/^\d+$/.test(from)) return index + 1 === Number(from);
    if (line && step.position.file.endsWith(file)) return step.position.line === Number(line);
    return describeStep(step).toLowerCase().includes(from.toLowerCase());
  };
  const found = tests.flatMap((planned) =>
    planned.test.steps.flatMap((step, index) => (isMeant(step, index) ? [{ planned, step, index }] : [])),
  );
  if (found.length !== 1) {
    const choices = found.slice(0, 10).map(({ step }) => `\n  ${formatPosition(step.position)}  ${describeStep(step)}`);
    const advice = `Give one step's number, FILE:LINE or text, with --grep if need be.${choices.join('')}`;
    throw new DeskhandError('BAD_OPTION', `--from ${from} names ${count(found.length, 'step')}. ${advice}`);
  }
  const { planned, index } = found[0]!;
  const values = Object.entries(last?.tests.find(({ id }) => id === planned.id)?.values ?? {});
  return { ...planned, resumption: { index, values: values.map(([name, value]) => [name, String(value)]) } };
}
