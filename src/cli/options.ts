import { InvalidArgumentError, type Command } from 'commander';
import { DEFAULT_OUT } from '../core/package.ts';

export function withDesktop(command: Command): Command {
  return command
    .option('--vm <name>', 'the desktop in vm/NAME.yaml (default: macos on a Mac, else linux)')
    .option('--vnc <url>', 'a desktop that is already running: vnc://[user]:password@host:port');
}

/** What "run" and "eval" share. */
export function withRunOptions(command: Command): Command {
  return withEngineOptions(command)
    .option('--grep <pattern>', 'only tests whose name matches')
    .option('--tag <tags>', 'only tests with one of these tags, and none that is given as !TAG; repeatable', tagList)
    .option('--retries <n>', 'try a failed test again, on a clean desktop', wholeNumber(0, 100), 0)
    .option('--workers <n>', 'run tests on this many desktops at once', wholeNumber(1, 64), 1)
    .option('--reverify', 'send every expect to the verifier, and drop the baselines that it rejects', false);
}

/** What those share with "serve". */
export function withEngineOptions(command: Command): Command {
  return withDesktop(command)
    .option('--models <file>', 'the models to use (default: models.config.yaml, if there is one)')
    .option('--var <name=value>', 'set a variable; repeatable', variable)
    .option('--out <dir>', 'where results go', DEFAULT_OUT)
    .option('--frozen', 'write no playbook or baseline; save repairs under --out', false)
    .option('--strict', 'fail on every warning about proof, even in tests with "strict: false"', false)
    .option('--allow-irreversible', 'permit steps that are marked irreversible', false)
    .option('--allow-host', 'permit steps that run programs on this machine', false)
    .option('--no-screenshots', 'keep no frame for the report');
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < min || Number(text) > max)
      throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
    return Number(text);
  };
}

export function variable(text: string, earlier = new Map<string, string>()): Map<string, string> {
  const [, name, value] = /^([A-Za-z_][\w-]*)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return new Map([...earlier, [name, value!]]);
}

export function failOn(text: string, earlier: ('healed' | 'flaky')[] = []): ('healed' | 'flaky')[] {
  const statuses = text
    .toLowerCase()
    .split(',')
    .map((word) => word.trim());
  if (!statuses.every((word) => word === 'healed' || word === 'flaky'))
    throw new InvalidArgumentError('Give healed, flaky or healed,flaky.');
  return [...earlier, ...statuses];
}

const tagList = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean),
];

export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export function shard(text: string): { index: number; count: number } {
  const [index = 0, count = 0] = (/^(\d{1,3})\/(\d{1,3})$/.exec(text)?.slice(1) ?? []).map(Number);
  if (index < 1 || index > count) throw new InvalidArgumentError('Write it as I/N, with I from 1 to N, such as 2/4.');
  return { index, count };
}

/** A command's code is loaded when it runs, which keeps the others quick. */
export function lazily<M, K extends keyof M>(load: () => Promise<M>, name: K): (...args: unknown[]) => Promise<void> {
  return async (...args) => ((await load())[name] as (...given: unknown[]) => Promise<void>)(...args);
}
