import type { Action } from '../language/actions.ts';
import { describeCheck } from '../language/step-text.ts';
import { variablesIn } from '../language/variables.ts';
import type { WrittenStep } from './suite-file.ts';

const MAX_NAMED = 5; // In one warning.

/** What a check of this input would name: the value, or the label of a checkbox. */
function subjectOf(action: Action | undefined): string {
  if (action?.kind === 'fill') return action.text;
  if (action?.kind === 'select') return action.option;
  if (action?.kind === 'check' || action?.kind === 'uncheck') return action.target.label ?? action.target.text ?? '';
  return '';
}

/** A warning, if a form is filled in with values that no later check looks for. Secrets cannot be looked for. */
export function warningOfValues(steps: readonly WrittenStep[], secrets: readonly string[]): string | undefined {
  const values = steps.flatMap(({ action }, at) => {
    const text = subjectOf(action);
    const later = steps.slice(at + 1).flatMap(({ checks }) => checks.map(describeCheck));
    const isSecret = variablesIn(text).some((name) => secrets.includes(name));
    return !text.trim() || isSecret || at === steps.length - 1 || later.some((check) => check.includes(text))
      ? []
      : JSON.stringify(text);
  });
  const named = [...new Set(values)].slice(-MAX_NAMED).join(', ');
  return named
    ? `No check looks for ${named}. If the app should keep that, check it on a screen that shows it, or in its file.`
    : undefined;
}
