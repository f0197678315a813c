import { DeskhandError } from '../core/errors.ts';
import { quoteForShell } from '../core/shell.ts';
import type { Piece } from './variables.ts';

/** Stands for a variable while the command is read. No YAML text or shell command can hold it. */
const SLOT = '\0';
const WORD_BREAK = /[\s;&|()<>]/;
const HERE_DOCUMENT = /^<<(-?)[ \t]*((?:'[^']*'|"[^"]*"|\\.|[^\s;&|()<>'"\\])+)/;

interface HereDocument {
  delimiter: string;
  isQuoted: boolean;
  stripsTabs: boolean;
}

/**
 * Values travel as shell variables, which the shell never parses as code. The command is read as a POSIX shell reads it,
 * so that each is named in the way that gives its exact text in that place. A place where no way does is refused.
 */
export function shellCommand(pieces: readonly Piece[]): string {
  const values = pieces.flatMap((piece) => (piece.kind === 'value' ? [piece.text] : []));
  const source = pieces
    .map((piece) => (piece.kind === 'written' ? piece.text : piece.kind === 'value' ? SLOT : ''))
    .join('');
  if (source.split(SLOT).length > values.length + 1 || values.some((value) => value.includes(SLOT)))
    throw new DeskhandError('BAD_FILE', 'A shell command cannot hold a NUL character. Remove it.');
  const assignments = values.map((value, index) => `deskhand_${index + 1}=${quoteForShell(value)}; `);
  return assignments.join('') + new CommandReader(source).rewritten();
}

function refuse(
  place: string,
  remedy = 'Assign it to a shell variable first, as in v=${name}, and use that there.',
): never {
  throw new DeskhandError('BAD_FILE', `A variable cannot keep its exact text ${place}. ${remedy}`);
}

class CommandReader {
  private at = 0;
  private output = '';
  private slots = 0;
  private readonly pendingDocuments: HereDocument[] = [];

  constructor(private readonly source: string) {}

  rewritten(): string {
    this.commands();
    return this.output;
  }

  private get rest(): string {
    return this.source.slice(this.at);
  }

  /** Reads up to and with `closer`, or to the end. */
  private commands(closer?: ')' | '`'): void {
    let isWordStart = true;
    let depth = 0;
    for (let character; (character = this.source[this.at]) !== undefined; isWordStart = WORD_BREAK.test(character)) {
      if (character === closer && (depth === 0 || closer === '`')) return this.copy(1);
      if (character === '(' || character === ')') depth += character === '(' ? 1 : -1;
      // The bracket after a pattern has no partner, and the shell of macOS takes it for the end.
      if (closer === ')' && isWordStart && /^case\s/.test(this.rest)) this.refuseRest('after "case" inside $( )');
      if (isWordStart && character === '#') this.comment(closer);
      else if (character === "'") this.singleQuoted();
      else if (character === '"') this.doubleQuoted();
      else if (this.rest.startsWith("$'") && /^\$'[^']*[\\\0]/.test(this.rest)) this.refuseRest("in or after $'…'");
      else if (this.rest.startsWith('<<<')) this.copy('<<<'.length);
      else if (HERE_DOCUMENT.test(this.rest)) this.noteHereDocument();
      else if (character === '\n') this.lineEnd();
      else this.expansionOrCharacter('"');
    }
  }

  private comment(closer: string | undefined): void {
    const [text] = (closer === '`' ? /^[^\n`]*/ : /^[^\n]*/).exec(this.rest)!;
    this.slots += text.split(SLOT).length - 1;
    this.output += text.replaceAll(SLOT, '');
    this.at += text.length;
  }

  private singleQuoted(): void {
    this.copy(1);
    while (this.at < this.source.length && this.source[this.at] !== "'")
      if (this.source[this.at] === SLOT) this.output += `'"${this.takeSlot()}"'`;
      else this.copy(1);
    this.copy(1);
  }

  private doubleQuoted(): void {
    this.copy(1);
    while (this.at < this.source.length && this.source[this.at] !== '"') this.expansionOrCharacter('');
    this.copy(1);
  }

  /** What is the same outside quotes, inside double quotes and in a here-document. Only the first needs a `quote`. */
  private expansionOrCharacter(quote: string): void {
    const { rest } = this;
    if (rest.startsWith(SLOT)) this.output += quote + this.takeSlot() + quote;
    else if (rest.startsWith(`\\${SLOT}`)) refuse('after a backslash', 'Write two backslashes for one.');
    else if (rest.startsWith('\\') || rest.startsWith('$$')) this.copy(2);
    else if (rest.startsWith(`$${SLOT}`)) refuse('after a dollar sign', 'Put a backslash before the sign.');
    else if (rest.startsWith('$((')) this.withoutVariables('(', ')', 'inside $(( ))');
    else if (rest.startsWith('${')) this.withoutVariables('{', '}', "inside the shell's own ${ }");
    else if (rest.startsWith('$(')) {
      this.copy(2);
      this.commands(')');
    } else if (rest.startsWith('`')) {
      // Backticks take one level of backslashes away, and shells differ on a here-document in them.
      if (/^`[^`]*(\\|<<)/.test(rest)) return this.unreadBackticks();
      this.copy(1);
      this.commands('`');
    } else this.copy(1);
  }

  private unreadBackticks(): void {
    const [text] = /^`(?:\\.|[^`\\])*`?/s.exec(this.rest)!;
    if (text.includes(SLOT))
      refuse('inside backticks that hold a backslash or a here-document', 'Write $( ) in their place.');
    this.copy(text.length);
  }

  private withoutVariables(opener: string, closer: string, place: string): void {
    let end = this.at + 1;
    for (let depth = 0; end < this.source.length;) {
      const character = this.source[end++];
      depth += Number(character === opener) - Number(character === closer);
      if (depth === 0) break;
    }
    const text = this.source.slice(this.at, end);
    if (text.includes(SLOT)) refuse(place);
    // A quote that is open there hides the true end.
    if (/['"\\]/.test(text.replace(/\\[^]|"[^"]*"|'[^']*'/g, '')))
      return this.refuseRest(`after an open quote ${place}`);
    this.copy(text.length);
  }

  private noteHereDocument(): void {
    const [operator, dash, word = ''] = HERE_DOCUMENT.exec(this.rest)!;
    if (word.includes(SLOT)) refuse('as the end mark of a here-document', 'Write a fixed word there.');
    const delimiter = word.replace(/\\(.)|['"]/g, '$1');
    this.pendingDocuments.push({ delimiter, isQuoted: delimiter !== word, stripsTabs: !!dash });
    this.copy(operator.length);
  }

  private lineEnd(): void {
    this.copy(1);
    for (const { delimiter, isQuoted, stripsTabs } of this.pendingDocuments.splice(0)) {
      const lines = this.rest.split('\n');
      const last = lines.findIndex((line) => (stripsTabs ? line.replace(/^\t+/, '') : line) === delimiter);
      const text = (last < 0 ? lines : lines.slice(0, last + 1)).join('\n');
      if (isQuoted && text.includes(SLOT))
        refuse(
          'in a here-document whose end mark is quoted',
          'Take the quotes off the mark, and put a backslash before each other $.',
        );
      const end = this.at + text.length;
      while (!isQuoted && this.at < end) this.expansionOrCharacter('');
      this.copy(Math.max(0, end - this.at) + 1);
    }
  }

  /** For syntax that shells read in different ways. */
  private refuseRest(place: string): void {
    if (this.rest.includes(SLOT))
      refuse(place, 'Assign it to a shell variable at the start, as in v=${name}, and use that there.');
    this.copy(this.rest.length);
  }

  private takeSlot(): string {
    this.at++;
    return `\${deskhand_${++this.slots}}`;
  }

  private copy(length: number): void {
    this.output += this.source.slice(this.at, this.at + length);
    this.at += length;
  }
}
