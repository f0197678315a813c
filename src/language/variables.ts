import { DeskhandError } from '../core/errors.ts';
import { didYouMean } from '../core/names.ts';
import { inForm, whyNoForm } from './value-forms.ts';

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

function split(template: string): (string | { name: string; form?: string })[] {
  return template.split(REFERENCE).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part === '$${') return '${';
    const [name = '', form] = part.slice(2, -1).split(/\|(.*)/s);
    return part.endsWith('}') ? { name: name.trim(), form: form?.trim() } : { name: part };
  });
}

function unknownVariable(name: string, known: Iterable<string>): string {
  if (name.startsWith('${')) return `"${name}" has no closing brace. Write $\${ for a literal \${.`;
  return `Unknown variable \${${name}}.${didYouMean(name, known) || ' List it under "vars" or "secrets", or write $${ for a literal ${.'}`;
}

/** The variables that a step can name. Filling happens once: a value is never looked into. */
export class Variables {
  private constructor(
    private readonly values: Map<string, Piece[]>,
    /** What steps have extracted or captured. The scopes of a test and its flows share it. */
    readonly found: Map<string, string>,
  ) {}

  static of(vars: Iterable<[string, string]>, secrets: string[] = [], found = new Map<string, string>()): Variables {
    const values = new Map<string, Piece[]>([...vars].map(([name, text]) => [name, [{ kind: 'value', text }]]));
    for (const name of secrets) values.set(name, [{ kind: 'secret', name }]);
    return new Variables(values, found);
  }

  /** For one that a person has typed in the studio. */
  addSecret(name: string): void {
    this.values.set(name, [{ kind: 'secret', name }]);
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
      const own = this.values.get(part.name) ?? [{ kind: 'value', text: this.found.get(part.name)! }];
      return part.form === undefined ? own : [{ kind: 'value', text: formed(own, part.name, part.form) }];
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
}

function formed(pieces: Piece[], name: string, form: string): string {
  const value = withoutSecrets(pieces);
  const problem = pieces.some(({ kind }) => kind === 'secret')
    ? `\${${name}} is a secret, which is typed only as it is. Remove "|${form}".`
    : whyNoForm(form);
  if (problem) throw new DeskhandError('BAD_FILE', problem);
  // Before the run, what a step has yet to extract stands for its own name.
  const text = inForm(value, form) ?? (value === name ? value : undefined);
  if (text !== undefined) return text;
  const wanted = form.startsWith('date')
    ? 'a date such as 2027-03-18'
    : 'a number such as 1234.5, with no more decimals than that';
  throw new DeskhandError('BAD_FILE', `\${${name}|${form}} needs ${wanted}, and it is ${JSON.stringify(value)}.`);
}
