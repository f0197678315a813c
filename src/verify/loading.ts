import { bottom, centre, contains, grow, overlaps, type Region } from '../core/geometry.ts';
import { colourDistance } from '../vision/frame.ts';
import { inkOf } from '../vision/ink.ts';
import type { View } from '../vision/targets/narrow.ts';

const LOADING_TEXT =
  /^\W*(still )?(loading|please wait|one moment|just a moment|fetching|connecting)(\W*$|[^.…]{0,30}(\.\.|…))/i;
const BROWSER_ERROR =
  /^(This (page isn.t working|site can.t be reached)|HTTP ERROR \d{3}|Aw, Snap|Safari Can.t (Open|Find|Connect)|(50\d )?(Internal Server Error|Bad Gateway|Service Unavailable)$)/i;
const ADDRESS = /:\/\/|about:|localhost|\w\.\w+(:\d+|\/|$)|^File\b.*\//;

/** What on the screen says that the app is not ready, if anything does. */
export async function signOfLoading(view: View, animations: readonly Region[]): Promise<string | undefined> {
  const middle = middleOf(view.bounds, 0.15, 0.15);
  if (animations.some((region) => contains(middle, centre(region)) && isSpinner(view, region)))
    return 'a spinner is turning';
  const inTab = (region: Region): boolean =>
    bottom(region) < 0.06 * view.frame.height && region.x < 0.8 * view.frame.width;
  if (animations.some(inTab)) return "the browser's tab has a spinner";
  const lines = await view.reader.read(view.frame, view.bounds, view.progress);
  const notice = lines.find(({ text }) => LOADING_TEXT.test(text));
  return notice && `it says "${notice.text}"`;
}

/** What the page says, if it is one that a browser shows in place of the app. */
export async function browserError(view: View): Promise<string | undefined> {
  return (await view.reader.read(view.frame, view.bounds, view.progress)).find(({ text }) => BROWSER_ERROR.test(text))
    ?.text;
}

/**
 * `blank`: no text of the page's own. `shell`: menus around an empty middle, as an app looks before its data arrives.
 * `sparse`: a little text near an edge, which may be all there is.
 */
export async function fullnessOf(view: View): Promise<'blank' | 'shell' | 'sparse' | 'full'> {
  const { frame, bounds } = view;
  const isScreenful = bounds.height > 0.6 * frame.height;
  const lines = (await view.reader.read(frame, bounds, view.progress)).filter(({ text }) =>
    /[\p{L}\p{N}]{2}/u.test(text),
  );
  const addressBar = lines.findLast(
    ({ text, box }) => isScreenful && box.y < bounds.y + 0.12 * bounds.height && ADDRESS.test(text),
  );
  const page = lines.filter(
    ({ box }) =>
      !isScreenful ||
      (contains(middleOf(bounds, 0, 0.04, 0.03), centre(box)) && box.y > (addressBar ? bottom(addressBar.box) : 0)),
  );
  if (page.length === 0) return 'blank';
  if (!isScreenful || page.some(({ box }) => overlaps(middleOf(bounds, 0.22, 0.1, 0.19), box))) return 'full';
  // Menus have a panel of their own, where a short page stands on the same ground as the empty middle.
  const ground = inkOf(frame, middleOf(bounds, 0.4, 0.4)).background;
  const onPanels = page.every(({ box }) => colourDistance(inkOf(frame, box).background, ground) > 4);
  return page.length >= (onPanels ? 4 : 10) ? 'shell' : 'sparse';
}

function middleOf({ x, y, width, height }: Region, side: number, foot: number, head = foot): Region {
  const [across, down] = [Math.round(side * width), Math.round(head * height)];
  return { x: x + across, y: y + down, width: width - 2 * across, height: height - down - Math.round(foot * height) };
}

/** Small, round and hollow. */
function isSpinner({ frame }: View, region: Region): boolean {
  const { width, height } = region;
  if (Math.max(width, height) > 0.2 * frame.height || Math.abs(width - height) > 0.25 * width || width < 10)
    return false;
  const ink = inkOf(frame, grow(region, 2));
  const core = [0.42, 0.5, 0.58].flatMap((down) =>
    [0.42, 0.5, 0.58].map(
      (across) => ink.strength[Math.floor(down * ink.height) * ink.width + Math.floor(across * ink.width)]!,
    ),
  );
  return core.every((level) => level < 64);
}
