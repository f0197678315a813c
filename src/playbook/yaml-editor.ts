import { diffArrays } from 'diff';
import { isMap, isScalar, isSeq, type Pair, type ParsedNode, type YAMLMap, type YAMLSeq } from 'yaml';
import { parseYaml } from '../language/yaml-tree.ts';

type Entry = Pair<ParsedNode, ParsedNode | null>;
export type MapNode = YAMLMap.Parsed;

/** A value to write: a scalar or an inline collection as text, a list whose items have a line for each key, or a map. */
export type Block = string | { items: string[][] } | { entries: [string, Block][] };

/** Changes YAML by splicing its source, so that every byte outside a change stays as a person wrote it. */
export class YamlEditor {
  private readonly source: string;
  private readonly mark: string;
  private readonly eol: string;
  private readonly splices: { start: number; end: number; text: string }[] = [];
  readonly root: MapNode | undefined;

  constructor(source: string) {
    this.mark = source.startsWith('\uFEFF') ? '\uFEFF' : '';
    this.source = source.slice(this.mark.length);
    this.eol = source.includes('\r\n') ? '\r\n' : '\n';
    const { contents } = parseYaml(this.source);
    this.root = isMap(contents) ? contents : undefined;
  }

  mapAt(parent: MapNode | undefined, key: string): MapNode | undefined {
    const value = parent && entryOf(parent, key)?.value;
    return isMap(value) ? value : undefined;
  }

  /** Replaces a key's value. A new key goes after the entry that precedes `before`, or last. */
  set(map: MapNode | undefined, key: string, value: Block, before?: string): void {
    if (!map) return this.insertLines(this.source.length, entryLines(key, value));
    const entry = entryOf(map, key);
    if (!entry) return this.insert(map, key, value, before);
    const colon = this.source.indexOf(':', entry.key.range[1]) + 1;
    if (typeof value === 'string' || map.flow) {
      const empty = !entry.value || entry.value.range[0] === entry.value.range[1];
      return this.splice(
        empty ? colon : entry.value!.range[0],
        empty ? colon : endOfNode(this.source, entry.value!),
        (empty ? ' ' : '') + inline(value),
      );
    }
    // What follows on the key's line, such as a comment, stays there.
    const end = entry.value ? Math.max(colon, endOfNode(this.source, entry.value)) : colon;
    if (this.source.slice(colon, end).trim()) this.splice(colon, end, '');
    this.insertLines(this.afterLine(end), indented(blockLines(value), this.columnOf(entry.key.range[0]) + 2));
  }

  remove(map: MapNode, key: string): void {
    const entry = entryOf(map, key);
    if (!entry?.value) return;
    if (!map.flow)
      return this.splice(this.lineStart(entry.key.range[0]), this.afterLine(endOfNode(this.source, entry.value)), '');
    const previous = map.items[map.items.indexOf(entry) - 1];
    if (previous?.value) this.splice(endOfNode(this.source, previous.value), endOfNode(this.source, entry.value), '');
  }

  /** Turns the list `old` into `wanted`. Items that are in both keep their text and comments. */
  editList(map: MapNode | undefined, key: string, old: string[][], wanted: string[][], before?: string): void {
    const list = map && entryOf(map, key)?.value;
    if (!isSeq(list) || list.items.length === 0) return this.set(map, key, { items: wanted }, before);
    if (list.flow) return this.editInlineList(list, old, wanted);
    const column = this.columnOf(list.range[0]);
    const startOf = (index: number): number => {
      const from =
        index === 0 ? this.lineStart(list.range[0]) : this.afterLine(endOfNode(this.source, list.items[index - 1]!));
      return from + this.source.slice(from).search(/^ *-(\s|$)/m);
    };
    const endOf = (index: number): number => this.afterLine(endOfNode(this.source, list.items[index]!));
    let index = 0;
    let at = startOf(0);
    for (const { added, removed, value } of difference(old, wanted)) {
      if (added) this.insertLines(at, indented(blockLines({ items: value }), column));
      else
        for (const last = index + value.length; index < last; index++) {
          if (removed) this.splice(startOf(index), endOf(index), '');
          at = removed ? endOf(index) : this.afterComments(endOf(index), column);
        }
    }
  }

  toString(): string {
    let result = this.mark;
    let done = 0;
    for (const { start, end, text } of this.splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
      result += this.source.slice(done, start);
      const opensLine = text.endsWith(this.eol) && result.length > this.mark.length && !result.endsWith('\n');
      result += (opensLine ? this.eol : '') + text;
      done = Math.max(done, end);
    }
    return result + this.source.slice(done);
  }

