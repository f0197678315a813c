import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { SourcePosition } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { packagePath } from '../core/package.ts';
import { CHECKS } from '../language/checks.ts';
import { anyText, dictionary, variableName } from '../language/shapes.ts';
import type { Tree } from '../language/yaml-tree.ts';

const OWN_CODE = packagePath('dist');

/** Where in the user's code a call came from. */
export function callerIn({ stack = '' }: Error): SourcePosition {
  for (const [, place = '', line, column] of stack.matchAll(/^\s+at (?:async )?(?:.*? \()?(.+?):(\d+):(\d+)\)?$/gm)) {
    const path = place.startsWith('file:') ? fileURLToPath(place) : place;
    if (isAbsolute(path) && !path.startsWith(OWN_CODE))
      return { file: displayPath(path), line: Number(line), column: Number(column) };
  }
  return { file: 'code', line: 1, column: 1 };
}

/** Data as if it had been read from YAML, so that code and suites are checked by the same shapes. */
export function treeOf(data: unknown, position: SourcePosition, key = ''): Tree {
  if (Array.isArray(data)) return { kind: 'list', position, items: data.map((item) => treeOf(item, position)) };
  if (typeof data === 'string') return { kind: 'text', position, quoted: true, text: data };
  if (typeof data === 'number' || typeof data === 'boolean')
    return {
      kind: 'text',
      position,
      quoted: true,
      text: `${data}${['timeout', 'time', 'hold', 'for'].includes(key) ? 'ms' : ''}`,
    };
  if (typeof data !== 'object' || !data) return { kind: 'empty', position };
  // A check that is undefined by mistake must be an error, not left out.
  const given = Object.entries(data).filter(
    ([key, value]) => value !== undefined || key in CHECKS || key === 'text' || key === 'equals',
  );
  const entries = given.map(([key, value]) => ({ key, position, value: treeOf(value, position, key) }));
  return { kind: 'map', position, entries };
}

export function textsIn(position: SourcePosition, values: Record<string, string | number> = {}): Map<string, string> {
  const texts = Object.entries(values).map(([name, value]) => [
    name,
    typeof value === 'number' ? `${value}` : (value ?? null),
  ]);
  return dictionary(variableName, anyText).read(treeOf(Object.fromEntries(texts), position), 'vars');
}
