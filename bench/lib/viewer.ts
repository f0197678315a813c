// A person at a VNC viewer: moves the pointer, clicks and types, and looks at the screen between actions.
import { setTimeout } from 'node:timers/promises';
import { parseChord } from '../../src/core/keys.ts';
import { Progress } from '../../src/core/progress.ts';
import { connectDesktop } from '../../src/desktop/desktop.ts';
import { parseVncUrl } from '../../src/language/desktop-config.ts';

const PATIENCE_MS = 1500;

export async function connectViewer(url, lookMs = 500) {
  const progress = new Progress();
  const desktop = await connectDesktop(parseVncUrl(url), progress);
  const send = async (gesture, quietMs = lookMs) => {
    const receipt = await desktop.input.perform([gesture], progress);
    if (receipt.status !== 'executed') throw receipt.cause;
    await desktop.screen.settle(progress, quietMs);
    // A person waits for a click to do something.
    if (gesture.kind !== 'click' || desktop.screen.reacted) return;
    await desktop.screen.changesFrom(desktop.screen.last, PATIENCE_MS, progress);
    await desktop.screen.settle(progress, quietMs);
  };
  const pointAt = ([x, y]) => ({ x: Math.round(x), y: Math.round(y) });
  const move = (place) => send({ kind: 'move', at: pointAt(place) }, 150);
  return {
    desktop,
    move,
    async click(place, count = 1, button = 'left') {
      await move(place);
      await send({ kind: 'click', at: pointAt(place), button, count });
    },
    scroll: (place, direction, notches) => send({ kind: 'scroll', at: pointAt(place), direction, notches }),
    press: (keys) => send({ kind: 'press', chord: parseChord(keys) }),
    async type(text) {
      for (const part of text.split(/(\n|\t)/).filter(Boolean))
        await send(
          /\n|\t/.test(part)
            ? { kind: 'press', chord: parseChord(part === '\n' ? 'enter' : 'tab') }
            : { kind: 'type', text: part },
        );
    },
    wait: setTimeout,
    close: () => desktop.close(),
  };
}

/** The addresses that `deskhand record --json` or `studio --json` prints first. */
export function addressesOf(child) {
  return new Promise((resolve, reject) => {
    child.stdout.once('data', (line) => resolve(JSON.parse(line)));
    const ended = ({ all }) => reject(new Error(all));
    child.then(ended, ended);
  });
}
