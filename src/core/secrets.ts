import { distance } from 'fastest-levenshtein';
import { DeskhandError } from './errors.ts';
import { literalPattern } from './names.ts';

/** Holds secret values. Only the keyboard calls `reveal`; all text that leaves a run goes through `scrub`. */
export class Secrets {
  readonly #values = new Map<string, string>();
  /** By each form of a value. */
  #names: Map<string, string> | undefined;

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

  get isEmpty(): boolean {
    return this.#values.size === 0;
  }

  /** For hiding more than the secrets, such as the variables under "redact". */
  including(more: Iterable<[string, string]>): Secrets {
    const all = new Secrets([], {});
    for (const [name, value] of [...this.#values, ...more]) if (value.trim()) all.#values.set(name, value);
    return all;
  }

  /** In one pass, so that a short value cannot be found again in the name of another. */
  scrub(text: string): string {
    this.#names ??= new Map([...this.#values].flatMap(([name, value]) => formsOf(value).map((form) => [form, name])));
    const forms = [...this.#names.keys()].filter((form) => text.includes(form)).sort((a, b) => b.length - a.length);
    if (forms.length === 0) return text;
    const references = [...this.#values.keys()].map((name) => `\${${name}}`);
    return text.replace(new RegExp([...references, ...forms].map(literalPattern).join('|'), 'g'), (found) =>
      references.includes(found) ? found : `\${${this.#names!.get(found)!}}`,
    );
  }

  /** A copy of JSON data with every text in it scrubbed. */
  scrubData<T>(data: T): T {
    return JSON.parse(
      JSON.stringify(data, (_, value: unknown) => (typeof value === 'string' ? this.scrub(value) : value)),
    ) as T;
  }

  /** Whether text that was read off the screen could be a secret, or part of one, allowing for misread letters. */
  resemble(text: string, shortestPart = 6): boolean {
    const read = text.toLowerCase().replace(/\s/g, '');
    const shown = [...this.#values.values()].flatMap((value) => [value, encodeURIComponent(value)]);
    return [...new Set(shown)].some((value) => {
      const secret = value.toLowerCase().replace(/\s/g, '');
      const stretches = Array.from({ length: Math.max(1, read.length - secret.length + 1) }, (_, at) =>
        read.slice(at, at + secret.length),
      );
      return (
        (read.length >= shortestPart && secret.includes(read)) ||
        stretches.some((stretch) => distance(stretch, secret) <= secret.length / 4)
      );
    });
  }
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** The ways in which a command's output or a model's reply may spell a value. */
function formsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  const escaped = [
    JSON.stringify(value).slice(1, -1),
    value.replace(/['\\]/g, '\\$&'),
    value.replace(/[&<>"']/g, (sign) => ENTITIES[sign]!),
    encodeURIComponent(value),
    new URLSearchParams({ '': value }).toString().slice(1),
  ];
  const encoded = (['base64', 'base64url', 'hex'] as const).map((encoding) => bytes.toString(encoding));
  // A short one would turn up by chance.
  return [value, ...escaped, ...encoded.filter((form) => form.length >= 8)];
}
