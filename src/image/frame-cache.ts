import type { Cache } from '../core/cache.ts';
import type { Frame } from './frame.ts';
import { frameKey } from './tiles.ts';

const caches = new WeakMap<Frame, Cache>();

/** For a frame that may come again, in this run or the next. */
export function attachCache(frame: Frame, cache: Cache): void {
  caches.set(frame, cache);
}

/** `analyse` may depend on nothing but the frame's pixels and `name`. */
export function cachedFor<T>(frame: Frame, name: string, analyse: () => T): T {
  const cache = caches.get(frame);
  if (!cache) return analyse();
  const key = keyOf(frame, name);
  const known = cache.get<T>(key);
  if (known) return known.value;
  const value = analyse();
  cache.set(key, value);
  return value;
}

export const isCachedFor = (frame: Frame, name: string): boolean => !!caches.get(frame)?.get(keyOf(frame, name));

const keyOf = (frame: Frame, name: string): string => `${name} ${frameKey(frame)}`;
