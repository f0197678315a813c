// The project's own lint rules.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import ts from 'typescript';

const imports = new Map();

/** Imports of types count too, and so does import(). */
function importsOf(file) {
  if (!imports.has(file)) {
    const names = existsSync(file) ? ts.preProcessFile(readFileSync(file, 'utf8')).importedFiles : [];
    const own = names.map(({ fileName }) => fileName).filter((name) => name.startsWith('.'));
    imports.set(
      file,
      own.map((name) => resolve(dirname(file), name)),
    );
  }
  return imports.get(file);
}

/** The shortest chain of imports from one file to another. */
function chainBetween(from, to) {
  const chains = new Map([[from, [from]]]);
  for (const [file, chain] of chains)
    for (const next of importsOf(file)) if (!chains.has(next)) chains.set(next, [...chain, next]);
  return chains.get(to);
}

const noCycle = (context) => ({
  'ImportDeclaration, ImportExpression, ExportNamedDeclaration[source], ExportAllDeclaration'({ source }) {
    if (!String(source.value).startsWith('.')) return;
    const chain = chainBetween(resolve(dirname(context.filename), source.value), context.filename);
    const names = chain?.map((file) => relative(context.cwd, file)).join(' > ');
    if (chain) context.report({ node: source, message: `This import makes a cycle: ${names}.` });
  },
});

/** Nothing, one, a pair or a half need no name. Neither do conversions of units. */
const PLAIN_NUMBERS = new Set([0, 1, 2, 100, 1000]);
const WAITS = /^(pause|within|delay|setTimeout|setInterval|settle|remainingStillness|until)$/;

/** Refuses a bare number in a comparison, and a bare time to wait. */
function namedThresholds(context) {
  const refuseBare = (node) => {
    if (node?.type === 'UnaryExpression') refuseBare(node.argument);
    else if (node?.type === 'BinaryExpression' && '+-*/'.includes(node.operator))
      [node.left, node.right].map(refuseBare);
    else if (node?.type === 'Literal' && typeof node.value === 'number' && !PLAIN_NUMBERS.has(node.value))
      context.report({ node, message: 'Give this threshold a name, a unit and a reason, at the top of the file.' });
  };
  return {
    'BinaryExpression[operator=/^[<>]=?$/]': ({ left, right }) => [left, right].map(refuseBare),
    CallExpression({ callee, arguments: args }) {
      if (WAITS.test((callee.property ?? callee).name)) args.map(refuseBare);
    },
  };
}

export default { rules: { 'no-cycle': { create: noCycle }, 'named-thresholds': { create: namedThresholds } } };
