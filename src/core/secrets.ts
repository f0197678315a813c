import { distance } from 'fastest-levenshtein';
import { DeskhandError } from './errors.ts';
import { literalPattern } from './names.ts';

const MIN_ENCODED_CHARACTERS = 5; // A shorter stretch of base64 or hex would turn up by chance.
const MIN_PART_CHARACTERS = 6; // A shorter part of a secret gives little away.
const ENCODED_PART_CHARACTERS = 12; // No word shares so long a stretch with base64.
const MISREAD_SHARE = 1 / 4; // Of a secret's characters, which the reader may get wrong.

/** Holds secret values. Only the keyboard and the headers of `data` call `reveal`. All text that leaves a run goes through `scrub`. */
export class Secrets {
  readonly #values = new Map<string, string>();
  #pattern: RegExp | undefined;

  constructor(names: Iterable<string>, environment: NodeJS.ProcessEnv) {
    for (const name of names) {
      const value = environment[name];
      if (!value) throw new DeskhandError('BAD_OPTION', `The secret ${name} is not set. Export it before the run.`);
      if (/\p{Cc}/u.test(value))
        throw new DeskhandError('BAD_OPTION', `The secret ${name} holds a line break or control character. Remove it.`);
      this.#values.set(name, value);
    }
  }

  /** For one that a person has typed in the studio. */
  add(name: string, value: string): void {
    this.#values.set(name, value);
    this.#pattern = undefined;
  }

  nameOf(value: string): string | undefined {
    return [...this.#values].find(([, each]) => each === value)?.[0];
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
    if (this.isEmpty) return text;
    // A value that holds another comes first.
    const all = [...this.#values].sort(([, a], [, b]) => b.length - a.length);
    const references = all.map(([name]) => `\${${name}}`);
    const alternatives = (): string[] => [
      ...references.map(literalPattern),
      ...all.map(([, value]) => `(${patternOf(value)})`),
    ];
    this.#pattern ??= new RegExp(alternatives().join('|'), 'g');
    return text.replace(
      this.#pattern,
      (found, ...groups: unknown[]) => references.find((_, at) => groups[at]) ?? found,
    );
  }

  /** A copy of JSON data with every text in it scrubbed. */
  scrubData<T>(data: T): T {
    return JSON.parse(
      JSON.stringify(data, (_, value: unknown) => (typeof value === 'string' ? this.scrub(value) : value)),
    ) as T;
  }

  /** Whether text that was read off the screen could be a secret, or part of one, allowing for misread letters. */
  resemble(text: string, shortestPart = MIN_PART_CHARACTERS): boolean {
    const plain = (each: string): string => each.toLowerCase().replace(/\s/g, '');
    const read = plain(text);
    const stretches = (length: number): string[] =>
      Array.from({ length: Math.max(1, read.length - length + 1) }, (_, at) => read.slice(at, at + length));
    const holds = (form: string): boolean =>
      stretches(form.length).some((each) => distance(each, form) <= MISREAD_SHARE * form.length);
    // Base64 can be wrapped anywhere, so a line may hold a part of the secret beside other data.
    const parts = read.length < ENCODED_PART_CHARACTERS ? [] : stretches(ENCODED_PART_CHARACTERS);
    return [...this.#values.values()].some((value) => {
      const written = [value, encodeURIComponent(value)].map(plain);
      const encoded = encodingsOf(value).map(plain);
      if (written.some((form) => (read.length >= shortestPart && form.includes(read)) || holds(form))) return true;
      return encoded.some((form) => holds(form) || parts.some((part) => form.includes(part)));
    });
  }
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

const ENCODED_SIGNS: Record<string, string> = { '+': '(?:[+-]|%2[Bb])', '/': String.raw`(?:\\?/|_|%2[Ff])` };

/** Hex, base64, and what base64 makes of a value at each of three offsets in longer data, such as "user:password". */
function encodingsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  const inside = [0, 1, 2].map((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
    return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
  });
  const forms = [
    bytes.toString('base64'),
    bytes.toString('base64url'),
    ...inside,
    bytes.toString('hex'),
    bytes.toString('hex').toUpperCase(),
  ];
  return forms.filter((form) => form.length >= MIN_ENCODED_CHARACTERS);
}

/** The ways in which a page, a command's output or a model's reply may spell a value. */
function patternOf(value: string): string {
  const escaped = [
    JSON.stringify(value).slice(1, -1),
    value.replace(/['\\]/g, '\\$&'),
    value.replace(/[&<>"']/g, (sign) => ENTITIES[sign]!),
    encodeURIComponent(value),
    new URLSearchParams({ '': value }).toString().slice(1),
  ];
  const wrapped = (form: string): string =>
    [...form].map((sign) => ENCODED_SIGNS[sign] ?? sign).join(String.raw`(?:\s|\\[rn]){0,8}`);
  return [
    ...[value, ...escaped].sort((a, b) => b.length - a.length).map(literalPattern),
    ...encodingsOf(value).map(wrapped),
  ].join('|');
}
