import { ignoring } from '../../core/errors.ts';
import { area, overlaps, whole } from '../../core/geometry.ts';
import type { View } from '../../reader/reader.ts';
import type { Context } from '../context.ts';

/**
 * The same view, with the window that the guest reports in front of a larger one of its app. Undefined if there is none.
 * Asking the guest costs more than a step, so this is for a target that the pixels leave in doubt.
 */
export async function withReportedDialog<T extends View>(
  { services, scope }: Context,
  view: T,
): Promise<T | undefined> {
  const front = await services.desktop.guest
    ?.foreground(whole(view.frame), scope.progress)
    .catch(ignoring('COMMAND_FAILED'));
  const [dialog, ...behind] = front?.windows ?? [];
  if (!dialog || !behind.some((window) => overlaps(window, dialog) && area(window) > area(dialog))) return undefined;
  return { ...view, frame: { ...view.frame, dialog } };
}
