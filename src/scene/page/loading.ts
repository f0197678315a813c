import { bottom, centre, contains, grow, intersection, overlaps, type Region } from '../../core/geometry.ts';
import { barsOf, pageTopOf } from '../../image/browser-window.ts';
import { colourDistance, type Frame } from '../../image/frame.ts';
import { inkOf } from '../../image/ink.ts';
import { WORDS } from '../../language/app-words.ts';
import { linesIn, remembered, type View } from '../../reader/reader.ts';

// These are shares of the screen, or of the suite's window.
const TAB_SHARES = { down: 0.06, across: 0.8 }; // Where a browser's tabs are. Further right there may be a clock.
const SCREENFUL_SHARE = 0.6; // Of its height. A smaller window is taken to have no bars or menus.
const SPINNER_MARGINS = { side: 0.15, head: 0.15, foot: 0.15 }; // A spinner that blocks the page is near its middle.
const PAGE_MARGINS = { side: 0, head: 0.03, foot: 0.04 }; // Leaves out a title bar and a status bar.
const CONTENT_MARGINS = { side: 0.22, head: 0.19, foot: 0.1 }; // Leaves out a side menu and a heading too.
const CORE_MARGINS = { side: 0.4, head: 0.4, foot: 0.4 }; // Where the page's own background is.
const SPINNER = { maxShare: 0.2, skewShare: 0.25, minPx: 10, hollowLevels: 64 }; // Small, round and hollow.
const PANEL_LEVELS = 4; // Of 255, by which a menu's panel differs from the page.
const MENU_LINES = { onPanels: 4, anywhere: 10 }; // Fewer lines around an empty middle may be the whole page.

/** What on the screen says that the app is not ready, if anything does. */
export async function signOfLoading(view: View, animations: readonly Region[]): Promise<string | undefined> {
  const { frame } = view;
  const middle = inset(view.bounds, SPINNER_MARGINS);
  if (animations.some((each) => contains(middle, centre(each)) && isSpinner(frame, each)))
    return 'a spinner is turning';
  if (hasSpinnerInTab(frame, animations)) return "the browser's tab has a spinner";
  return noticeOfLoading(view);
}

const noticeOfLoading = remembered('loading', async (view) => {
  const notice = (await linesIn(view)).find(({ text }) => WORDS.loading.test(text));
  return notice && `it says "${notice.text}"`;
});

export function hasSpinnerInTab(frame: Frame, animations: readonly Region[]): boolean {
  const { width, height } = frame;
  const tabs = frame.browser?.bars ?? {
    x: 0,
    y: 0,
    width: TAB_SHARES.across * width,
    height: TAB_SHARES.down * height,
  };
  return animations.some((each) => contains(tabs, { x: each.x, y: bottom(each) }));
}

/** The line of a browser's address, if the screen has one. */
export async function addressBarOf(view: View): Promise<Region | undefined> {
  const bars = barsOf(view.frame);
  return (await linesIn(view, bars)).findLast(({ text }) => WORDS.address.test(text))?.box;
}

/** The same view, from under a browser's tabs and address. */
export async function withoutBrowserBars(view: View): Promise<View> {
  const { frame, bounds } = view;
  const address = await addressBarOf(view);
  const top = frame.browser ? bottom(frame.browser.bars) : address ? bottom(address) + address.height / 2 : 0;
  return { ...view, bounds: intersection(bounds, { ...bounds, y: Math.round(top), height: frame.height }) };
}

/**
 * `blank`: no text of the page's own. `shell`: menus around an empty middle, as an app looks before its data arrives.
 * `sparse`: a little text near an edge, which may be all there is.
 */
export const fullnessOf = remembered('fullness', measureFullness);

async function measureFullness(view: View): Promise<'blank' | 'shell' | 'sparse' | 'full'> {
  const { frame } = view;
  const bounds = frame.browser ? intersection(view.bounds, frame.browser.window) : view.bounds;
  const lines = (await linesIn(view, bounds)).filter(({ text }) => /[\p{L}\p{N}]{2}/u.test(text));
  if (view.bounds.height <= SCREENFUL_SHARE * frame.height) return lines.length > 0 ? 'full' : 'blank';
  const inBars = lines.filter(({ box }) => box.y < bounds.y + (pageTopOf(frame) * bounds.height) / frame.height);
  const addressBar = inBars.findLast(({ text }) => WORDS.address.test(text));
  // Safari has its tabs below its address.
  const bars = frame.browser?.bars ?? addressBar?.box;
  const top = bars ? bottom(bars) : 0;
  const page = lines.filter(({ box }) => contains(inset(bounds, PAGE_MARGINS), centre(box)) && box.y > top);
  if (page.length === 0) return 'blank';
  if (page.some(({ box }) => overlaps(inset(bounds, CONTENT_MARGINS), box))) return 'full';
  // Menus have a panel of their own, where a short page has the same background as the empty middle.
  const { background } = inkOf(frame, inset(bounds, CORE_MARGINS));
  const onPanels = page.every(({ box }) => colourDistance(inkOf(frame, box).background, background) > PANEL_LEVELS);
  return page.length >= (onPanels ? MENU_LINES.onPanels : MENU_LINES.anywhere) ? 'shell' : 'sparse';
}

function inset({ x, y, width, height }: Region, { side, head, foot }: typeof PAGE_MARGINS): Region {
  const across = Math.round(side * width);
  const down = Math.round(head * height);
  return { x: x + across, y: y + down, width: width - 2 * across, height: height - down - Math.round(foot * height) };
}

function isSpinner(frame: Frame, region: Region): boolean {
  const { width, height } = region;
  const { maxShare, skewShare, minPx, hollowLevels } = SPINNER;
  if (Math.max(width, height) > maxShare * frame.height || Math.abs(width - height) > skewShare * width) return false;
  const ink = inkOf(frame, grow(region, 2));
  const middle = [0.42, 0.5, 0.58];
  const core = middle.flatMap((y) =>
    middle.map((x) => Math.floor(y * ink.height) * ink.width + Math.floor(x * ink.width)),
  );
  return width >= minPx && core.every((at) => ink.strength[at]! < hollowLevels);
}
