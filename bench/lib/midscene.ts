import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { Progress } from '../../src/core/progress.ts';
import { encodePng } from '../../src/image/image-file.ts';
import { PROVIDERS } from '../../src/vm/providers.ts';
import { FLOW } from './flow.ts';
import { requirePeer } from './peers.ts';

const DISPLAY = { width: 1280, height: 800 };

/** Runs the flow with Midscene on a desktop like Deskhand's. Its model answers at once, from `points`. Returns its calls. */
export async function runMidscene(url, points, folder) {
  let [calls, answer] = [0, ''];
  const model = createServer(async (request, response) => {
    await json(request);
    calls++;
    response.setHeader('content-type', 'application/json');
    response.end(
      JSON.stringify({ choices: [{ message: { role: 'assistant', content: answer }, finish_reason: 'stop' }] }),
    );
  });
  await once(model.listen(0, '127.0.0.1'), 'listening');
  process.env.MIDSCENE_RUN_DIR = folder;
  const [{ Agent }, { defineActionsFromInputPrimitives }] = ['@midscene/core/agent', '@midscene/core/device'].map(
    (name) => requirePeer(name),
  );
  const progress = new Progress();
  const desktop = await PROVIDERS.local.start({ provider: 'local', display: DISPLAY }, process.env, progress);
  try {
    await desktop.guest.openUrl(url, progress);
    await desktop.screen.settle(progress, 1000);
    const tap = (at) => desktop.input.perform([{ kind: 'click', at, button: 'left', count: 1 }], progress);
    const device = {
      interfaceType: 'computer',
      size: async () => DISPLAY,
      screenshotBase64: async () =>
        `data:image/png;base64,${(await encodePng(desktop.screen.last)).toString('base64')}`,
      actionSpace: () => defineActionsFromInputPrimitives({ pointer: { tap } }),
    };
    const modelConfig = {
      MIDSCENE_MODEL_BASE_URL: `http://127.0.0.1:${model.address().port}/v1`,
      MIDSCENE_MODEL_API_KEY: 'none',
      MIDSCENE_MODEL_NAME: 'script',
      MIDSCENE_MODEL_FAMILY: 'qwen3-vl',
    };
    const agent = new Agent(device, { modelConfig, cache: { id: 'flow' }, autoPrintReportMsg: false });
    for (const [index, { click, see }] of FLOW.entries()) {
      const [x, y] = [(1000 * points[index].x) / DISPLAY.width, (1000 * points[index].y) / DISPLAY.height].map(
        Math.round,
      );
      answer = JSON.stringify({ bbox: [x - 5, y - 5, x + 5, y + 5] });
      await agent.aiTap(click);
      answer = '<thought>Yes.</thought><data-json>{"StatementIsTruthy":true,"result":true}</data-json>';
      await agent.aiAssert(`The page says "${see}"`);
    }
    await agent.destroy();
    return calls;
  } finally {
    model.close();
    await desktop.close();
  }
}
