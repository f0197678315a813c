import type { Workflow, Workflows } from '../language/workflows.ts';
import { hasGuestCommands } from '../runner/environment.ts';
import type { Run } from '../runner/run.ts';
import { Validator } from '../runner/validate.ts';

/**
 * Why each of a request's values would be typed and then never be confirmed or found again, if it would.
 * The workflow's steps, and the flows that they use, are walked with these very values.
 */
export async function unconfirmableAmong(
  { environment }: Run,
  { suite }: Workflows,
  workflow: Workflow,
  values: ReadonlyMap<string, string>,
): Promise<string[]> {
  const validator = new Validator(environment.playbooks, 'optional');
  await validator.suite({ ...suite, tests: [workflow] }, values);
  const texts = validator.textsForReader(hasGuestCommands(environment.desktop)).map(([text]) => text.toLowerCase());
  const isUnreadable = (sign: string): boolean =>
    (!!environment.reader.unreadable(sign) || /\p{Emoji_Presentation}/u.test(sign)) &&
    texts.some((text) => text.includes(sign.toLowerCase()));
  return [...workflow.input.keys()].flatMap((name) => {
    const sign = [...values.get(name)!].find(isUnreadable);
    return sign ? `"${name}" must be read back off the screen, and the text reader cannot read "${sign}".` : [];
  });
}
