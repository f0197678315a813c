import { fingerprint } from '../core/names.ts';
import type { Flow } from '../language/playbook.ts';
import { describeCheck } from '../language/step-text.ts';
import { stepShape, type Step } from '../language/step.ts';
import { parseTree } from '../language/yaml-tree.ts';

/** Each check among a flow's steps, as it is written. */
export function checksIn(steps: readonly Step[]): string[] {
  return steps.flatMap(({ checks, requires = [], holdMs }) =>
    [...checks, ...requires].map((check) => `${describeCheck(check)} ${holdMs ?? ''}`),
  );
}

/** The letter keeps YAML readers from taking it for a number. */
export const checksFingerprint = (checks: readonly string[]): string => `h${fingerprint(checks, 7)}`;

/** The checks that a person wrote or changed. A flow of the first release does not say, so all of its checks count. */
export function personsChecks({ steps, learntChecks }: Flow): string[] {
  const checks = checksIn(steps);
  return learntChecks === checksFingerprint(checks) ? [] : checks;
}

/** Steps as write-back holds them, with one line for each key. */
export function checksInLines(steps: readonly string[][], path: string): string[] {
  return checksIn(steps.map((lines) => stepShape.read(parseTree(lines.join('\n'), path), 'A step')));
}

export function losesChecks(flow: Flow, kept: readonly string[]): boolean {
  const times = (check: string, all: readonly string[]): number => all.filter((each) => each === check).length;
  return personsChecks(flow).some((check, _, own) => times(check, kept) < times(check, own));
}
