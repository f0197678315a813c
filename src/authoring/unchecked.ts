import { describeCheck } from '../language/step-text.ts';
import { variablesIn } from '../language/variables.ts';
import type { WrittenStep } from './suite-file.ts';

const MAX_NAMED = 5; // In one warning.

/** A warning, if a form is filled in with values that no later check looks for. Secrets cannot be looked for. */
export function warningOfValues(steps: readonly WrittenStep[], secrets: readonly string[]): string | undefined {
  const values = steps.flatMap(({ action }, at) => {
    const text = action?.kind === 'fill' ? action.text : action?.kind === 'select' ? action.option : '';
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
