// A navigator that is told each move and where the controls are, and a verifier that passes everything.
// They show how well flows carry over, and nothing about any model.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { seeded } from './random.ts';

const SCREEN = { width: 1280, height: 800, top: 90 };
const MAX_WAITS = 4;
const GESTURES = { click: 'click', right: 'right_single', double: 'left_double' };

/**
 * `scripts` gives the moves by the goal's sentence: `{ click | right | double: QUERY }`, `{ type }` or `{ key }`.
 * `where` gives a query's box. A click lands anywhere in the middle three fifths of that.
 */
export async function startScriptedModels(scripts, where) {
  const random = seeded(17);
  let waits = 0;
  const begun = new Set();
  async function nextAction(messages) {
    const [goal, moves = []] = [...scripts].find(([each]) => JSON.stringify(messages[0]).includes(each)) ?? [];
    // A script knows its place in one conversation only.
    if (begun.has(goal) && messages.every(({ role }) => role !== 'assistant')) return 'call_user()';
    if (goal) begun.add(goal);
    if (moves.length === 0) return 'finished()';
    const [[kind, value]] = Object.entries(moves[0]);
    if (kind === 'type') return (moves.shift(), `type(content='${value.replace('\n', '\\n')}')`);
    if (kind === 'key') return (moves.shift(), `hotkey(key='${value}')`);
    const box = typeof value === 'string' ? await where(value) : value;
    if (!box) return ++waits > MAX_WAITS ? ((waits = 0), 'call_user()') : 'wait()';
    const [x, y] = [box.x + box.width * (0.2 + 0.6 * random.next()), box.y + box.height * (0.3 + 0.4 * random.next())];
    const point = (across, down) =>
      `start_box='(${Math.round((1000 * across) / SCREEN.width)},${Math.round((1000 * down) / SCREEN.height)})'`;
    const isHidden = box.y + box.height > SCREEN.height || y < 0;
    if (isHidden)
      return `scroll(${point(SCREEN.width / 2, SCREEN.height / 2)}, direction='${y < SCREEN.top ? 'up' : 'down'}')`;
    waits = 0;
    moves.shift();
    return `${GESTURES[kind]}(${point(x, y)})`;
  }
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') return response.writeHead(404).end();
    const { model, messages } = await json(request);
    const content =
      model === 'verifier'
        ? '{ "observed": "It is so.", "verdict": "pass" }'
        : `Thought: That went well. I will now press the next thing that is needed.\nAction: ${await nextAction(messages)}`;
    response.end(JSON.stringify({ choices: [{ message: { content } }] }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const [api, url] = ['openai', `http://127.0.0.1:${server.address().port}`];
  return {
    config: {
      navigator: { api, url, model: 'navigator', dialect: 'ui-tars-1.0' },
      verifier: { api, url, model: 'verifier' },
    },
    close: () => server.close().closeAllConnections(),
  };
}
