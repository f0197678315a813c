import { intersection, union, whole, type Region } from '../core/geometry.ts';
import type { SettledFrame } from '../desktop/screen.ts';
import { masked, type Frame } from '../vision/frame.ts';
import type { View } from '../vision/targets/narrow.ts';
import type { Context } from './context.ts';
import { despiteCuts } from './reconnect.ts';

/** Where input may land. */
export interface Place {
  windows: Region[];
  /** Set while none of the suite's apps is in front. */
  obstacle?: string;
}

/** A fresh, settled frame, and the part of it that the suite's `window` allows. */
export interface Sight extends View, Place {
  time: number;
  animations: Region[];
}

export async function perceive(context: Context, quietMs?: number): Promise<Sight> {
  const { desktop, progress } = context;
  return sightOf(context, await despiteCuts(context, () => desktop.screen.settle(progress, quietMs)));
}

export async function sightOf(context: Context, { frame, animations }: SettledFrame): Promise<Sight> {
  const { reader, progress } = context;
  const time = performance.now();
  const { windows, obstacle } = await placeNow(context);
  return { frame, animations, time, windows, obstacle, bounds: windows.reduce(union), reader, progress };
}

/** Asks the guest what is in front. */
export async function placeNow({ suite, desktop, pins, progress }: Context): Promise<Place> {
  const [{ apps, region }, screen] = [suite.window, whole(desktop.screen.size)];
  const allowed = intersection(region ?? screen, screen);
  if (!apps) return { windows: [allowed] };
  const front = await desktop.guest?.foreground(screen, progress);
  const obstacle = pins.obstacle(apps, front);
  return obstacle
    ? { windows: [allowed], obstacle }
    : { windows: front!.windows.map((each) => intersection(each, allowed)) };
}

/** What a model may be shown of a sight. */
export function shownOf({ curtain }: Context, { frame, bounds }: View): Promise<Frame> {
  return curtain.cover(masked(frame, bounds));
}
