import { DeskhandError, hasCode } from '../../core/errors.ts';
import { whole } from '../../core/geometry.ts';
import { formatDuration, type Expiry, type Progress } from '../../core/progress.ts';
import type { Guest } from '../../desktop/guest.ts';
import { pageTopOf } from '../../image/browser-window.ts';
import type { ActionKind, ActionOf } from '../../language/actions.ts';
import { commandWords, pageToOpen } from '../../language/commands.ts';
import { shellCommand } from '../../language/shell-command.ts';
import { layoutOf } from '../../reader/layout.ts';
import type { Context } from '../context.ts';
import { beginCommand } from '../gate/execute.ts';
import { awaitNewPage } from '../screen/new-page.ts';
import { perceive } from '../screen/perceive.ts';
import { fails, HOLDS, waitFor, withoutDismissing, type Finding, type Poll } from '../screen/wait.ts';
import { releaseResults, reviewWatches } from '../watch/review.ts';

const MIN_START_MS = 60_000; // A browser's first start on a busy machine takes longer than any step should.
const FIRST_PAINT_MS = 5000; // A window that has no text by then may never have any.
const PAINTED_STILL_MS = 300; // A page is painted in several passes.

const UNFINISHED: Partial<Record<ActionKind, string>> = {
  shell: 'The command did not end',
  quit: 'The app may be asking a question. It did not quit',
};

export function guestOf({ services }: Context): Guest {
  if (services.desktop.guest) return services.desktop.guest;
  throw new DeskhandError(
    'GUEST_COMMANDS_MISSING',
    'This desktop has no guest commands. Add "ssh: user@host" to its file.',
  );
}

export function open(context: Context, { kind, url }: ActionOf<'open'>): Promise<void> {
  return inGuest(context, kind, (guest, progress) => {
    const page = pageToOpen(context.scope.variables.fill(url), context.scope.record.position);
    return 'url' in page ? guest.openUrl(page.url, progress) : guest.openFile(page.path, progress);
  });
}

export function launch(context: Context, { kind, app, args, env }: ActionOf<'launch'>): Promise<void> {
  // The name of a Mac app can hold spaces.
  const words = args || context.services.desktop.os === 'macos' ? [app, ...(args ?? [])] : commandWords(app);
  const { fill } = context.scope.variables;
  const [program = '', ...rest] = words.map(fill);
  const settings = [...(env ?? [])].map(([name, value]) => `${name}=${fill(value)}`);
  return inGuest(context, kind, (guest, progress) =>
    guest.launch({ app: program, args: rest, env: settings }, progress),
  );
}

export function quit(context: Context, { kind, app }: ActionOf<'quit'>): Promise<void> {
  return inGuest(context, kind, (guest, progress) => guest.quit(context.scope.variables.fill(app), progress));
}

export function activate(context: Context, { kind, app }: ActionOf<'activate'>): Promise<void> {
  return inGuest(context, kind, (guest, progress) => guest.activate(context.scope.variables.fill(app), progress));
}

export function shell(context: Context, { kind, command }: ActionOf<'shell'>): Promise<void> {
  return inGuest(context, kind, (guest, progress) =>
    guest.shell(shellCommand(context.scope.variables.pieces(command)), progress).catch((error: unknown) => {
      throw hasCode(error, 'CONNECTION_DROPPED') ? new DeskhandError('INPUT_UNCERTAIN', error.message) : error;
    }),
  );
}

async function inGuest(
  context: Context,
  kind: ActionKind,
  command: (guest: Guest, progress: Progress) => Promise<void>,
): Promise<void> {
  const { services, scope, attempt } = context;
  const { screen } = services.desktop;
  const guest = guestOf(context);
  const seen = await perceive(context);
  await reviewWatches(context, seen);
  // A command may change what the app shows, in its own time.
  releaseResults(context);
  const limitMs = kind in UNFINISHED ? scope.timeoutMs : Math.max(scope.timeoutMs, MIN_START_MS);
  const late = tooSlow(UNFINISHED[kind] ?? 'No window opened', limitMs);
  const frame = await scope.progress.within(limitMs, late, async (limited) => {
    const placeBrowser = async (): Promise<void> =>
      screen.placeBrowser(await guest.browserWindow?.(whole(screen.size), limited));
    let before = seen.frame;
    // The old page, as it comes to the front, must pass neither for the new one nor for a sign of its loading.
    if (kind === 'open' && (await guest.showBrowser?.(limited))) {
      await placeBrowser();
      before = (await screen.settle(limited, PAINTED_STILL_MS)).frame;
    }
    beginCommand(context, kind, before);
    attempt.trace.actingOn(before);
    services.processes.acceptsNew ||= kind !== 'activate';
    await command(guest, limited);
    if (kind !== 'shell') await placeBrowser();
    return before;
  });
  if (kind !== 'open' && kind !== 'launch') return;
  if (kind === 'open') await awaitNewPage(context, frame);
  // Keys that are sent to a window before it has painted are lost.
  const isPainted = (poll: Poll): Finding =>
    poll.frame.data !== frame.data && layoutOf(poll.frame).lines.some(({ y }) => y > pageTopOf(frame))
      ? (poll.remainingStillness(PAINTED_STILL_MS) ?? HOLDS)
      : fails();
  await waitFor(withoutDismissing(context), isPainted, { timeoutMs: FIRST_PAINT_MS });
}

export function tooSlow(what: string, ms: number): Expiry {
  return ['TIMEOUT', `${what} within ${formatDuration(ms)}. Raise "timeout" if it needs longer.`];
}
