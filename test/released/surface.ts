import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** All that a program can rely on in the build under `root`, a line each: commands, flags, exports and the keys of files. */
export async function surfaceOf(root) {
  const { program } = await import(join(root, 'dist/cli/program.js'));
  const lines = commandLines(program, 'deskhand');
  for (const [name, { default: path }] of Object.entries(
    JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).exports,
  ))
    if (path) lines.push(...Object.keys(await import(join(root, path))).map((each) => `export ${name} ${each}`));
  for (const file of readdirSync(join(root, 'schemas')))
    lines.push(...keysIn(JSON.parse(readFileSync(join(root, 'schemas', file), 'utf8'))).map((key) => `${file} ${key}`));
  return [...new Set(lines)].sort();
}

function commandLines(command, path) {
  const defaultOf = ({ defaultValue }) => (defaultValue === undefined ? '' : ` = ${JSON.stringify(defaultValue)}`);
  const valueOf = ({ required, optional }) => (required ? ' <value>' : optional ? ' [value]' : '');
  return [
    path,
    ...command.registeredArguments.map(
      (each, at) => `${path} argument ${at + 1}${each.variadic ? '...' : ''}${defaultOf(each)}`,
    ),
    ...command.registeredArguments.flatMap((each, at) =>
      each.required ? [] : `${path} works without argument ${at + 1}`,
    ),
    ...command.options.flatMap((each) =>
      [each.short, each.long].filter(Boolean).map((flag) => `${path} ${flag}${valueOf(each)}${defaultOf(each)}`),
    ),
    ...command.commands.flatMap((each) => commandLines(each, `${path} ${each.name()}`)),
  ];
}

/** Each key with the key that it stands under, and each word that a key takes. */
function keysIn(schema, owner = '') {
  if (typeof schema !== 'object' || !schema) return [];
  const { properties = {}, enum: words = [], ...rest } = schema;
  return [
    ...words.map((word) => `${owner}: ${word}`),
    ...Object.entries(properties).flatMap(([key, inner]) => [`${owner}.${key}`, ...keysIn(inner, key)]),
    ...Object.values(rest).flatMap((inner) => keysIn(inner, owner)),
  ];
}
