import { DeskhandError } from '../core/errors.ts';
import { didYouMean, literalPattern } from '../core/names.ts';

/** `written` text may press Enter and Tab. A variable's `value` is only ever text. */
export type Piece = { kind: 'written' | 'value'; text: string } | { kind: 'secret'; name: string; totp?: true };

export const BUILT_IN = ['run.id', 'test.id'];
const REFERENCE = /(\$\$\{|\$\{[^{}\n]*\}?)/;

export function variablesIn(template: string): string[] {
  return split(template).flatMap((part) => (typeof part === 'string' ? [] : [part.name]));
}

export const withoutSecrets = (pieces: Piece[]): string =>
  pieces.map((each) => ('text' in each ? each.text : '')).join('');

export function escapeTemplate(text: string): string {
  return text.replaceAll('${', () => '$${');
}

function split(template: string): (string | { name: string })[] {
  return template.split(REFERENCE).map((part, index) => {
    if (index % 2 === 0) return part;
    return part === '$${' ? '${' : { name: part.endsWith('}') ? part.slice(2, -1).trim() : part };
  });
}

function unknownVariable(name: string, known: Iterable<string>): string {
  if (name.startsWith('${')) return `"${name}" has no closing brace. Write $\${ for a literal \${.`;
  return `Unknown variable \${${name}}.${didYouMean(name, known) || ' List it under "vars" or "secrets", or write $${ for a literal ${.'}`;
}

/** The variables that a step can name. Filling happens once: a value is never looked into. */
export class Variables {
  private constructor(
    private readonly values: ReadonlyMap<string, Piece[]>,
    /** What steps have extracted or captured. The scopes of a test and its flows share it. */
    readonly found: Map<string, string>,
  ) {}

  static of(vars: Iterable<[string, string]>, secrets: string[] = [], found = new Map<string, string>()): Variables {
    const values = new Map<string, Piece[]>([...vars].map(([name, text]) => [name, [{ kind: 'value', text }]]));
    for (const name of secrets) values.set(name, [{ kind: 'secret', name }]);
    return new Variables(values, found);
  }

  /** Those inside `use: { with }`. */
  with(templates: ReadonlyMap<string, string>): Variables {
    const asValue = (piece: Piece): Piece => (piece.kind === 'secret' ? piece : { kind: 'value', text: piece.text });
    const added = [...templates].map(([name, template]) => [name, this.pieces(template).map(asValue)] as const);
    return new Variables(new Map([...this.values, ...added]), this.found);
  }

  /** One whose values can be set without touching this one. */
  copy(): Variables {
    return new Variables(this.values, new Map(this.found));
  }

  /** With values that are only ever text. */
  plus(values: Iterable<[string, string]>): Variables {
    return new Variables(new Map([...this.values, ...Variables.of(values).values]), this.found);
  }

  /** The same for two scopes in which the same steps are valid. */
  get signature(): string {
    const given = [...this.values].map(
      ([name, pieces]) => name + (pieces.some(({ kind }) => kind === 'secret') ? '!' : ''),
    );
    return [...given, ...this.found.keys()].sort().join();
  }

  /** By a suite, a flag or "with", and so not to be set by a step. */
  isGiven(name: string): boolean {
    return this.values.has(name);
  }

  has(name: string): boolean {
    return this.values.has(name) || this.found.has(name);
  }

  pieces(template: string): Piece[] {
    return split(template).flatMap((part): Piece[] => {
      if (typeof part === 'string') return part ? [{ kind: 'written', text: part }] : [];
      if (!this.has(part.name))
        throw new DeskhandError('BAD_FILE', unknownVariable(part.name, [...this.values.keys(), ...this.found.keys()]));
      return this.values.get(part.name) ?? [{ kind: 'value', text: this.found.get(part.name)! }];
    });
  }

  /** A secret stays `${NAME}`. */
  readonly fill = (template: string): string =>
    this.pieces(template)
      .map((piece) => (piece.kind === 'secret' ? `\${${piece.name}}` : piece.text))
      .join('');

  readonly canFill = (template: string): boolean => variablesIn(template).every((name) => this.has(name));

  valuesIn(template: string): Record<string, string> {
    return Object.fromEntries(variablesIn(template).map((name) => [name, this.fill(`\${${name}}`)]));
  }

  secretsIn(template: string): string[] {
    return this.pieces(template).flatMap((piece) => (piece.kind === 'secret' ? [piece.name] : []));
  }

  /**
   * Turns text that a model typed or the reader saw back into a template, for the variables that `goal` names.
   * A value counts only as whole words, so a quantity of 1 leaves "10" alone.
   */
  unfill(text: string, goal: string): string {
    const byValue = new Map(variablesIn(goal).map((name) => [this.fill(`\${${name}}`), name]));
    const values = [...byValue.keys()].filter((value) => value.trim()).sort((a, b) => b.length - a.length);
    if (values.length === 0) return escapeTemplate(text);
    const patterns = values.map((value) => {
      const [before, after] = [/^[\p{L}\p{N}]/u.test(value), /[\p{L}\p{N}]$/u.test(value)];
      return `${before ? '(?<![\\p{L}\\p{N}])' : ''}${literalPattern(value)}${after ? '(?![\\p{L}\\p{N}])' : ''}`;
    });
    const parts = text.split(new RegExp(`(${patterns.join('|')})`, 'u'));
    // "$${" is the escape, so a value straight after a dollar sign has to stay a literal.
    const isReference = (index: number): boolean => index % 2 === 1 && !parts[index - 1]!.endsWith('$');
    return parts
      .map((part, index) => (isReference(index) ? `\${${byValue.get(part)!}}` : escapeTemplate(part)))
      .join('');
  }
}
