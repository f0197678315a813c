import { startPageProxy } from '../lib/page-proxy.ts';

/**
 * `serve` runs a fresh copy of the app while its callback works. `seed` fills the app, and gives a script for its pages.
 * `flush` gives the steps after which the browser has sent all its changes. `facts` lists what the app has stored.
 */
export const webFlowApp =
  (serve, { seed, login, flush, facts }) =>
  (change, work) =>
    serve(async (url, folder) => {
      const script = await seed({ ...change, url, folder });
      const proxy = await startPageProxy(url, { delayMs: change.delayMs, script, answers: change.hasNavigator });
      const open = (path, see) => ({ open: proxy.url + path, see, timeout: '60s' });
      const hooks = { beforeAll: login?.(open), afterAll: flush?.(open) };
      const stepsBefore = ({ from }) => [open(...from)];
      return work({ hooks, stepsBefore, folder, where: proxy.where, facts: () => facts(folder, url) }).finally(
        proxy.close,
      );
    });
