export function quoteForShell(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

export function shellLine(...words: string[]): string {
  return words.map(quoteForShell).join(' ');
}
