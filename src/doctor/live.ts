import { area, around, sameSize, type Size } from '../core/geometry.ts';
import { differences } from '../image/difference.ts';
import type { Frame } from '../image/frame.ts';
import { crampedDesktop } from '../vm/lume/display.ts';
import { fail, note, ok, REPORT, warn, type Checkup, type Result } from './finding.ts';
import { click, PAGE_QUIET_MS, press, type ProbePage } from './probe-page.ts';
import { checkScrolling } from './scrolling.ts';

const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
const ACCENTED = 'Crème brûlée, señor Müller';
const FRESHNESS_TRIES = 10; // A stale frame comes only now and then.
const MIN_POINTER_PIXELS = 20; // A smaller change is not a pointer.

/** Proves input and frames on a live guest. The page's own account of what reached it is the judge. */
export async function checkLive(checkup: Checkup, page: ProbePage, display: Size | undefined): Promise<void> {
  const checks: [string, (page: ProbePage) => Promise<Result> | Result][] = [
    ['screen', () => screenSize(page, display)],
    ['click accuracy', clicks],
    ['double and right click', buttons],
    ['typing ASCII', () => typing(page, ASCII, 'Give the guest the US keyboard layout: deskhand vm setup')],
    [
      'typing accents',
      () =>
        typing(
          page,
          ACCENTED,
          "On Apple's server these go through the guest's clipboard, which needs SSH and a working Command key.",
        ),
    ],
    ['chords', chords],
    ['Home, End and Page keys', pagingKeys],
    ['frame freshness', freshness],
    ['pointer', pointer],
  ];
  for (const [name, check] of checks) await checkup.check('desktop', name, () => check(page));
  await checkScrolling(checkup, page);
}

function screenSize({ desktop, scale }: ProbePage, display: Size | undefined): Result {
  const { size } = desktop.screen;
  const detail = `${size.width}x${size.height} at ${Number(scale.toFixed(2))}x, from a server of the kind "${desktop.connection.kind}"`;
  const cramped = crampedDesktop(size, {
    width: Math.round(size.width / scale),
    height: Math.round(size.height / scale),
  });
  if (display && cramped) return warn(detail, cramped);
  if (!display || sameSize(size, display)) return ok(detail);
  return warn(
    `${detail}, although "display" is ${display.width}x${display.height}`,
    'The guest keeps a mode of its own. Set it in the base VM, or baselines will differ between hosts.',
  );
}

async function clicks(page: ProbePage): Promise<Result> {
  const [width, height] = (await page.state()).size;
  let worst = 0;
  for (const [x, y] of [
    [5, 260],
    [width - 60, 5],
    [width - 60, height - 50],
    [5, height - 50],
    [width >> 1, 280],
  ] as const) {
    const { events } = await page.state();
    await page.send(click(page.onScreen({ x, y })));
    const state = await page.state((now) => now.events > events);
    if (state.events === events) return fail('A click did not reach the page.', REPORT);
    worst = Math.max(worst, Math.abs(state.click[0] - x), Math.abs(state.click[1] - y));
  }
  const detail = `5 clicks, at most ${worst} px off`;
  return worst <= 2
    ? ok(detail)
    : fail(detail, `The server does not take the pointer in pixels of its picture. ${REPORT}`);
}

async function buttons(page: ProbePage): Promise<Result> {
  await page.send(click(page.onScreen({ x: 100, y: 300 }), 'left', 2));
  if ((await page.state(({ click: last }) => last[3] === 2)).click[3] !== 2)
    return fail('A double click came as two single ones.', 'Slow the double-click speed in the guest.');
  await page.send(click(page.onScreen({ x: 200, y: 300 }), 'right'));
  return (await page.state(({ click: last }) => last[2] === 2)).click[2] === 2
    ? ok('both arrive')
    : fail('A right click did not arrive as one.', REPORT);
}

async function typing(page: ProbePage, text: string, remedy: string): Promise<Result> {
  await page.focusText();
  await page.send({ kind: 'type', text });
  const typed = (await page.state((state) => state.text === text)).text;
  return typed === text
    ? ok(`${text.length} characters arrive exactly`)
    : fail(`Sent ${JSON.stringify(text)}, and ${JSON.stringify(typed)} arrived.`, remedy);
}

async function chords(page: ProbePage): Promise<Result> {
  await page.focusText();
  const mod = (await page.state()).isMac ? 'meta' : 'ctrl';
  const wanted = { 'mod+k': `${mod}+KeyK`, 'alt+k': 'alt+KeyK', 'ctrl+k': 'ctrl+KeyK', 'shift+k': 'shift+KeyK' };
  for (const [keys, expected] of Object.entries(wanted)) {
    const arrived = await page.arrivalOf(keys);
    if (arrived !== expected)
      return fail(
        `${keys} arrived as ${arrived ?? 'nothing'}.`,
        `This server maps modifiers in another way. ${REPORT}`,
      );
  }
  await page.send(press('mod+a'), { kind: 'type', text: 'x' });
  const { text } = await page.state((state) => state.text === 'x');
  return text === 'x'
    ? ok('mod, alt, ctrl and shift arrive, and mod+a selects')
    : fail('mod+a did not select the text.', REPORT);
}

async function pagingKeys(page: ProbePage): Promise<Result> {
  await page.focusText();
  const lost: string[] = [];
  for (const key of ['End', 'Home', 'PageDown', 'PageUp']) if ((await page.arrivalOf(key)) !== key) lost.push(key);
  return lost.length === 0
    ? ok('all arrive')
    : warn(`The server drops ${lost.join(', ')}.`, 'In suites, use "scroll", or cmd with an arrow key.');
}

/** The first settled frame after a key must already show that key, because that is the frame that checks begin with. */
async function freshness(page: ProbePage): Promise<Result> {
  const { screen } = page.desktop;
  await page.focusText();
  const delays: number[] = [];
  let stale = 0;
  for (let turn = 0; turn < FRESHNESS_TRIES; turn++) {
    const { events } = await page.state();
    await page.send(press('a'));
    const start = performance.now();
    await screen.capture(page.progress);
    delays.push(performance.now() - start);
    if (page.stateIn((await screen.settle(page.progress)).frame)?.events === events) stale++;
    if ((await page.state((state) => state.events > events)).events === events)
      return fail('A key left the picture as it was for 4 s.', `The server sends no updates. ${REPORT}`);
  }
  const detail = `${FRESHNESS_TRIES - stale} of ${FRESHNESS_TRIES} first frames showed their key; the slowest took ${Math.round(Math.max(...delays))} ms`;
  return stale === 0
    ? ok(detail)
    : warn(
        detail,
        'The guest is slow to draw. Give it more cores, and put a check between steps that depend on each other.',
      );
}

async function pointer(page: ProbePage): Promise<Result> {
  const frameWithPointerAt = async (x: number): Promise<Frame> => {
    await page.send({ kind: 'move', at: page.onScreen({ x, y: 320 }) });
    return (await page.desktop.screen.settle(page.progress, PAGE_QUIET_MS)).frame;
  };
  const within = around(page.onScreen({ x: 400, y: 320 }), 40);
  const changes = differences(await frameWithPointerAt(100), await frameWithPointerAt(400), { within });
  return changes.some((region) => area(region) > MIN_POINTER_PIXELS)
    ? warn(
        'The pointer is drawn into the picture, and can cover text.',
        'If a check misses the text that was just clicked, "hover" elsewhere first.',
      )
    : note('not drawn into the picture');
}
