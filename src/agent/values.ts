import type { StepContext } from './context.ts';
import { refuse } from './gate/gate.ts';

/** Gives a variable its text, and the results their value. */
export function setValue(
  { scope, secrets, record }: StepContext,
  name: string,
  text: string,
  value: string | number,
): void {
  if (secrets.scrub(text) !== text)
    refuse('secrets', `The value for ${name} holds a secret, which goes to the keyboard and nowhere else.`);
  scope.found.set(name, text);
  record.values = { ...record.values, [name]: value };
}
