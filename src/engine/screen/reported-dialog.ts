import { ignoring } from '../../core/errors.ts';
import { area, overlaps, whole, type Region } from '../../core/geometry.ts';
import type { View } from '../../reader/reader.ts';
import type { Context } from '../context.ts';

/**
 * The same view, with the window that the guest reports in front of a larger one of its app. Undefined if there is none.
 * Asking the guest costs more than a step, so this is for a target that the pixels leave in doubt.
 */
export async function withReportedDialog<T extends View>(context: Context, view: T): Promise<T | undefined> {
  const dialog = await reportedDialog(context, view);
  return dialog && { ...view, frame: { ...view.frame, dialog } };
}

export async function reportedDialog({ services, scope }: Context, { frame }: View): Promise<Region | undefined> {
  const front = await services.desktop.guest
    ?.foreground(whole(frame), scope.progress)
    .catch(ignoring('COMMAND_FAILED'));
  const [dialog, ...behind] = front?.windows ?? [];
  return dialog && behind.some((window) => overlaps(window, dialog) && area(window) > area(dialog))
    ? dialog
    : undefined;
}
