import { quoteForShell } from '../core/shell.ts';
import type { Piece } from './variables.ts';

/**
 * Values travel as shell variables, which the shell never parses as code. Quotes are tracked only so that a value
 * stays one word wherever it stands.
 */
export function shellCommand(pieces: readonly Piece[]): string {
  const assignments: string[] = [];
  let command = '';
  let quote = '';
  for (const piece of pieces) {
    if (piece.kind === 'secret') continue;
    if (piece.kind === 'written') {
      command += piece.text;
      for (let at = 0; at < piece.text.length; at++) {
        const character = piece.text[at]!;
        if (character === '\\' && quote !== "'") at++;
        else if (character === quote) quote = '';
        else if (!quote && `"'`.includes(character)) quote = character;
      }
      continue;
    }
    const name = `deskhand_${assignments.length + 1}`;
    assignments.push(`${name}=${quoteForShell(piece.text)}; `);
    command += quote === '"' ? `\${${name}}` : `${quote}"\${${name}}"${quote}`;
  }
  return assignments.join('') + command;
}

/** Splits `mousepad "my notes.txt"` into words, before any variable is filled in. */
export function commandWords(template: string): string[] {
  return (template.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}
