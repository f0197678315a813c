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

  occurIn(text: string): boolean {
    return this.scrub(text) !== text;
  }
}
