import { DeskhandError, ignoring } from '../../core/errors.ts';
import { area, whole } from '../../core/geometry.ts';
import type { Progress } from '../../core/progress.ts';
import type { Screen } from '../../desktop/screen.ts';
import { countPixelsNear } from '../../image/frame.ts';
import { GuestShell } from '../guest/shell.ts';
import { OBSTACLES, type Obstacle } from './obstacles.ts';
import type { LumeTransport } from './transport.ts';

const POLL_MS = 500;
const BOOT_SCREEN = { blackLevels: 16, blackShare: 0.9 }; // It is black but for a logo and a bar.
const BLACK_WALLPAPER_MS = 5000; // A screen that stays black for this long after the login is the desktop.
// SSH answers long before there is a desktop. A clone has a new machine identifier, which can open Setup Assistant.
const SESSION_STATE = `if [ "$(uname)" != Darwin ]; then echo ready
elif pgrep -x 'Setup Assistant' >/dev/null; then
  defaults write com.apple.SetupAssistant MiniBuddyLaunchedPostMigration -bool true
  echo lume | sudo -S -p '' pkill -x 'Setup Assistant'
  echo setup-assistant
elif pgrep -x Dock >/dev/null; then echo ready
elif defaults read /Library/Preferences/com.apple.loginwindow autoLoginUser; then echo logging-in
else echo no-automatic-login
fi`;

export interface Readiness {
  /** For the message of a boot that times out. */
  waitingFor: string;
  /** Otherwise a guest with no SSH at all is taken as it is, for suites that need no commands. */
  needsSsh: boolean;
}

/** Waits for a desktop that can be used, and fails as soon as it is plain that none will come. */
export async function waitForDesktop(
  screen: Screen,
  transport: LumeTransport,
  readiness: Readiness,
  progress: Progress,
): Promise<void> {
  let last: { obstacle: Obstacle | undefined; hasPicture: boolean; since: number } | undefined;
  for (; ; await progress.pause(POLL_MS)) {
    const { frame } = await screen.settle(progress);
    const blackShare = countPixelsNear(frame, whole(frame), 0, BOOT_SCREEN.blackLevels) / area(frame);
    const hasPicture = blackShare < BOOT_SCREEN.blackShare;
    const obstacle = (await transport.reach(hasPicture, progress)) ?? (await obstacleInSession(transport, progress));
    if (!last || last.obstacle !== obstacle || last.hasPicture !== hasPicture)
      last = { obstacle, hasPicture, since: performance.now() };
    const lastedMs = performance.now() - last.since;
    if (!obstacle && (hasPicture || lastedMs > BLACK_WALLPAPER_MS)) return;
    readiness.waitingFor = obstacle && hasPicture ? OBSTACLES[obstacle].advice : 'Its screen stays black.';
    if (!obstacle || !hasPicture || lastedMs < OBSTACLES[obstacle].patienceMs) continue;
    if (obstacle === 'no-ssh' && !readiness.needsSsh) return;
    throw new DeskhandError('DESKTOP_UNAVAILABLE', `The VM has no usable desktop. ${readiness.waitingFor}`);
  }
}

async function obstacleInSession(transport: LumeTransport, progress: Progress): Promise<Obstacle | undefined> {
  const outcome = await new GuestShell(transport)
    .try(SESSION_STATE, progress)
    .catch(ignoring('DESKTOP_UNAVAILABLE', 'CONNECTION_DROPPED'));
  const state = outcome?.output.toString().trim().split('\n').at(-1) ?? '';
  if (state === 'ready') return undefined;
  return state in OBSTACLES ? (state as Obstacle) : 'logging-in';
}
