import { intersection, union, whole, type Region } from '../core/geometry.ts';
import type { Frame } from '../vision/frame.ts';
import type { View } from '../vision/targets/narrow.ts';
import type { Context } from './context.ts';

/** A fresh, settled frame, and the part of it that the suite's `window` allows. */
export interface Sight extends View {
  time: number;
  animations: Region[];
  /** Where input may land. */
  windows: Region[];
  /** Set while none of the suite's apps is in front. */
  obstacle?: string;
}

export async function perceive(context: Context, quietMs?: number): Promise<Sight> {
  const { desktop, reader, progress } = context;
  const { frame, animations } = await desktop.screen.settle(progress, quietMs);
  const time = performance.now();
  const { windows, obstacle } = await windowsOn(frame, context);
  return { frame, animations, time, windows, obstacle, bounds: windows.reduce(union), reader, progress };
}

async function windowsOn(
  frame: Frame,
  { suite, desktop, progress }: Context,
): Promise<Pick<Sight, 'windows' | 'obstacle'>> {
  const { apps, region } = suite.window;
  const allowed = intersection(region ?? whole(frame), whole(frame));
  if (!apps) return { windows: [allowed] };
  const front = await desktop.guest?.foreground(whole(frame), progress);
  const isListed = front?.names.some((name) => apps.some((app) => app.toLowerCase() === name.toLowerCase()));
  if (front?.windows.length && isListed)
    return { windows: front.windows.map((window) => intersection(window, allowed)) };
  const inFront = front ? [...new Set(front.names)].join(' or ') : 'No app';
  return { windows: [allowed], obstacle: `${inFront} is in front, but "window" allows only ${apps.join(', ')}.` };
}
