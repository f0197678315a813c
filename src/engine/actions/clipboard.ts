import { randomUUID } from 'node:crypto';
import { clock } from '../../core/clock.ts';
import type { Context } from '../context.ts';
import { inFront } from '../screen/wait.ts';
import { press } from './keys.ts';

const COPY_MS = 1500; // A field that has given nothing by then does not allow copying.
const POLL_MS = 30;
const PASTE_MS = 2000; // A busy app fetches the clipboard within this.

/** The guest's clipboard, on loan. */
export interface Clipboard {
  /** The text that is selected, or undefined if the app gives none. */
  copy(): Promise<string | undefined>;
  paste(text: string): Promise<void>;
}

/** Whether the guest has a clipboard that may be borrowed. One that holds a secret is left alone. */
export async function hasClipboard(context: Context): Promise<boolean> {
  return (await borrowable(context)) !== undefined;
}

async function borrowable({ services, scope }: Context): Promise<string | undefined> {
  const text = await services.desktop.guest?.clipboard(scope.progress);
  return text && services.secrets.resemble(text) ? undefined : text;
}

/** Puts the clipboard's text back afterwards. Undefined, with no work done, if there is none to borrow. */
export async function withClipboard<T>(
  context: Context,
  work: (clipboard: Clipboard) => Promise<T>,
): Promise<T | undefined> {
  const saved = await borrowable(context);
  if (saved === undefined) return undefined;
  const { screen } = context.services.desktop;
  const guest = context.services.desktop.guest!;
  const { progress } = context.scope;
  const copy = async (): Promise<string | undefined> => {
    // What was in the clipboard before must not pass for the copy.
    const marker = randomUUID();
    await guest.setClipboard(marker, progress);
    if (!(await guest.clipboard(progress))?.includes(marker)) return undefined;
    await press(context, 'c', ['mod']);
    for (const deadline = clock.now() + COPY_MS; clock.now() < deadline; await progress.pause(POLL_MS)) {
      const text = await guest.clipboard(progress);
      if (text && text !== marker) return text;
    }
    return undefined;
  };
  const paste = async (text: string): Promise<void> => {
    await guest.setClipboard(text, progress);
    const before = await inFront(context);
    await press(context, 'v', ['mod'], before);
    await screen.changesFrom(before.frame, PASTE_MS, progress);
    await inFront(context);
  };
  try {
    return await work({ copy, paste });
  } finally {
    if (!progress.signal.aborted) await guest.setClipboard(saved, progress);
  }
}
