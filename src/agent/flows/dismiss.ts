import { grow, type Point } from '../../core/geometry.ts';
import { formatChord } from '../../core/keys.ts';
import { inkOf } from '../../vision/ink.ts';
import { controlAt } from '../../vision/targets/identify.ts';
import type { View } from '../../vision/targets/narrow.ts';
import type { InputMove } from '../loop/task.ts';

/** Only a dialog that nobody asked for has these buttons. */
const UNINVITED =
  /^(not now|(maybe |remind me |ask me )?(later|tomorrow)|no,? thanks?( you)?|dismiss|got it|skip( tour| for now)?)\W*$/i;
/** "OK" and "Yes" are missing on purpose: they confirm whatever the dialog asks. */
const HARMLESS = /^\W*(close|cancel|(go )?back|no|ignore|decline|reject( all)?|don.t allow)\W*$/i;
const HARMLESS_KEYS = ['escape', 'alt+left', 'cmd+['];

export async function showsUninvitedDialog({ reader, frame, bounds, progress }: View): Promise<boolean> {
  return (await reader.read(frame, bounds, progress)).some(({ text }) => UNINVITED.test(text));
}

/** Whether a move can only dismiss something or go back, going by the label under the pointer. */
export async function isDismissal(move: InputMove, view: View): Promise<boolean> {
  if (move.kind === 'press') return HARMLESS_KEYS.includes(formatChord(move.chord));
  return move.kind === 'click' && isCloseControl(view, move.at);
}

async function isCloseControl(view: View, point: Point): Promise<boolean> {
  const control = controlAt(view, point);
  if (!control?.direct) return false;
  const line = (await view.reader.read(view.frame, control.box, view.progress)).find(({ box }) => box === control.box);
  if (line && (UNINVITED.test(line.text) || HARMLESS.test(line.text))) return true;

  const { width, height, strength } = inkOf(view.frame, grow(control.box, -1));
  const inkAt = ([across, down]: number[]): number =>
    strength[Math.round(down! * (height - 1)) * width + Math.round(across! * (width - 1))]!;
  const diagonals = [
    [0.5, 0.5],
    [0.25, 0.25],
    [0.75, 0.25],
    [0.25, 0.75],
    [0.75, 0.75],
  ];
  const sides = [
    [0.5, 0.05],
    [0.05, 0.5],
    [0.95, 0.5],
    [0.5, 0.95],
  ];
  const isCross = diagonals.every((spot) => inkAt(spot) > 50) && sides.every((spot) => inkAt(spot) < 50);
  return isCross && Math.abs(width - height) <= 0.25 * height;
}
