import { DeskhandError } from '../core/errors.ts';
import { formatDuration, type Progress } from '../core/progress.ts';
import type { Guest } from '../desktop/desktop.ts';
import { commandWords, pageToOpen, shellCommand } from '../language/commands.ts';
import type { GuestAction } from '../language/step.ts';
import { layoutOf } from '../vision/layout.ts';
import type { StepContext } from './context.ts';
import { perceive } from './perceive.ts';
import { miss, waitFor } from './wait.ts';

/** A browser's first start on a busy machine takes longer than any step should. */
const MIN_START_MS = 60_000;
const FIRST_PAINT_MS = 5000;
/** The share of the screen's height that a browser's own bars take. */
const TOOLBARS = 0.12;

export function guestOf({ desktop }: StepContext): Guest {
  if (desktop.guest) return desktop.guest;
  throw new DeskhandError('GUEST_COMMANDS_MISSING', 'This desktop has no guest commands. Use a local or lume desktop.');
}

export async function performInGuest(context: StepContext, action: GuestAction): Promise<void> {
  const { attempt, progress } = context;
  const { frame } = await perceive(context);
  if (!context.aside) {
    attempt.turnPage('next action');
    attempt.beginMoment(action.kind, frame);
  }
  attempt.trace.film.acting(frame);
  attempt.actions++;
  if (context.irreversible) attempt.sentIrreversible = true;
  if (action.kind !== 'activate') context.pins.open();
  const limitMs = action.kind === 'shell' ? context.timeoutMs : Math.max(context.timeoutMs, MIN_START_MS);
  const late = (): DeskhandError =>
    new DeskhandError(
      'TIMEOUT',
      `${action.kind === 'shell' ? 'The command did not end' : 'No window opened'} within ${formatDuration(limitMs)}. Raise "timeout" if it needs longer.`,
    );
  await progress.within(limitMs, late, (limited) => command(context, action, limited));
  if (action.kind === 'shell' || action.kind === 'activate') return;
  // Keys that are sent to a window before it has painted are lost.
  await waitFor({ ...context, clearWay: undefined }, FIRST_PAINT_MS, (look) => {
    const painted = look.frame !== frame && layoutOf(look.frame).lines.some((line) => line.y > TOOLBARS * frame.height);
    return Promise.resolve(painted ? (look.unlessStill(300) ?? { kind: 'hit' as const }) : miss());
  });
}

function command(context: StepContext, action: GuestAction, progress: Progress): Promise<void> {
  const { scope, desktop, record } = context;
  const guest = guestOf(context);
  if (action.kind === 'shell') return guest.shell(shellCommand(scope.pieces(action.command)), progress);
  if (action.kind === 'activate') return guest.activate(scope.fill(action.app), progress);
  if (action.kind === 'open') {
    const page = pageToOpen(scope.fill(action.url), record.position);
    return 'url' in page ? guest.openUrl(page.url, progress) : guest.openFile(page.path, progress);
  }
  // The name of a Mac app can hold spaces.
  const words = action.args || desktop.os === 'macos' ? [action.app, ...(action.args ?? [])] : commandWords(action.app);
  const [app = '', ...args] = words.map(scope.fill);
  return guest.launch(app, args, progress);
}
