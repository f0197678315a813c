import { literalPattern } from '../core/names.ts';
import { areRivals, formsOf } from './value-forms.ts';
import { escapeTemplate, Variables, variablesIn } from './variables.ts';

const LEAST_CHARACTERS = 3; // A shorter form could be part of a text by chance.

interface Spelling {
  name: string;
  form?: string;
  text: string;
}

const referenceTo = ({ name, form }: Spelling): string => `\${${name}${form ? `|${form}` : ''}}`;
const wordsIn = (text: string): string[] => text.toLowerCase().match(/\p{L}+|\p{N}+/gu) ?? [];

/** Finds the values that a goal names in what a model typed or the reader saw, and turns that back into a template. */
export class Recogniser {
  private readonly values: Spelling[];
  /** The values themselves come first. */
  private readonly spellings: Spelling[];
  private readonly goalWords: string[];

  constructor(variables: Variables, goal: string) {
    const names = [...new Set(variablesIn(goal))];
    this.values = names
      .map((name) => ({ name, text: variables.fill(`\${${name}}`) }))
      .filter(({ text }) => text.trim());
    const isPublic = ({ name }: Spelling): boolean => variables.secretsIn(`\${${name}}`).length === 0;
    const forms = this.values
      .filter(isPublic)
      .flatMap(({ name, text }) => formsOf(text).map((each) => ({ name, ...each })));
    this.spellings = [...this.values, ...forms];
    this.goalWords = wordsIn(Variables.of(names.map((name) => [name, ' '])).fill(goal.replace(/\|[^{}]*\}/g, '}')));
  }

  /** A value counts as whole words, or where letters meet digits. So a quantity of 1 leaves "10" alone. */
  readonly typed = (text: string): string => this.templateOf(text, this.spellings);

  /** On screen, a text has many more words that are nobody's value. Another form counts only as the whole of it. */
  readonly shown = (text: string): string => this.templateOf(text, this.values);

  /** The share of a text on screen that is some variable's value. */
  readonly shareIn = (text: string): number =>
    this.partsOf(text, this.values).reduce((sum, part) => sum + (typeof part === 'string' ? 0 : part.text.length), 0) /
    Math.max(1, text.length);

  get texts(): string[] {
    return this.values.map(({ text }) => text);
  }

  readonly isInGoal = (word: string): boolean => this.goalWords.includes(word.toLowerCase());

  /** Why there is no telling which variable a text comes from, if any. */
  doubtAbout(text: string, how: 'typed' | 'shown'): string | undefined {
    const parts = this.partsOf(text, how === 'typed' ? this.spellings : this.values);
    for (const part of parts.filter((each) => typeof each !== 'string')) {
      const isRival = ({ name, form, text: own }: Spelling): boolean =>
        own === part.text &&
        (name === part.name ? !!form && !!part.form && areRivals(form, part.form) : !!form === !!part.form);
      const rival = this.spellings.find(isRival);
      if (rival) return `${JSON.stringify(part.text)} could be ${referenceTo(part)} or ${referenceTo(rival)}`;
    }
    const loose = how === 'typed' ? parts.flatMap((part) => (typeof part === 'string' ? wordsIn(part) : [])) : [];
    for (const word of loose.filter((each) => each.length >= LEAST_CHARACTERS && !this.goalWords.includes(each))) {
      const source = this.values.find(({ text: value }) =>
        wordsIn(value).some((own) => own.length >= LEAST_CHARACTERS && (own.includes(word) || word.includes(own))),
      );
      if (source)
        return `the typed ${JSON.stringify(word)} may come from ${referenceTo(source)}, in a form that is not known`;
    }
    return undefined;
  }

  private templateOf(text: string, inside: readonly Spelling[]): string {
    return this.partsOf(text, inside)
      .map((part) => (typeof part === 'string' ? escapeTemplate(part) : referenceTo(part)))
      .join('');
  }

  private partsOf(text: string, inside: readonly Spelling[]): (string | Spelling)[] {
    const [, body = '', end = ''] = /^(.*?)([\n\t]*)$/s.exec(text)!;
    const isGoals = (each: Spelling): boolean =>
      !!each.form && wordsIn(each.text).every((word) => this.goalWords.includes(word));
    const whole = this.spellings.find((each) => each.text === body && !isGoals(each));
    if (whole) return [whole, end];
    const usable = inside.filter((each) => !each.form || (each.text.length >= LEAST_CHARACTERS && !isGoals(each)));
    if (usable.length === 0) return [text];
    const patterns = usable
      .map((each) => each.text)
      .sort((a, b) => b.length - a.length)
      .map(wholePattern);
    const parts = text.split(new RegExp(`(${patterns.join('|')})`, 'u'));
    // "$${" is the escape, so a value straight after a dollar sign has to stay a literal.
    return parts.map((part, index) =>
      index % 2 === 1 && !parts[index - 1]!.endsWith('$') ? usable.find((each) => each.text === part)! : part,
    );
  }
}

function wholePattern(text: string): string {
  const kindOf = (sign = ''): string =>
    !/[\p{L}\p{N}]/u.test(sign)
      ? ''
      : text.length < LEAST_CHARACTERS
        ? '[\\p{L}\\p{N}]'
        : /\p{L}/u.test(sign)
          ? '\\p{L}'
          : '\\p{N}';
  const before = kindOf([...text][0]);
  const after = kindOf([...text].at(-1));
  return `${before && `(?<!${before})`}${literalPattern(text)}${after && `(?!${after})`}`;
}
