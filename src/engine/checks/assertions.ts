import type { Assertion } from '../../language/assertion.ts';
import { matchAll } from '../../language/pattern.ts';
import { valueIn } from '../../scene/text/values.ts';

/** Why an assertion whose variables are filled in does not hold, or undefined if it does. */
export function objectionTo(
  { that, equals, contains, matches, atLeast, atMost }: Assertion,
  show: (text: string) => string = JSON.stringify,
): string | undefined {
  const value = numberIn(that);
  const is = `It is ${show(that)}`;
  if (equals !== undefined && that !== equals && !isSameNumber(that, equals)) return `${is}.`;
  if (contains !== undefined && !that.includes(contains)) return `${is}.`;
  if (matches !== undefined && matchAll(matches, [that])[0]!.length === 0) return `${is}.`;
  for (const [limit, sign] of [
    [atLeast, 1],
    [atMost, -1],
  ] as const) {
    if (limit === undefined) continue;
    const bound = numberIn(limit);
    if (value === undefined || bound === undefined) return `${show(value === undefined ? that : limit)} is no number.`;
    if (sign * (value - bound) < 0) return `${is}.`;
  }
  return undefined;
}

/** With a zero in front, it is a code: 007 is not 7. */
function isSameNumber(a: string, b: string): boolean {
  const units = [a, b].map((text) => /[\p{Sc}%]/u.exec(text)?.[0]).filter(Boolean);
  return (
    ![a, b].some((text) => /^\s*0\d/.test(text)) &&
    new Set(units).size <= 1 &&
    numberIn(a) !== undefined &&
    numberIn(a) === numberIn(b)
  );
}

/** Only a text that is a number and nothing else. */
function numberIn(text: string): number | undefined {
  const found = valueIn(text.trim(), 'number');
  return typeof found === 'string' || found.shown !== text.trim() ? undefined : Number(found.value);
}
