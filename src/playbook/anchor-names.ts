import { basename } from 'node:path';
import { fingerprint, slug } from '../core/names.ts';
import { targetsOf } from '../language/actions.ts';
import type { Playbook } from '../language/playbook.ts';
import { describeTarget } from '../language/step-text.ts';
import type { Step } from '../language/step.ts';
import { HOOKS, type Suite } from '../language/suite.ts';
import type { Target } from '../language/target.ts';

/** Each written target has an anchor of its own: the same word on another screen may be another control. */
export type AnchorNames = Map<Target, string>;

/** The folder of the anchors that no suite file names. */
export const UNLISTED = 'unlisted';

export function anchorNamesInSuite(suite: Suite, tests = suite.tests): AnchorNames {
  const file = basename(suite.file);
  const names = [
    ...HOOKS.flatMap((hook) => namesIn([file, 'hook', hook], suite[hook])),
    // The rows of a test share its anchors.
    ...[...new Map(tests.map((test) => [test.row?.template ?? test.name, test.steps]))].flatMap(([name, steps]) =>
      namesIn([file, name], steps),
    ),
  ];
  return new Map(names.map(([target, name]) => [target, suite.unlisted ? `${UNLISTED}/${name}` : name]));
}

const ofPlaybooks = new WeakMap<Playbook['flows'], AnchorNames>();

export function anchorNamesInPlaybook({ flows, interruptions }: Playbook): AnchorNames {
  const names =
    ofPlaybooks.get(flows) ??
    new Map([
      ...namesIn(['interruptions'], interruptions),
      ...[...flows.values()].flatMap((flow) => namesIn(['flow', flow.name], flow.steps)),
    ]);
  ofPlaybooks.set(flows, names);
  return names;
}

export function targetFingerprint(target: Target): string {
  return fingerprint(describeTarget(target));
}

export function imageName(target: Target, identity: unknown): string {
  return `${slug(target.text ?? target.label ?? target.icon ?? target.looks ?? target.role ?? '', 'control')
    .slice(0, 32)
    .replace(/-$/, '')}-${fingerprint(identity)}.png`;
}

function namesIn(owner: string[], steps: readonly Step[]): [Target, string][] {
  const seen = new Map<string, number>();
  return steps
    .flatMap(({ action }) => targetsOf(action))
    .map((target) => {
      const key = `target ${describeTarget(target)}`;
      seen.set(key, (seen.get(key) ?? 0) + 1);
      return [target, imageName(target, [owner, key, seen.get(key)])];
    });
}