  private editInlineList(list: YAMLSeq.Parsed, old: string[][], wanted: string[][]): void {
    let index = 0;
    const changes = difference(old, wanted);
    const end = list.items.at(-1)!.range[1];
    if (changes.length === 2 && !changes[0]!.removed && changes[1]!.added)
      return this.splice(end, end, changes[1]!.value.map((item) => `, ${inlineItem(item)}`).join(''));
    const items = changes.flatMap(({ added, removed, value }) => {
      if (added) return value.map(inlineItem);
      const kept = list.items.slice(index, (index += value.length));
      return removed ? [] : kept.map((item) => this.source.slice(item.range[0], item.range[1]));
    });
    this.splice(list.items[0]!.range[0], end, items.join(', '));
  }

  private insert(map: MapNode, key: string, value: Block, before: string | undefined): void {
    const next = map.items.findIndex((entry) => isScalar(entry.key) && entry.key.value === before);
    const previous = map.items[(next < 0 ? map.items.length : next) - 1];
    const end = previous && endOfNode(this.source, previous.value ?? previous.key);
    if (map.flow) {
      const at = end ?? map.range[0] + 1;
      return this.splice(
        at,
        at,
        `${previous ? ',' : ''} ${key}: ${inline(value)}${!previous && map.items.length > 0 ? ',' : ''}`,
      );
    }
    const first = map.items[0]!.key.range[0];
    this.insertLines(
      end === undefined ? this.lineStart(first) : this.afterComments(this.afterLine(end), this.columnOf(first)),
      indented(entryLines(key, value), this.columnOf(first)),
    );
  }

  private insertLines(at: number, lines: string[]): void {
    this.splice(at, at, lines.map((line) => line + this.eol).join(''));
  }

  private splice(start: number, end: number, text: string): void {
    if (this.source.slice(start, end) !== text) this.splices.push({ start, end, text });
  }

  private lineStart(offset: number): number {
    return offset === 0 ? 0 : this.source.lastIndexOf('\n', offset - 1) + 1;
  }

  private afterLine(offset: number): number {
    return this.source.indexOf('\n', offset) + 1 || this.source.length;
  }

  /** A comment further in than `column`, such as a step that is switched off, belongs to what is above it. */
  private afterComments(lineStart: number, column: number): number {
    const comments = new RegExp(`(?:(?: *\\r?\\n)* {${column + 1},}#[^\\n]*\\n?)*`, 'y');
    comments.lastIndex = lineStart;
    return lineStart + comments.exec(this.source)![0].length;
  }

  private columnOf(offset: number): number {
    return /^ */.exec(this.source.slice(this.lineStart(offset), offset))![0].length;
  }
}

/** Where a node's own text ends. The parser's range for a block also takes in the comments that follow it. */
export function endOfNode(source: string, node: ParsedNode): number {
  if (isMap(node) && !node.flow) return endOfNode(source, node.items.at(-1)!.value ?? node.items.at(-1)!.key);
  if (isSeq(node) && !node.flow) return endOfNode(source, node.items.at(-1)!);
  let end = node.range[1];
  // Its blank lines are part of its text.
  if (/^[|>]\d?\+/.test(source.slice(node.range[0], end))) return end - 1;
  while (end > 0 && /\s/.test(source[end - 1]!)) end--;
  return end;
}

function entryOf(map: MapNode, key: string): Entry | undefined {
  return map.items.find((entry) => isScalar(entry.key) && entry.key.value === key);
}

function difference(old: string[][], wanted: string[][]): { added: boolean; removed: boolean; value: string[][] }[] {
  return diffArrays(old, wanted, { comparator: (a, b) => a.join('\n') === b.join('\n') });
}

const indented = (lines: string[], columns: number): string[] => lines.map((line) => ' '.repeat(columns) + line);

function entryLines(key: string, value: Block): string[] {
  return typeof value === 'string' ? [`${key}: ${value}`] : [`${key}:`, ...indented(blockLines(value), 2)];
}

function blockLines(value: Exclude<Block, string>): string[] {
  if ('entries' in value) return value.entries.flatMap(([key, each]) => entryLines(key, each));
  return value.items.flatMap((lines) => lines.map((line, index) => (index === 0 ? '- ' : '  ') + line));
}

function inline(value: Block): string {
  if (typeof value === 'string') return value;
  if ('items' in value) return `[${value.items.map(inlineItem).join(', ')}]`;
  return `{ ${value.entries.map(([key, each]) => `${key}: ${typeof each === 'string' ? inlineItem([each]) : inline(each)}`).join(', ')} }`;
}

/** Inside brackets a plain text may hold no comma or brace, so such an item goes through JSON. */
function inlineItem(lines: string[]): string {
  const text = lines.join('\n');
  return /^[\w.-]+$/.test(text) ? text : JSON.stringify(parseYaml(text).toJS());
}
