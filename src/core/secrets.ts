import { distance } from 'fastest-levenshtein';
import { DeskhandError } from './errors.ts';

/** Holds secret values. Only the keyboard calls `reveal`; all text that leaves a run goes through `scrub`. */
export class Secrets {
  readonly #values = new Map<string, string>();

  constructor(names: Iterable<string>, environment: NodeJS.ProcessEnv) {
    for (const name of names) {
      const value = environment[name];
      if (!value) throw new DeskhandError('BAD_OPTION', `The secret ${name} is not set. Export it before the run.`);
      if (/\p{Cc}/u.test(value))
        throw new DeskhandError('BAD_OPTION', `The secret ${name} holds a line break or control character. Remove it.`);
      this.#values.set(name, value);
    }
  }

  reveal(name: string): string {
    const value = this.#values.get(name);
    if (value === undefined) throw new DeskhandError('REFUSED', `${name} is not listed under "secrets".`);
    return value;
  }

  scrub(text: string): string {
    const longestFirst = [...this.#values].sort(([, a], [, b]) => b.length - a.length);
    return longestFirst.reduce((clean, [name, value]) => clean.split(value).join(`\${${name}}`), text);
  }

  /** Whether text that was read off the screen could be a secret, or part of one, allowing for misread letters. */
  resemble(text: string): boolean {
    const read = text.toLowerCase().replace(/\s/g, '');
    return [...this.#values.values()].some((value) => {
      const secret = value.toLowerCase().replace(/\s/g, '');
      const stretches = Array.from({ length: Math.max(1, read.length - secret.length + 1) }, (_, at) =>
        read.slice(at, at + secret.length),
      );
      return (
        (read.length >= 6 && secret.includes(read)) ||
        stretches.some((stretch) => distance(stretch, secret) <= secret.length / 4)
      );
    });
  }
}
