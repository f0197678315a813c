import { contrastRatio } from '../../image/colours.ts';
import type { Frame } from '../../image/frame.ts';
import { inkOf, isPale } from '../../image/ink.ts';
import { isInput, isToggle } from '../controls/control.ts';
import { enablingOf, enablingOfText, type Enabling } from '../controls/enabled.ts';
import { controlsNamedBy, isWeak } from '../controls/labels.ts';
import { modelOf } from '../controls/screen.ts';
import type { Found, Place } from './location.ts';

const READABLE_RATIO = 3; // WCAG asks at least this contrast of any text, except that of a disabled control.

/** A text stands for the button that it is on, or else for the control that it names. */
export function enablingAt(frame: Frame, found: Place): Enabling {
  const model = modelOf(frame);
  const holder = found.control ?? model.controlAt(found.point);
  if (holder && !holder.isDoubtful && (found.control || isInput(holder) || isToggle(holder)))
    return enablingOf(model, holder);
  if (holder?.role === 'icon') return enablingOf(model, holder);
  const [link, other] = holder?.role === 'button' ? [] : controlsNamedBy(model, found).filter((each) => !isWeak(each));
  return link && !other ? enablingOf(model, link.control) : enablingOfText(model, found.box);
}

/** Whether what was found is plainly greyed out. Text that is merely grey, and a placeholder, are not. */
export function isGreyedOut(frame: Frame, found: Found): boolean {
  const holder = found.control ?? modelOf(frame).controlAt(found.point);
  if (found.isCell || (holder?.role === 'field' && holder.isDoubtful && found.control)) return false;
  const text = found.match?.box;
  if (!text && !found.control) return false;
  if (enablingAt(frame, found) !== 'disabled') return false;
  // Fields differ too much to go by their fill alone. One that is disabled will not take the focus.
  if (found.control && isToggle(found.control)) return true;
  if (!text) return !isInput(found.control!);
  const { colour, background } = inkOf(frame, text);
  return isPale(frame, text) || contrastRatio(colour, background) < READABLE_RATIO;
}
