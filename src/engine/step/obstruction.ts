import { centre, contains } from '../../core/geometry.ts';
import type { Target } from '../../language/target.ts';
import type { Recalled } from '../../playbook/anchor-file.ts';
import { sceneOf } from '../../scene/scene.ts';
import { isUndimmed } from '../../scene/targets/anchor.ts';
import { locate } from '../../scene/targets/locate.ts';
import { TextKinds } from '../../scene/text/kinds.ts';
import type { Context } from '../context.ts';
import type { Observation } from '../screen/observation.ts';

const DIMMED_SHARE = 0.5; // Of the screen's texts.

/**
 * For a target that looks dimmed: whether something that the test did not open lies over the screen. A dialog is the
 * test's own if a check has just passed in it, or if the target's own control stands in it and only a landmark is behind.
 */
export async function isObstructed(
  { attempt }: Context,
  seen: Observation,
  { text, label }: Target,
  anchor: Recalled | undefined,
): Promise<boolean> {
  const scene = sceneOf(seen.frame);
  const kinds = new TextKinds(seen.frame, []);
  const [dialog] = kinds.dialogs;
  if (!dialog) return scene.texts().filter((box) => scene.isDimmed(box)).length > DIMMED_SHARE * scene.texts().length;
  const last = attempt.proof.action?.proven ? attempt.results.at(-1) : undefined;
  if (last?.box && kinds.dialogAt(last.box) && (await last.standsIn(seen.frame))) return false;
  if (!anchor?.record || (text ?? label) === undefined) return true;
  const found = await locate(seen, { text, label });
  return !(
    found.kind === 'found' &&
    contains(dialog, centre(found.box)) &&
    isUndimmed(seen.frame, anchor.record, found.box)
  );
}
