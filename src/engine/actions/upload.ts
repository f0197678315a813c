import { basename, posix } from 'node:path';
import { clock } from '../../core/clock.ts';
import { DeskhandError, ignoring } from '../../core/errors.ts';
import { centre, sameRegion, whole, type Region } from '../../core/geometry.ts';
import { formatDuration } from '../../core/progress.ts';
import type { ActionOf } from '../../language/actions.ts';
import { WORDS } from '../../language/app-words.ts';
import { sceneOf } from '../../scene/scene.ts';
import { textsOn } from '../../scene/targets/describe.ts';
import type { Context, StepHooks } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import { perceive } from '../screen/perceive.ts';
import { inFront, withoutDismissing } from '../screen/wait.ts';
import { restsOn } from '../step/aim.ts';
import { findTarget } from '../step/target.ts';
import { copyIntoGuest, FILE_POLL_MS } from './files.ts';
import { guestOf } from './guest.ts';
import { press, typeValue } from './keys.ts';

const FOLDER = 'deskhand-uploads/';
const DIALOG_QUIET_MS = 500; // A file dialog lists a folder, and completes a path, before it takes more keys.

export async function upload(outer: Context, { target, file }: ActionOf<'upload'>, hooks: StepHooks): Promise<void> {
  const guest = guestOf(outer);
  const { progress, timeoutMs } = outer.scope;
  const path = posix.join(await guest.home(progress), await copyIntoGuest(outer, file, FOLDER));
  const aim = await findTarget(outer, target);
  const context = withoutDismissing(outer);
  const windows = async (): Promise<Region[]> =>
    (await guest.foreground(whole(aim.seen.frame), progress))?.windows ?? [];
  const until = async <T>(find: (windows: Region[]) => T | undefined, problem: string): Promise<T> => {
    for (const deadline = clock.now() + timeoutMs; clock.now() < deadline; await progress.pause(FILE_POLL_MS)) {
      const found = find(await windows());
      if (found) return found;
    }
    throw new DeskhandError('CHECK_FAILED', `${problem} within ${formatDuration(timeoutMs)}.`);
  };
  const old = await windows();
  await hooks.confirm?.();
  await deliver(context, { kind: 'click', at: aim.point }, aim.seen, restsOn(aim));
  const isNew = (window: Region): boolean => !old.some((each) => sameRegion(each, window));
  const dialog = await until(
    ([front]) => (front && isNew(front) ? front : undefined),
    'The target was clicked, but no file dialog opened',
  );
  await perceive(context, DIALOG_QUIET_MS);
  await enterPath(context, path);
  await acceptIn(context, dialog).catch(ignoring('TARGET_NOT_FOUND'));
  // A list of completions takes the first click for itself.
  await perceive(context, DIALOG_QUIET_MS);
  if ((await windows()).slice(0, 1).some((front) => sameRegion(front, dialog)))
    await acceptIn(context, dialog, 'again').catch(ignoring('TARGET_NOT_FOUND'));
  await until(([front]) => front && !isNew(front), `The file dialog did not take ${basename(path)}`);
  // The name that the dialog showed is no result of the upload.
  context.attempt.frames.backdate({ action: aim.seen.frame, lastBatch: aim.seen.frame });
  await inFront(context);
  context.attempt.frames.forgetUntil(clock.now());
}

/** A slash opens the field for a path in the dialogs of GTK and macOS. Those of Qt and Swing have the focus there already. */
async function enterPath(context: Context, path: string): Promise<void> {
  await typeValue(context, '/');
  await perceive(context, DIALOG_QUIET_MS);
  await press(context, 'a', ['mod']);
  await typeValue(context, path);
  if (context.services.desktop.os === 'macos') {
    await perceive(context, DIALOG_QUIET_MS);
    // This only goes to the file.
    await press(context, 'enter');
  }
}

/** In Chromium's dialog on Linux, Enter cancels, so the button is clicked where it is found. */
async function acceptIn(context: Context, dialog: Region, again?: 'again'): Promise<void> {
  const seen = await perceive(context, DIALOG_QUIET_MS);
  const buttons = (await textsOn({ ...seen, bounds: dialog })).filter(
    ({ text, box }) => WORDS.takesFile.test(text) && sceneOf(seen.frame).roleAt(centre(box)) === 'button',
  );
  if (buttons.length === 1)
    await deliver(context, { kind: 'click', at: centre(buttons[0]!.box) }, seen, [buttons[0]!.box]);
  else if (!again) await press(context, 'enter', [], seen);
}
