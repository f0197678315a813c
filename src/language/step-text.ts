import { Document, isScalar, visit } from 'yaml';
import { syntaxOf, type Action } from './actions.ts';
import { writeChecks, writeDuration, type Check } from './checks.ts';
import type { Step } from './step.ts';
import { writeTarget, type Target } from './target.ts';

type Written = Pick<Step, 'action' | 'checks'> & Partial<Step>;

/** A step as a person would write it, one line a key. Image paths are relative to `folder`, or left out without one. */
export function stepLines(step: Written, folder?: string): string[] {
  const { action, service, condition, requires, references, timeoutMs, irreversible, enter, heal } = step;
  const [timeout, hold] = [timeoutMs, step.holdMs].map((ms) => (ms === undefined ? ms : writeDuration(ms)));
  const data = {
    ...(condition && { [condition.wanted ? 'if' : 'unless']: writeChecks(condition.checks, folder) }),
    ...(action && { [action.kind]: syntaxOf(action).write(action, folder) }),
    modifiers: step.modifiers,
    service,
    requires: requires && writeChecks(requires, folder),
    ...writeChecks(step.checks, folder),
    references,
    irreversible,
    enter,
    heal,
    timeout,
    hold,
    soft: step.soft,
    prove: step.prove,
    autoScroll: step.autoScroll,
  };
  return Object.entries(data).flatMap(([key, value]) => (value === undefined ? [] : [`${key}: ${inlineYaml(value)}`]));
}

export const describeStep = ({ action, checks, modifiers }: Written): string =>
  stepLines({ action, checks, modifiers }).join(', ');
export const describeAction = (action?: Action): string => describeStep({ action, checks: [] });
export const describeCheck = (check: Check): string => describeStep({ checks: [check] });
export const describeTarget = (target: Target): string => inlineYaml(writeTarget(target));

const NEEDS_QUOTES = /[\p{Cc}\u2028\u2029\uFEFF#\\]|^(---|\.\.\.|\s)|\s$/u;

/** On one line, quoted wherever any YAML reader could take the text for something else. */
export function inlineYaml(value: unknown): string {
  const document = new Document(value, { flow: true, aliasDuplicateObjects: false });
  visit(document, (_, node) => {
    if (isScalar(node) && typeof node.value === 'string' && NEEDS_QUOTES.test(node.value)) node.type = 'QUOTE_DOUBLE';
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true, blockQuote: false }).trim();
}
