import { readFile, stat } from 'node:fs/promises';
import {
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  parseDocument,
  type Document,
  type ParsedNode,
  type Scalar,
} from 'yaml';
import { DeskhandError, messageOf, type SourcePosition } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';

/** YAML with every scalar left as the text that was written, and aliases expanded. */
export type Tree = { position: SourcePosition } & (
  | { kind: 'empty' }
  | { kind: 'text'; text: string; quoted: boolean }
  | { kind: 'list'; items: Tree[] }
  | { kind: 'map'; entries: Entry[] }
);

export interface Entry {
  key: string;
  position: SourcePosition;
  value: Tree;
}

const MAX_BYTES = 4 * 2 ** 20; // Thousands of flows fit.
const MAX_DEPTH = 32; // No file of the language nests half as deep.
const MAX_VALUES = 500_000; // Stops an alias bomb within a second.

export async function readSource(path: string): Promise<string> {
  const position = { file: displayPath(path), line: 1, column: 1 };
  const refuse = (problem: string): never => {
    throw new DeskhandError('BAD_FILE', problem, position);
  };
  const { size } = await stat(path).catch((error: unknown) => refuse(`Cannot read this file: ${messageOf(error)}.`));
  if (size > MAX_BYTES) refuse(`This file is over the limit of ${MAX_BYTES / 2 ** 20} MB. Split it.`);
  const bytes = await readFile(path).catch((error: unknown) => refuse(`Cannot read this file: ${messageOf(error)}.`));
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return refuse('This file is not UTF-8 text. Save it as UTF-8.');
  }
}

export function parseYaml(source: string, lineCounter?: LineCounter): Document.Parsed {
  // The library's own check for repeated keys takes quadratic time.
  return parseDocument(source, { schema: 'failsafe', lineCounter, prettyErrors: false, uniqueKeys: false });
}

export function parseTree(source: string, path: string): Tree {
  const file = displayPath(path);
  const lines = new LineCounter();
  // The parser counts a byte order mark as indentation.
  const text = source.replace(/^\uFEFF/, '');
  const tooDeep = lineThatIsTooDeep(text);
  if (tooDeep)
    throw new DeskhandError('BAD_FILE', `This is nested more than ${MAX_DEPTH} levels deep. Flatten it.`, {
      file,
      line: tooDeep,
      column: 1,
    });
  const document = parseYaml(text, lines);
  const at = (offset: number): SourcePosition => ({
    file,
    line: Math.max(1, lines.linePos(offset).line),
    column: lines.linePos(offset).col,
  });
  const refuse = (offset: number, problem: string): never => {
    throw new DeskhandError('BAD_FILE', problem, at(offset));
  };
  // The parser would read such a file as one line, and after a leading "#" as empty.
  if (/\r(?!\r*\n)./s.test(text))
    refuse(
      text.search(/\r(?!\r*\n)/),
      'This line ends with a carriage return alone. Save the file with LF or CRLF line ends.',
    );
  const [problem] = [...document.errors, ...document.warnings];
  if (problem)
    refuse(
      problem.pos[0],
      `${problem.message.replace(/[.;].*/s, '')}. ${remedyFor(problem.code, lineAround(text, problem.pos[0]))}`,
    );

  let values = 0;
  const anchors = new Map<string, ParsedNode>();
  const convert = (node: ParsedNode | null, offset: number, depth: number, copy: boolean): Tree => {
    const start = node?.range[0] ?? offset;
    if (depth > MAX_DEPTH)
      refuse(start, `This is nested more than ${MAX_DEPTH} levels deep, or an alias contains itself.`);
    if (++values > MAX_VALUES)
      refuse(start, `This file expands to more than ${MAX_VALUES} values. Use fewer aliases, or split it.`);
    const position = at(start);
    if (isAlias(node)) {
      const target =
        anchors.get(node.source) ??
        refuse(start, `No anchor is named &${node.source}. Quote a text that begins with *.`);
      return convert(target, start, depth + 1, true);
    }
    if (node?.anchor && !copy) anchors.set(node.anchor, node);
    if (isSeq(node))
      return { kind: 'list', position, items: node.items.map((item) => convert(item, start, depth + 1, copy)) };
    if (isMap(node)) {
      const entries = new Map<string, Entry>();
      const merged: Entry[] = [];
      for (const { key, value } of node.items) {
        if (!isScalar(key))
          return refuse(start, 'A key must be plain text. Quote a text that holds braces or brackets.');
        const entry = {
          key: String(key.value),
          position: at(key.range[0]),
          value: convert(value, key.range[1], depth + 1, copy),
        };
        if (entries.has(entry.key))
          refuse(key.range[0], `"${entry.key}" is given twice. Start a new step with "- ", or give a list.`);
        if (entry.key === '<<' && entry.value.kind === 'map') merged.push(...entry.value.entries);
        else entries.set(entry.key, entry);
      }
      return {
        kind: 'map',
        position,
        entries: [...merged.filter(({ key }) => !entries.has(key)), ...entries.values()],
      };
    }
    if (!isScalar(node)) return { kind: 'empty', position };
    const cutOff = textCutOffByComment(node, text);
    if (cutOff)
      refuse(
        start,
        `"#" starts a comment and cuts this value short. Write ${JSON.stringify(cutOff)}, or put a space after "#".`,
      );
    if (node.type === 'PLAIN' && node.source === '') return { kind: 'empty', position };
    return { kind: 'text', position, text: node.source, quoted: node.type !== 'PLAIN' };
  };
  return convert(document.contents, 0, 0, false);
}

/** The parser takes quadratic time over such nesting, so it is looked for first. */
function lineThatIsTooDeep(text: string): number | undefined {
  let line = 1;
  let brackets = 0;
  let dashes = 0;
  for (const token of new Lexer().lex(text)) {
    if (token === '[' || token === '{') brackets++;
    else if (token === ']' || token === '}') brackets = Math.max(0, brackets - 1);
    else if (brackets === 0 && (token === '-' || token === '?' || token === ':')) dashes++;
    else if (token.includes('\n')) {
      line = line + token.split('\n').length - 1;
      dashes = 0;
    }
    if (brackets + dashes > 2 * MAX_DEPTH) return line;
  }
  return undefined;
}

/** `# a remark` is a comment. `#42` and `# 42` are more likely the rest of the value. */
function textCutOffByComment(node: Scalar.Parsed, source: string): string | undefined {
  if (node.type !== 'PLAIN') return undefined;
  const rest = /^[ \t]*#(?:[^\s#][^\r\n]*| ?\d+[ \t]*(?=\r?\n|$))/.exec(
    source.slice(node.range[1], node.range[1] + 200),
  )?.[0];
  return rest && (node.source + rest).trim();
}

function lineAround(source: string, offset: number): string {
  return source.slice(source.lastIndexOf('\n', offset - 1) + 1).split('\n', 1)[0]!;
}

function remedyFor(code: string, line: string): string {
  if (code === 'TAB_AS_INDENT') return 'Indent with spaces.';
  if (code === 'MULTIPLE_DOCS') return 'Remove the second "---".';
  if (line.startsWith('```')) return 'Remove the Markdown fence.';
  if (line.includes('\0')) return 'Save this file as UTF-8.';
  if (line.includes('\u00a0')) return 'This line holds a no-break space. Replace it with a plain one.';
  if (/[[{].*\$\{/.test(line)) return 'Inside { } or [ ], a text with a variable needs quotes: "${name}".';
  if (code === 'BAD_DQ_ESCAPE') return 'Put a text that holds backslashes in single quotes.';
  return 'Check the indentation, and quote a text that holds ": " or begins with punctuation.';
}
