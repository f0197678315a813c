// tsx apps.ts FOLDER saves pages of real apps there, in many languages. The benchmarks of the reader use other apps.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { launchBrowser } from '../../../bench/lib/browser.ts';
import { signIn } from '../../../bench/lib/real-screens.ts';
import { withWebApp } from '../../../bench/lib/web-apps.ts';
import { saveScreen } from './screen.ts';

const LOCALES = ['en-US', 'de-DE', 'ru-RU', 'el-GR', 'pl-PL', 'tr-TR', 'uk-UA', 'fr-FR', 'cs-CZ', 'lv-LV', 'ja-JP'];
const APPS = {
  django: {
    login: ['/admin/login/', '#id_username', '#id_password'],
    paths: ['/admin/', '/admin/auth/user/', '/admin/auth/user/2/change/', '/admin/password_change/'],
  },
  gitea: {
    login: ['/user/login', '#user_name', '#password'],
    paths: ['/repo/create', '/-/admin/config', '/-/admin/users', '/-/admin/monitor/cron', '/user/settings', '/issues'],
  },
  wagtail: {
    login: ['/admin/login/', '#id_username', '#id_password'],
    paths: ['/admin/pages/3/edit/', '/admin/account/', '/admin/groups/edit/1/', '/admin/users/'],
  },
};

const folder = process.argv[2]!;
mkdirSync(folder, { recursive: true });
const browser = await launchBrowser();
for (const [app, { login, paths }] of Object.entries(APPS)) {
  if (existsSync(join(folder, `${app}-${LOCALES.at(-1)}-${paths.length - 1}.json`))) continue;
  await withWebApp(app, async (url: string) => {
    for (const [turn, locale] of LOCALES.entries()) {
      const page = await browser.newPage({
        viewport: { width: 1280, height: 1200 },
        locale,
        colorScheme: turn % 2 ? 'dark' : 'light',
        deviceScaleFactor: turn % 5 === 4 ? 2 : 1,
      });
      await signIn(page, url, login);
      for (const [index, path] of paths.entries()) {
        await page.goto(url + path + (app === 'gitea' ? `?lang=${locale}` : ''));
        await page.waitForTimeout(500);
        await saveScreen(page, join(folder, `${app}-${locale}-${index}`), false);
      }
      await page.close();
    }
  });
}
await browser.close();
