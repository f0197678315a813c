// A navigator that knows each move of the bundled goals, and finds its control on the screenshot with Deskhand's reader.
import { onTestFinished } from 'vitest';
import { whole } from '../../src/core/geometry.ts';
import { Progress } from '../../src/core/progress.ts';
import { loadImage } from '../../src/image/image-file.ts';
import { createReader } from '../../src/reader/readers.ts';
import { locate } from '../../src/scene/targets/locate.ts';

const TRIAL_SIZE = { width: 1280, height: 800 };
const TRIAL_PLACES = { Export: [1150, 132], Archive: [130, 712], 'Send invoice': [1130, 712], Notes: [800, 542] };
const [SETTINGS, INVOICES, SAVE] = ['Settings', 'Invoices', 'Save'].map((text) => ({ text }));
const retype = (label, text) => [{ label }, "hotkey(key='ctrl a')", `type(content='${text}')`];

/** By a word of the goal. */
export const SHOP_MOVES = {
  Northwind: [SETTINGS, ...retype('Company name', 'Northwind'), SAVE],
  French: [SETTINGS, { label: 'Language' }, { text: 'French' }, SAVE],
  'Weekly digest': [SETTINGS, { label: 'Weekly digest' }, SAVE],
  'INV-2042': [INVOICES, { text: 'Mark as paid', row: 'INV-2042' }],
  Hooli: [{ role: 'checkbox', row: 'Hooli' }, { text: 'Archive' }],
  Umbrella: [{ icon: 'add', leftOf: 'Archive' }, ...retype('Name', 'Umbrella'), ...retype('City', 'Madrid'), SAVE],
  Denver: [{ icon: 'edit', row: 'Initech' }, ...retype('City', 'Denver'), SAVE],
  'INV-2041': [INVOICES, { icon: 'more', row: 'INV-2041' }, { text: 'Void' }],
  Vandelay: [{ icon: 'more', row: 'Vandelay' }, { text: 'Delete' }, { text: 'Delete' }],
  Soylent: [
    { icon: 'more', row: 'Soylent' },
    { text: 'Change plan' },
    { label: 'Plan' },
    { text: 'Premium' },
    { text: 'Apply' },
  ],
};

/** The dialect counts in thousandths of the picture that the model is sent, which is smaller than the screen. */
const click = ({ x, y }, { width, height }) =>
  `Action: click(start_box='(${Math.round((1000 * x) / width)},${Math.round((1000 * y) / height)})')`;

/** An answer for `scriptedOllama`, in the dialect ui-tars-1.0. */
export async function shopNavigator(scripts = SHOP_MOVES) {
  const reader = await createReader();
  onTestFinished(() => reader.close());
  const left = structuredClone(scripts);
  let lastMove;
  return async ({ messages }) => {
    const prompt = messages[0].content;
    const goal = Object.keys(left).find((word) => prompt.split('Keys that')[0].includes(word));
    if (!goal) {
      const [, [x, y]] = Object.entries(TRIAL_PLACES).find(([name]) => prompt.includes(`"${name}"`));
      return click({ x, y }, TRIAL_SIZE);
    }
    // On a busy machine the page can change under a move, and the harness then does not send it.
    const wasNotDone = messages.at(-1).content.startsWith('That was not done');
    const move = (lastMove = wasNotDone ? lastMove : (left[goal].shift() ?? 'finished()'));
    if (typeof move === 'string') return `Action: ${move}`;
    const frame = await loadImage(Buffer.from(messages.findLast(({ images }) => images).images.at(-1), 'base64'));
    const { point, reason } = await locate({ frame, bounds: whole(frame), reader, progress: new Progress() }, move);
    if (point) return click(point, frame);
    // The page may be late. The harness stops a navigator that waits for nothing.
    left[goal].unshift(move);
    return `Thought: ${JSON.stringify(move)}: ${reason}\nAction: wait()`;
  };
}
