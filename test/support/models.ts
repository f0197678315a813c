import { serve } from './http.ts';

const SCREEN = { width: 1280, height: 800 };

/**
 * A server that speaks Ollama's API and OpenAI's, and answers from a script. The navigator takes the next of `moves`;
 * `click ID` there stands for a click on that element of `app`.
 */
export async function startModels(app, api = 'ollama') {
  const models = {
    moves: [],
    verifier: () => ({ verdict: 'pass' }),
    reasoner: () => 'no JSON',
    requests: [],
    config: undefined,
  };
  const navigate = ({ images }) => {
    const move = models.moves.shift() ?? 'finished()';
    const [, id] = /^click (\S+)$/.exec(move) ?? [];
    if (!id) return `Thought: Next.\nAction: ${move}`;
    const [[x, y], image] = [app.places[id], images.at(-1)];
    const point = [(x * image.readUInt32BE(16)) / SCREEN.width, (y * image.readUInt32BE(20)) / SCREEN.height].map(
      Math.round,
    );
    return `Thought: I will click the ${id} control.\nAction: click(start_box='(${point})')`;
  };
  const url = await serve(async ({ path, body }, response) => {
    response.setHeader('content-type', 'application/json');
    if (body === undefined) return response.writeHead(404).end('{}');
    if (path === '/api/show') return response.end('{"capabilities":["completion","vision"]}');
    const parts = body.messages.flatMap(({ content, images = [] }) => [
      ...(Array.isArray(content) ? content : [{ text: content }]),
      ...images.map((data) => ({ image_url: { url: data } })),
    ]);
    const request = {
      role: body.model,
      body,
      text: parts.map((part) => part.text ?? '').join('\n'),
      images: parts
        .filter((part) => part.image_url)
        .map((part) => Buffer.from(part.image_url.url.replace(/^data:.*,/, ''), 'base64')),
    };
    models.requests.push(request);
    const answer = await (request.role === 'navigator' ? navigate(request) : models[request.role](request));
    const message = {
      role: 'assistant',
      content: typeof answer === 'string' ? answer : JSON.stringify({ observed: 'Scripted.', ...answer }),
    };
    response.end(
      JSON.stringify(
        path === '/api/chat'
          ? { message, done: true, done_reason: 'stop' }
          : { choices: [{ message, finish_reason: 'stop' }] },
      ),
    );
  });
  models.config = (...roles) =>
    Object.fromEntries(roles.map((role) => [role, { api, url: api === 'openai' ? `${url}/v1` : url, model: role }]));
  return models;
}

export const CREATE_MOVES = ['click add', 'click customer', "type(content='Acme')", 'click save', 'finished()'];
