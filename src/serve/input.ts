import { didYouMean } from '../core/names.ts';
import type { InputType, Workflow } from '../language/workflows.ts';

export const MAX_CHARACTERS = 1000; // Each value is typed key by key.
export const MAX_BODY_BYTES = 64 * 1024; // Room for dozens of the longest values.
export const MAX_KEY_LENGTH = 255;

const TESTS: Record<InputType, (value: unknown) => boolean> = {
  string: (value) => typeof value === 'string',
  boolean: (value) => typeof value === 'boolean',
  integer: Number.isSafeInteger,
  number: (value) =>
    typeof value === 'number' && /^-?[\d.]+$/.test(String(value)) && Math.abs(value) <= Number.MAX_SAFE_INTEGER,
};

/** A request's values as text, or everything that is wrong with them. */
export function readInput(workflow: Workflow, body: unknown = {}): Map<string, string> | string[] {
  if (typeof body !== 'object' || !body || Array.isArray(body)) return ['The body must be a JSON object.'];
  const given = new Map<string, unknown>(Object.entries(body));
  const unknown = [...given.keys()].filter((name) => !workflow.input.has(name)).slice(0, 10);
  const problems = [
    ...unknown.map(
      (name) =>
        `Unknown key ${JSON.stringify(name.slice(0, 64))}.${didYouMean(name.slice(0, 64), workflow.input.keys())}`,
    ),
    ...[...workflow.input].flatMap(([name, type]) => {
      const problem = problemWith(given.get(name), type);
      return problem ? [`"${name}" ${problem}.`] : [];
    }),
  ];
  return problems.length > 0
    ? problems
    : new Map([...workflow.input.keys()].map((name) => [name, String(given.get(name))]));
}

function problemWith(value: unknown, type: InputType): string | undefined {
  if (value === undefined) return 'is missing';
  if (!TESTS[type](value)) return `must be of the type ${type}`;
  if (typeof value !== 'string') return undefined;
  if (!value.trim()) return 'is empty';
  if (value.length > MAX_CHARACTERS) return `is over the limit of ${MAX_CHARACTERS} characters`;
  if (/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/u.test(value))
    return 'holds a line break, tab or control character, and a value presses no key';
  return undefined;
}
