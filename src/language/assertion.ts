import { mapPattern, patternShape } from './pattern.ts';
import * as s from './shapes.ts';

export const COMPARISONS = ['equals', 'contains', 'matches', 'atLeast', 'atMost'] as const;
export type Comparison = (typeof COMPARISONS)[number];

/** About a value that was extracted or captured. Each of its comparisons must hold. */
export interface Assertion<Text = string> extends Partial<Record<Comparison, Text>> {
  that: Text;
}

const amount = s.refine(s.text, (text, tree, key) =>
  /\d|\$\{/.test(text)
    ? text
    : s.refuse(tree, `"${key}" needs a number or a variable, but has ${JSON.stringify(text)}.`),
);

export const comparisonKeys = {
  equals: s.anyText,
  contains: s.text,
  matches: patternShape,
  atLeast: amount,
  atMost: amount,
};

export const assertionShape: s.Shape<Assertion> = s.refine(
  s.object({ that: s.text, ...comparisonKeys }, 'that'),
  (assertion, tree) => {
    if (!COMPARISONS.some((key) => key in assertion))
      s.refuse(tree, `"assert" needs one of ${COMPARISONS.join(', ')}.`);
    return assertion;
  },
);

export function mapAssertion(assertion: Assertion, change: (text: string) => string): Assertion {
  const changed = (Object.entries(assertion) as [string, string][]).map(([key, text]) => [
    key,
    key === 'matches' ? mapPattern(text, change) : change(text),
  ]);
  return Object.fromEntries(changed) as Assertion;
}
