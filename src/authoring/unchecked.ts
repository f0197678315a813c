import type { Action } from '../language/actions.ts';
import { WORDS } from '../language/app-words.ts';
import type { Check } from '../language/checks.ts';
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

/** A warning, if no check shows what the test has stored. Secrets cannot be looked for. */
export function warningOfResult(steps: readonly WrittenStep[], secrets: readonly string[]): string | undefined {
  const values = steps.flatMap(({ action }, at) => {
    const text = subjectOf(action);
    const later = steps.slice(at + 1).flatMap(({ checks }) => checks);
    const isSecret = variablesIn(text).some((name) => secrets.includes(name));
    const isChecked = later.some((check) => check.kind === 'data' || describeCheck(check).includes(text));
    return !text.trim() || isSecret || at === steps.length - 1 || isChecked ? [] : text;
  });
  if (values.length > 0) {
    const named = [...new Set(values)].slice(-MAX_NAMED).map((text) => JSON.stringify(text));
    return `No check looks for ${named.join(', ')}. If the app should keep that, check it on a screen that shows it. ${suggestionFor(values.at(-1))}`;
  }
  const closing = steps.slice(steps.findLastIndex(({ action }) => action)).flatMap(({ checks }) => checks);
  const isMessage = (check: Check): boolean =>
    (check.kind === 'appears' || check.kind === 'see') && WORDS.stored.test(check.query.text);
  return closing.length > 0 && closing.every(isMessage)
    ? `Only the app's own message shows the result, and it would come with a lost write too. Check the record on a screen that shows it. ${suggestionFor()}`
    : undefined;
}

const suggestionFor = (value = 'VALUE'): string =>
  `Or check what the app has stored, with a source of yours in: ${describeCheck({ kind: 'data', data: { http: 'URL', contains: [value] } })}`;
