import { randomBytes } from 'node:crypto';
import { whole } from '../core/geometry.ts';
import { formatDuration, type Expiry, type Progress } from '../core/progress.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { Guest } from '../desktop/guest.ts';
import { fail, ok, REPORT, warn, type Checkup, type Result } from './finding.ts';
import type { ProbePage } from './probe-page.ts';

const LARGE_BYTES = 300_000; // Several times what a pipe holds.
const COMMAND_MS = 60_000; // For all that one check sends.
const FILE = 'deskhand-doctor.bin';

/** Proves commands in the guest, which need no page. */
export async function checkCommands(checkup: Checkup, { guest, warning }: Desktop, progress: Progress): Promise<void> {
  if (!guest) return;
  const late: Expiry = ['DESKTOP_UNAVAILABLE', `It hung for ${formatDuration(COMMAND_MS)}. ${REPORT}`];
  const works = await checkup.check('ssh', 'commands', async () => {
    const start = performance.now();
    await progress.within(COMMAND_MS, late, (limited) => guest.shell('true', limited));
    const detail = `one took ${formatDuration(performance.now() - start)}`;
    return warning ? warn(`${warning} Here ${detail}.`, REPORT) : ok(detail);
  });
  if (works)
    await checkup.check('ssh', 'large output', () =>
      progress.within(COMMAND_MS, late, (limited) => largeOutput(guest, limited)),
    );
}

async function largeOutput(guest: Guest, progress: Progress): Promise<Result> {
  const sent = randomBytes(LARGE_BYTES).toString('base64');
  await guest.writeFile(FILE, sent, progress);
  const received = await guest.readFile(FILE, progress);
  await guest.shell(`base64 < ${FILE}; rm ${FILE}`, progress);
  const size = `${LARGE_BYTES / 1000} KB`;
  return received === sent
    ? ok(`${size} go in and come back whole`)
    : fail(`A file of ${size} came back changed.`, REPORT);
}

/** Asked straight after the page was opened, with nothing done to bring it forward. */
export async function windowInFront(page: ProbePage, guest: Guest): Promise<Result> {
  const { screen } = page.desktop;
  const { progress } = page;
  const front = await guest.foreground(whole(screen.size), progress);
  const names = [...new Set(front?.names)].join(', ');
  if (!front || !page.isInside(front.windows))
    return fail(`The guest says that ${names || 'nothing'} is in front, and not where the page is.`, REPORT);
  if (!(await page.arrivalOf('k'))) return fail(`${names} is in front, but a key did not reach it.`, REPORT);
  await guest.activate(undefined, progress);
  return ok(`${names}, which has the page and takes keys`);
}
