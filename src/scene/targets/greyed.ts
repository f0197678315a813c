import type { Region } from '../../core/geometry.ts';
import { chromaOf, contrastRatio } from '../../image/colours.ts';
import type { Frame } from '../../image/frame.ts';
import { inkOf, isPale } from '../../image/ink.ts';
import { isCaptioned, isInput, isToggle, type Control, type Look } from '../controls/control.ts';
import { controlsNamedBy, isPlaceholder, isWeak } from '../controls/labels.ts';
import { sceneOf } from '../scene.ts';
import type { Found, Place } from './location.ts';

const COLOURED_CHROMA = 60; // Of 255. What is greyed out has less.
const READABLE_RATIO = 3; // WCAG asks at least this contrast of any text, except that of a disabled control.

/** A text stands for the control that it is on, or else for the one that it names, or else for itself. */
export function lookAt(frame: Frame, found: Place): Look | Control {
  const scene = sceneOf(frame);
  const holder = found.control ?? scene.controlAt(found.point);
  const [link, other] = controlsNamedBy(scene, found).filter((each) => !isWeak(each));
  const control = holder && (found.control || !holder.isDoubtful) ? holder : other ? undefined : link?.control;
  if (found.control || (control && !isCaptioned(control))) return control!;
  // The networks take a text on no control for a note, which works however pale it is. One that is acted on does not.
  const look = control ?? scene.lookOf(found.box);
  // A window's title is often light on a colour.
  const isOnColour = !control && chromaOf(inkOf(frame, found.box).background) > COLOURED_CHROMA;
  const isFaded =
    control?.enabling !== 'enabled' && !isOnColour && isPlaceholder(scene, found.box) && isHardToRead(frame, found.box);
  return isFaded ? { ...look, enabling: 'disabled' } : look;
}

/** Whether what was found is plainly greyed out. Text that is merely grey, and a placeholder, are not. */
export function isGreyedOut(frame: Frame, found: Found): boolean {
  const text = found.match?.box;
  if (found.isCell || found.control?.isDoubtful || (!text && !found.control)) return false;
  if (lookAt(frame, found).enabling !== 'disabled') return false;
  // A field that is disabled will not take the focus, which is surer than its looks.
  if (found.control && isToggle(found.control)) return true;
  return text ? isHardToRead(frame, text) : !isInput(found.control!);
}

function isHardToRead(frame: Frame, text: Region): boolean {
  const { colour, background } = inkOf(frame, text);
  return isPale(frame, text) || contrastRatio(colour, background) < READABLE_RATIO;
}
