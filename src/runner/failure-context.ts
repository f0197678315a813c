import { ignoring } from '../core/errors.ts';
import { literalPattern } from '../core/names.ts';
import type { Secrets } from '../core/secrets.ts';
import { readSource } from '../language/yaml-tree.ts';
import type { RunOptions } from './plan.ts';
import { errorsOf, type Failure, type TestResult } from './results.ts';

const LINES_AROUND = 4;

interface FailureContext {
  options: RunOptions;
  /** The variables that the test's suite has or uses. A run refuses a --var of any other. */
  variables: ReadonlySet<string>;
  /** The names under the suite's "redact". */
  redacted: readonly string[];
  hidden: Secrets;
}

/** Gives a test that has failed what it takes to read the failure and to run it again, on another machine too. */
export async function addFailureContext(test: TestResult, context: FailureContext): Promise<void> {
  const errors = test.attempts.flatMap(errorsOf);
  for (const error of errors) error.source = await sourceAround(error, context);
  const flags = errors.length > 0 ? flagsOf(context) : [];
  if (flags.length > 0) test.flags = flags;
}

async function sourceAround({ position }: Failure, { redacted, hidden }: FailureContext): Promise<Failure['source']> {
  const source = position && (await readSource(position.file).catch(ignoring('BAD_FILE')));
  if (!source) return undefined;
  const first = Math.max(0, position.line - 1 - LINES_AROUND);
  const lines = source
    .trimEnd()
    .split(/\r?\n/)
    .slice(first, position.line + LINES_AROUND);
  // The value of a row that did not run is not among the hidden ones.
  const setting = new RegExp(`(?<=\\b(${redacted.map(literalPattern).join('|')})["']?\\s*:).*`);
  const shown = (line: string): string => hidden.scrub(redacted.length > 0 ? line.replace(setting, ' …') : line);
  return { lines: lines.map(shown), index: position.line - 1 - first };
}

/** --vnc is left out, since its address may hold a password. */
function flagsOf({ options, variables, redacted, hidden }: FailureContext): string[] {
  const { vars, vm, models, strict, allowHost, allowIrreversible } = options;
  const values = [...vars].filter(([name]) => variables.has(name));
  const switches = { '--strict': strict, '--allow-host': allowHost, '--allow-irreversible': allowIrreversible };
  return [
    ...values.flatMap(([name, value]) => [
      '--var',
      `${name}=${redacted.includes(name) ? `\${${name}}` : hidden.scrub(value)}`,
    ]),
    ...(vm ? ['--vm', vm] : []),
    ...(models ? ['--models', models] : []),
    ...Object.entries(switches).flatMap(([flag, isOn]) => (isOn ? flag : [])),
  ];
}
