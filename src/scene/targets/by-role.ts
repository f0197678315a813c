import { centre, contains, readingOrder } from '../../core/geometry.ts';
import { SIDES, type Target } from '../../language/target.ts';
import type { View } from '../../reader/reader.ts';
import { UNKNOWN_LOOK, type Control } from '../controls/control.ts';
import { likelyInputs } from '../controls/likely-field.ts';
import { sceneOf, type Scene } from '../scene.ts';
import { inFrontDialog, inReach, onlyOf, placeOf, type Location } from './location.ts';
import { boundsFor, narrow, pickNth, type Landmarks } from './narrow.ts';

const SURE_LABEL = 0.5; // The probability from which a text names a control.

/** A control that the target names by its kind and place alone. If its effect `isConfirmed`, a likely one will do. */
export function byRole(view: View, target: Target, landmarks: Landmarks, isConfirmed = false): Location {
  const { frame } = view;
  const role = target.role!;
  const bounds = boundsFor(view, target);
  const scene = sceneOf(frame);
  const isEmpty = ({ box }: Control): boolean => !scene.texts().some((text) => contains(box, centre(text)));
  // The nearest on one side must not be looked for beyond an empty box that may be it.
  const mayBeNearest = (control: Control): boolean => SIDES.some((side) => landmarks[side]) && isEmpty(control);
  const all = withIcons(scene).filter(
    (control) =>
      control.role === role && (!control.isDoubtful || mayBeNearest(control)) && contains(bounds, centre(control.box)),
  );
  const among = (controls: Control[]): Control[] =>
    narrow(frame, inReach(frame, controls, landmarks), landmarks).sort((a, b) => readingOrder(a.box, b.box));
  const isBeside = SIDES.some((side) => landmarks[side]) || (role === 'dropdown' && !!landmarks.row);
  const mayGuess = isConfirmed && isBeside && !target.nth && (role === 'field' || role === 'dropdown');
  const known = among(all);
  // The search does not pass an empty box, nor pass any box for a control that has a label of its own.
  const mayPass = known.some(({ labels }) => !labels.some(({ confidence }) => confidence >= SURE_LABEL));
  const isRival = (each: Control): boolean => contains(bounds, centre(each.box)) && (!mayPass || isEmpty(each));
  const nearest = mayGuess ? among([...all, ...likelyInputs(scene, role).filter(isRival)]) : known;
  const placed = nearest.some((each) => known.includes(each)) ? known : nearest;
  const kept = target.nth ? pickNth(placed, target.nth) : inFrontDialog(frame, placed);
  return onlyOf(
    kept.map(placeOf),
    all.length > 0 ? `No ${role} is where the target says.` : `There is no ${role} on screen.`,
  );
}

/** The scene's controls, and each icon that is not one already. Nothing in a picture shows whether it takes a click. */
export function withIcons(scene: Scene): Control[] {
  const icons = scene.controls().filter(({ role }) => role === 'icon');
  const others = scene.pictures().filter(({ box }) => !icons.some((icon) => contains(icon.box, centre(box))));
  return [
    ...scene.controls(),
    ...others.map(({ box, confidence }): Control => ({ role: 'icon', box, confidence, ...UNKNOWN_LOOK, labels: [] })),
  ];
}
