import { formatPosition } from '../core/errors.ts';
import { count } from '../core/names.ts';
import { describeAction, inlineYaml } from '../language/step-text.ts';
import type { Step } from '../language/step.ts';
import type { ProvenTest } from '../runner/prove.ts';
import { failureOf, isGreen, type TestResult } from '../runner/results.ts';

/** The check that would notice if an action did nothing. */
function remedyFor({ action }: Step): string {
  if (action?.kind === 'fill' || action?.kind === 'select' || action?.kind === 'type') {
    const value = 'option' in action ? action.option : action.text.replace(/[\n\t].*/s, '');
    const isShown = value.trim() && !('totp' in action && action.totp) && !/\$\{[A-Z][A-Z\d_]*\}/.test(value);
    if (isShown) return `Once it is saved, add: see: ${inlineYaml(value)}`;
  }
  if (action?.kind === 'open' || action?.kind === 'launch') return 'Add: see: A TEXT THAT ONLY THIS PAGE HAS';
  if (action?.kind === 'shell' || action?.kind === 'put' || action?.kind === 'host')
    return 'Check what it changes, or move it to "before".';
  return 'Add: appears: A TEXT THAT IT BRINGS, or notSee: A TEXT THAT IT REMOVES';
}

function describeFailure(result: TestResult, when: string): string[] {
  const { position, message = '' } = failureOf(result) ?? {};
  return [
    `  The test is ${result.status} ${when}.`,
    `  ${position ? `${formatPosition(position)}  ` : ''}${message.replaceAll('\n', '\n    ')}`,
  ];
}

export function describeProof(tests: readonly ProvenTest[], interrupted: boolean): string {
  const lines = tests.flatMap(({ planned, result, actions, broken, isComplete }) => {
    const missed = actions.filter(({ noticed }) => !noticed);
    const isSound = isGreen(result.status) && !broken && missed.length === 0 && isComplete;
    return [
      `${isSound ? '✓' : '✗'} ${planned.test.name}${actions.length > 0 ? `: ${actions.length - missed.length} of ${count(actions.length, 'action')} noticed` : ''}`,
      ...(isGreen(result.status) ? [] : describeFailure(result, 'as it is, so nothing was withheld')),
      ...(broken ? describeFailure(broken, 'for a reason other than the action withheld') : []),
      ...missed.flatMap(({ step }) => [
        `  ${formatPosition(step.position)}  ${describeAction(step.action)}`,
        `    The test stays green without this. ${remedyFor(step)}`,
      ]),
    ];
  });
  const all = tests.flatMap(({ actions }) => actions);
  const missed = all.filter(({ noticed }) => !noticed).length;
  const hint = missed > 0 ? ' If an action is not meant to matter, mark it "prove: false".' : '';
  return [
    ...lines,
    '',
    `${count(all.length, 'action')} withheld, ${missed} not noticed.${hint}${interrupted ? ' It was interrupted before the rest.' : ''}`,
  ].join('\n');
}

export const proofAsJson = (tests: readonly ProvenTest[], interrupted: boolean): unknown => ({
  ...(interrupted && { interrupted }),
  tests: tests.map(({ planned, result, actions, broken, isComplete }) => ({
    ...(!isComplete && { interrupted }),
    name: planned.test.name,
    file: planned.suite.file,
    status: (broken ?? result).status,
    error: failureOf(broken ?? result)?.message,
    actions: actions.map(({ step, noticed }) => ({ line: step.position.line, noticed })),
  })),
});
