// npm run corpus [-- APP...] takes the screens of every app, or of those named. A look that has been taken is kept.
import { execa } from 'execa';
import { seeded } from '../lib/random.ts';
import { DESKTOP_APPS, DESKTOP_PACKAGES } from './desktop-apps.ts';
import { walkDesktopApp } from './desktop-walk.ts';
import { screensIn } from './truth.ts';
import { walkWebApp, WEB_APPS } from './web-walk.ts';

const LOOKS = [
  ['light', 1],
  ['dark', 1],
  ['light', 2],
];
const WEB_PACKAGES = ['mediawiki', 'dokuwiki', 'php-cli', 'php-sqlite3', 'php-intl', 'php-xml'];
// These hold for each look. An app of many small programs has a look for each.
const LIMITS = { screens: 12, seconds: 40 };
const PROGRAM_LIMITS = { screens: 4, seconds: 6 };

const apps = process.argv.length > 2 ? process.argv.slice(2) : Object.keys({ ...DESKTOP_APPS, ...WEB_APPS });
await execa('bash', ['vm/setup-linux.sh', ...DESKTOP_PACKAGES, ...WEB_PACKAGES], { stdio: 'inherit' });
for (const app of apps) {
  if (!(app in DESKTOP_APPS || app in WEB_APPS)) throw new Error(`The corpus has no app ${app}.`);
  const random = seeded([...app].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) % 2 ** 31, 0));
  const programs = DESKTOP_APPS[app]?.slice(2).length ?? 1;
  const taken = screensIn(app).map(({ file }) => file);
  const looks = Array.from({ length: Math.max(LOOKS.length, programs) }, (_, turn) => {
    const [theme, scale] = LOOKS[turn % LOOKS.length];
    return { name: `${turn}-${theme}-${scale}x`, theme, scale, turn };
  }).filter(({ name }) => !taken.some((file) => file.includes(`/${name}-`)));
  const walk = { random, visited: new Set(), ...(programs > 1 ? PROGRAM_LIMITS : LIMITS) };
  if (app in WEB_APPS && looks.length > 0) await walkWebApp(app, looks, walk);
  for (const look of app in DESKTOP_APPS ? looks : [])
    console.log(app, look.name, await walkDesktopApp(app, look, walk));
}
