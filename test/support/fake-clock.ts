import { setImmediate } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { clock } from '../../src/core/clock.ts';

const TICK_MS = 0.001; // Two readings of the clock never agree, as with a real one.

/** For one test, time passes only while the agent waits, and the wait costs nothing. */
export function useFakeClock() {
  const real = { ...clock };
  const timers = new Set();
  let now = 1_000_000;
  onTestFinished(() => void Object.assign(clock, real));
  return Object.assign(clock, {
    now: () => (now += TICK_MS),
    after(ms, fire) {
      const timer = { time: now + ms, fire };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    async sleep(ms, early) {
      let isOver = false;
      const end = () => (isOver = true);
      const cancel = clock.after(ms, end);
      early.then(end, end);
      for (await setImmediate(); !isOver; await setImmediate()) {
        const next = [...timers].reduce((first, each) => (each.time < first.time ? each : first));
        timers.delete(next);
        now = Math.max(now, next.time);
        await next.fire();
      }
      cancel();
      return Promise.race([early, undefined]);
    },
  });
}
