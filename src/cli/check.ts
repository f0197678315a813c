import { DeskhandError } from '../core/errors.ts';
import { count } from '../core/names.ts';
import { checkFiles } from '../runner/check.ts';

export async function check(paths: string[], flags: { var?: Map<string, string> }): Promise<void> {
  const { files, problems } = await checkFiles(paths, flags.var ?? new Map<string, string>());
  if (files === 0)
    throw new DeskhandError(
      'NO_TESTS',
      `There is nothing to check under ${paths.join(', ')}. "deskhand init" writes a first suite.`,
    );
  for (const problem of problems) console.error(problem.describe());
  console.log(`${count(files, 'file')} checked, ${count(problems.length, 'problem')}.`);
  if (problems.length > 0) process.exitCode = 2;
}
