import type { ScrollWay } from '../desktop/gestures.ts';
import { fail, note, ok, REPORT, warn, type Checkup } from './finding.ts';
import type { ProbePage } from './probe-page.ts';

const WAYS: Record<ScrollWay, string> = { wheel: 'the wheel', guest: 'the guest', bar: 'the scroll bar' };
const NOTCHES = 3;
const MOVE_MS = 2000;

/** Tries each way by itself, on a pane that does not have the focus. */
export async function checkScrolling(checkup: Checkup, page: ProbePage): Promise<void> {
  const { input, connection } = page.desktop;
  const gesture = {
    kind: 'scroll',
    at: page.onScreen({ x: 300, y: 320 }),
    direction: 'down',
    notches: NOTCHES,
  } as const;
  const distance = async (way?: ScrollWay): Promise<number> => {
    await page.focusText();
    const { scrolled } = await page.state();
    await page.send({ ...gesture, way });
    return (await page.state((state) => state.scrolled !== scrolled, MOVE_MS)).scrolled - scrolled;
  };
  const working: ScrollWay[] = [];
  for (const way of connection.kind === 'virtualization' ? (['wheel', 'guest', 'bar'] as const) : [])
    await checkup.check('desktop', `scrolling by ${WAYS[way]}`, async () => {
      const px = await distance(way);
      if (px > 0) working.push(way);
      return note(px === 0 ? 'does nothing' : `${px} px for ${NOTCHES} notches`);
    });
  await checkup.check('desktop', 'scrolling', async () => {
    const px = await distance();
    if (px < 0)
      return fail('Scrolling down went up.', `Switch off natural scrolling in the guest. If it is off: ${REPORT}`);
    if (px === 0) return fail('The page did not move.', input.scroller.obstacle ?? REPORT);
    return working.join() === 'bar'
      ? warn(
          `${px} px, by the scroll bar alone`,
          'A pane with no bar cannot be scrolled. See "Scrolling" in docs/macos.md.',
        )
      : ok(`${px} px`);
  });
}
