// Walks a web app's pages, menus, dialogs and tabs. The browser reaches nothing but the app.
import { launchBrowser } from '../lib/browser.ts';
import { signIn } from '../lib/real-screens.ts';
import { withWebApp } from '../lib/web-apps.ts';
import { truthOfPage } from './dom-truth.ts';
import { saveScreen, signatureOf } from './truth.ts';

const DJANGO_LOGIN = ['/admin/login/', '#id_username', '#id_password'];
const wiki = (...pages) => pages.map((page) => `/index.php?title=${page}`);

/** The walk starts from each of an app's `paths` in turn, and follows its links. */
export const WEB_APPS = {
  django: { login: DJANGO_LOGIN, paths: ['/admin/auth/user/', '/admin/auth/user/2/change/', '/admin/auth/user/add/'] },
  wagtail: {
    login: DJANGO_LOGIN,
    paths: [
      '/admin/pages/3/edit/',
      '/admin/account/',
      '/admin/groups/edit/1/',
      '/admin/users/',
      '/admin/redirects/add/',
    ],
  },
  gitea: {
    login: ['/user/login', '#user_name', '#password'],
    paths: ['/repo/create', '/user/settings', '/-/admin/users', '/-/admin/users/1/edit', '/user/settings/applications'],
  },
  trac: { paths: ['/newticket', '/query', '/admin', '/prefs', '/timeline', '/search'] },
  mediawiki: { paths: wiki('Special:RecentChanges', 'Special:Log', 'Special:Search', 'Main_Page&action=edit') },
  jupyter: { paths: ['/lab'], loadMs: 5000 },
  'node-red': { paths: ['/'], loadMs: 4000 },
  tiddlywiki: { paths: ['/#%24%3A%2FControlPanel', '/#%24%3A%2FManager', '/#%24%3A%2FAdvancedSearch'] },
  datasette: { paths: ['/shop/orders', '/shop', '/shop/customers?_facet=city'] },
  'sqlite-web': { paths: ['/orders/', '/orders/content/', '/orders/query/', '/orders/insert/', '/orders/add-column/'] },
  prefect: { paths: ['/variables', '/runs', '/settings', '/work-pools', '/concurrency-limits'], loadMs: 2500 },
  locust: { paths: ['/'] },
  dokuwiki: {
    paths: ['start&do=edit', 'start&do=search&q=wiki', 'start&do=media', 'start&do=admin&page=config'].map(
      (path) => `/doku.php?id=${path}`,
    ),
  },
  optuna: { paths: ['/dashboard', '/dashboard/studies/1/trials', '/dashboard/studies/1/trialTable'], loadMs: 2500 },
  mailpit: { paths: ['/', '/search?q=invoice'] },
  tensorboard: { paths: ['/#timeseries', '/#scalars', '/#hparams'], loadMs: 3000 },
  pgadmin: { paths: ['/browser/'], loadMs: 4000 },
  verdaccio: { paths: ['/'], loadMs: 2000 },
};

// What would end the session, or make the app reach for another host.
const AVOIDED =
  /log ?(out|off)|sign ?out|shut ?down|quit|restart|install|update|upgrade|migrat|plugin|extension|palette|test|check|start|run|send|release|download|delete|remove|help|doc|language|lang=|swagger|api\b|\.(json|csv|rss|txt)|format=|feed/i;
const WORDS = ['Harbour', 'Olga Ivey', '42', 'quarterly report', 'olga@example.test'];
const STEPS_FROM_PATH = 5;

export async function walkWebApp(app, looks, { random, screens, seconds }) {
  const { login, paths, loadMs = 600 } = WEB_APPS[app];
  const browser = await launchBrowser();
  const visited = new Set();
  let turn = 0;
  await withWebApp(app, async (url) => {
    for (const { name, theme, scale } of looks) {
      const viewport = { width: 1280, height: 800 };
      const context = await browser.newContext({ viewport, colorScheme: theme, deviceScaleFactor: scale });
      await context.route(
        (address) => address.origin !== url,
        (route) => route.abort(),
      );
      await context.addInitScript('globalThis.__name = (fn) => fn');
      const page = await context.newPage();
      context.on('page', (other) => other.close());
      if (login) await signIn(page, url, login);
      page.setDefaultTimeout(8000);
      const seen = new Set();
      const deadline = Date.now() + 1000 * seconds;
      for (let step = 0; seen.size < screens && Date.now() < deadline; step++) {
        try {
          if (step % STEPS_FROM_PATH === 0) {
            await page.goto(url + paths[turn++ % paths.length]);
            await page.waitForTimeout(loadMs);
          }
          const before = await page.evaluate(truthOfPage);
          const png = await page.screenshot();
          const truth = await page.evaluate(truthOfPage);
          const isSteady = JSON.stringify(before) === JSON.stringify(truth);
          if (isSteady && truth.controls.length > 0 && !seen.has(signatureOf(truth))) {
            seen.add(signatureOf(truth));
            saveScreen(app, `${name}-${seen.size}`, png, truth);
          }
          await act(page, truth, url, random, visited);
          await page.waitForTimeout(600);
        } catch (error) {
          // A click can start a navigation that takes the page away.
          if (process.env.VERBOSE) console.error(error.message);
        }
      }
      console.log(app, name, seen.size);
      await context.close();
    }
  }).finally(() => browser.close());
}

async function act(page, { controls: all, scale }, url, random, visited) {
  const controls = all.filter(({ isBehind, enabled }) => enabled && !isBehind);
  const click = ({ box }) =>
    page.mouse.click((box.x + Math.min(box.width, 24 * scale) / 2) / scale, (box.y + box.height / 2) / scale);
  const nameOf = ({ text, tooltip, label }) => text ?? tooltip ?? label ?? '';
  const keyOf = (control) => `${control.role} ${nameOf(control) || Math.round(control.box.x / scale)}`;
  const inputs = controls.filter(({ role }) => ['field', 'checkbox', 'radio', 'switch'].includes(role));
  const openers = controls.filter(
    (each) => !inputs.includes(each) && !visited.has(keyOf(each)) && !AVOIDED.test(nameOf(each)),
  );
  const links = await page.$$eval('a[href]', (each) => each.map(({ href }) => href.split('#')[0]));
  const link = random.pick(links.filter((href) => href.startsWith(url) && !visited.has(href) && !AVOIDED.test(href)));
  const chance = random.next();
  if (chance < 0.2 && inputs.length > 0)
    for (const input of random.shuffle(inputs).slice(0, 4)) {
      await click(input);
      if (input.role === 'field') await page.keyboard.type(random.pick(WORDS));
    }
  else if (chance < 0.33) await page.mouse.wheel(0, 550);
  else if (openers.length > 0 && (chance < 0.8 || !link)) {
    const opener = random.pick(openers);
    visited.add(keyOf(opener));
    await click(opener);
  } else if (link) {
    visited.add(link);
    await page.goto(link);
  } else await page.keyboard.press('Escape');
}
