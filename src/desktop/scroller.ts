import { ignoring } from '../core/errors.ts';
import { contains, intersection, sameSize, union, whole, type Point, type Region } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import { differences } from '../image/difference.ts';
import type { Frame } from '../image/frame.ts';
import { movementBetween } from '../scene/controls/panes.ts';
import { sceneOf } from '../scene/scene.ts';
import { lengthOf, scrollBarAt } from '../scene/controls/scroll-bar.ts';
import type { EventWriter, Gesture, InputEvent, ScrollWay } from './gestures.ts';
import type { Guest } from './guest.ts';
import type { Screen, SettledFrame } from './screen.ts';

type Scroll = Gesture & { kind: 'scroll' };

/** What a gesture is delivered with. `windows` is where input may go. */
export interface Delivery {
  send: (events: InputEvent[]) => Promise<void>;
  windows: readonly Region[] | undefined;
  progress: Progress;
}

const MOVE_MS = 400; // A pane that has not moved by then is not going to.
const MIN_SCROLLED_SHARE = 1 / 16; // Of the screen's height. A clock or a caret is lower.
const NOTCH_UNITS = 5; // About three lines. A unit is the height of the screen's usual text.

/**
 * Scrolls the pane under a point, whatever has the focus. Apple's server may not pass the wheel on, so there each way
 * is tried until one is seen to work. None presses a key, which could change a list, a radio group or a number.
 */
export class Scroller {
  /** Undefined until the wheel or the guest has been seen to work. */
  private way: ScrollWay | undefined;
  /** Why the last gesture could not be delivered in any way. */
  obstacle: string | undefined;

  constructor(
    private readonly screen: Screen,
    private readonly writer: EventWriter,
    private readonly guest: Guest | undefined,
  ) {
    this.way = screen.connection.kind === 'virtualization' ? undefined : 'wheel';
  }

  async scroll(gesture: Scroll, delivery: Delivery): Promise<void> {
    this.obstacle = undefined;
    const known = gesture.way ?? this.way;
    if (known && ((await this.scrollBy(known, gesture, delivery)) || gesture.way)) return;
    this.way = undefined;
    let wasTaken = false;
    for (const way of ['guest', 'wheel', 'bar'] as const) {
      // The guest has scrolled and nothing moved, so this pane is at its end. A drag is the riskiest way.
      if (wasTaken) break;
      const outcome = await this.attempt(way, gesture, delivery);
      // A scroll bar serves one pane, and the others may still answer to the wheel.
      if (outcome === 'moved' && way !== 'bar') this.way = way;
      if (outcome === 'moved' || outcome === 'changed') return;
      wasTaken ||= outcome === 'still' && way !== 'wheel';
    }
    const remedy = this.guest
      ? 'In the guest, allow sshd-keygen-wrapper under Privacy & Security, Accessibility. Or have it always show scroll bars.'
      : 'Add "ssh" to the desktop, or have the guest always show scroll bars.';
    if (!wasTaken)
      this.obstacle = `The wheel did nothing, the guest could not be asked to scroll, and no scroll bar shows there. ${remedy}`;
  }

  /** Tries one way, and tells what came of it. `changed` is too much to try again, and too little to go by. */
  private async attempt(
    way: ScrollWay,
    gesture: Scroll,
    delivery: Delivery,
  ): Promise<'moved' | 'changed' | 'still' | 'unavailable'> {
    const { send, progress } = delivery;
    // What lights up under the pointer must not pass for scrolling.
    await send(this.writer.eventsFor({ kind: 'move', at: gesture.at }));
    const before = await this.screen.settle(progress);
    if (!(await this.scrollBy(way, gesture, delivery))) return 'unavailable';
    await this.screen.changesFrom(before.frame, MOVE_MS, progress);
    const after = await this.screen.settle(progress);
    if (movementBetween(before.frame, after.frame, after.animations)?.px) return 'moved';
    return hasChangedMuch(before.frame, after) ? 'changed' : 'still';
  }

  /** False if that way is not open here. */
  private async scrollBy(way: ScrollWay, gesture: Scroll, delivery: Delivery): Promise<boolean> {
    const { send, progress } = delivery;
    if (way === 'bar') return !gesture.modifiers?.length && this.dragThumb(gesture, delivery);
    if (way === 'wheel') return send(this.writer.eventsFor(gesture)).then(() => true);
    if (!this.guest?.scroll) return false;
    const [press, release] = this.writer.holding(gesture.modifiers);
    await send([...press, ...this.writer.eventsFor({ kind: 'move', at: gesture.at })]);
    const wasPermitted = await this.guest.scroll(gesture.direction, gesture.notches, progress);
    this.screen.noteInput();
    await send(release);
    return wasPermitted;
  }

  private async dragThumb({ at, direction, notches }: Scroll, { send, windows, progress }: Delivery): Promise<boolean> {
    const { frame } = await this.screen.settle(progress);
    const axis = direction === 'up' || direction === 'down' ? 'y' : 'x';
    const scene = sceneOf(frame);
    // A press outside the dialog or the window would close it, or bring another to the front.
    const front = await this.guest
      ?.foreground(whole(frame), progress)
      .catch(ignoring('COMMAND_FAILED', 'DESKTOP_UNAVAILABLE'));
    const holders = [scene.dialog() ?? whole(frame), ...(windows ?? []), ...(front?.windows ?? [])];
    const bounds = holders.filter((each) => contains(each, at)).reduce(intersection, whole(frame));
    const bar = scrollBarAt(frame, at, axis, bounds, scene.unit);
    if (!bar) return false;
    const { thumb, track, across } = bar;
    const point = (along: number): Point => (axis === 'y' ? { x: across, y: along } : { x: along, y: across });
    const wanted = Math.ceil((notches * NOTCH_UNITS * scene.unit * lengthOf(thumb)) / lengthOf(track));
    const from = (thumb.from + thumb.to) >> 1;
    const to =
      direction === 'down' || direction === 'right'
        ? Math.min(from + wanted, track.to - 1)
        : Math.max(from - wanted, track.from);
    await send(this.writer.eventsFor({ kind: 'drag', from: point(from), to: point(to) }));
    await send(this.writer.eventsFor({ kind: 'move', at }));
    return true;
  }
}

function hasChangedMuch(before: Frame, after: SettledFrame): boolean {
  const changed = sameSize(before, after.frame)
    ? differences(before, after.frame, { layers: [{ regions: after.animations, count: false }] })
    : [];
  return changed.length > 0 && changed.reduce(union).height > MIN_SCROLLED_SHARE * after.frame.height;
}
