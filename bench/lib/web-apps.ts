// Other people's web apps, installed beside the peers and started on loopback.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { freePort } from '../../src/vm/host.ts';
import { MORE_APPS, SEEDS } from './more-web-apps.ts';
import { installed, peer } from './peers.ts';

export const USER = { name: 'harriet', password: 'Tr1cky-pass!' };
const fromPypi = (program, requirement) =>
  installed(`apps/bin/${program}`, ['python3', '-m', 'venv', 'apps'], ['apps/bin/pip', 'install', '-q', requirement]);

/** Each prepares `folder`, and returns the command that serves it. */
const APPS = {
  ...MORE_APPS,
  async django(folder, port, run) {
    await run(await fromPypi('django-admin', 'django==5.2.*'), ['startproject', 'shop', '.']);
    const [python, settings] = [peer('apps/bin/python'), join(folder, 'shop/settings.py')];
    // With one key, a message that one copy of the app has signed is shown by another.
    writeFileSync(
      settings,
      `${readFileSync(settings, 'utf8')}SECRET_KEY = 'bench'\nMIDDLEWARE.insert(2, 'django.middleware.locale.LocaleMiddleware')\n`,
    );
    await run(python, ['manage.py', 'migrate']);
    const users = `from django.contrib.auth.models import User
User.objects.create_superuser('${USER.name}', 'harriet@example.test', '${USER.password}')
for name in ['Quentin Briggs', 'Olga Ivey', 'Jorge Pujol', 'Mei Tanaka']:
    first, last = name.split()
    User.objects.create(username=f'{first[0]}{last}{len(name) * 37}'.lower(), first_name=first, last_name=last)`;
    await run(python, ['manage.py', 'shell', '-c', users]);
    return [python, 'manage.py', 'runserver', '--noreload', `127.0.0.1:${port}`];
  },
  async wagtail(folder, port, run) {
    const install = ['wagtail/bin/pip', 'install', '-q', 'wagtail==7.0.*'];
    await run(await installed('wagtail/bin/wagtail', ['python3', '-m', 'venv', 'wagtail'], install), [
      'start',
      'cms',
      '.',
    ]);
    const python = peer('wagtail/bin/python');
    writeFileSync(
      join(folder, 'cms/settings/local.py'),
      'WAGTAIL_ENABLE_UPDATE_CHECK = False\nWAGTAIL_GRAVATAR_PROVIDER_URL = None\n',
    );
    await run(python, ['manage.py', 'migrate']);
    const admin = `from django.contrib.auth.models import User
User.objects.create_superuser('${USER.name}', 'harriet@example.test', '${USER.password}')`;
    await run(python, ['manage.py', 'shell', '-c', admin]);
    return [python, 'manage.py', 'runserver', '--noreload', `127.0.0.1:${port}`];
  },
  async trac(_folder, port, run) {
    const install = ['trac/bin/pip', 'install', '-q', 'trac==1.6', 'setuptools<80'];
    const admin = await installed('trac/bin/trac-admin', ['python3', '-m', 'venv', 'trac'], install);
    await run(admin, ['work', 'initenv', 'Harbour', 'sqlite:db/trac.db']);
    await run(admin, ['work', 'permission', 'add', 'anonymous', 'TRAC_ADMIN']);
    return [peer('trac/bin/tracd'), '--single-env', '--hostname', '127.0.0.1', '--port', `${port}`, 'work'];
  },
  async mediawiki(folder, port, run) {
    const [root, config] = ['/usr/share/mediawiki', join(folder, 'LocalSettings.php')];
    const options = {
      dbtype: 'sqlite',
      dbpath: folder,
      dbname: 'wiki',
      confpath: folder,
      scriptpath: '',
      pass: USER.password,
      server: `http://127.0.0.1:${port}`,
    };
    const env = { MW_CONFIG_FILE: config };
    await run(
      'php',
      [
        `${root}/maintenance/install.php`,
        ...Object.entries(options).map(([key, value]) => `--${key}=${value}`),
        'Harbour',
        USER.name,
      ],
      { env },
    );
    writeFileSync(config, `${readFileSync(config, 'utf8')}\n$wgCacheDirectory = false;\n$wgEnableEmail = false;\n`);
    return [
      'env',
      `MW_CONFIG_FILE=${config}`,
      'php',
      '-d',
      'opcache.enable_cli=1',
      '-S',
      `127.0.0.1:${port}`,
      '-t',
      root,
    ];
  },
  async gitea(folder, port, run) {
    const gitea = await installed('gitea/bin/gitea', [
      'micromamba',
      'create',
      '-qy',
      '-p',
      peer('gitea'),
      '-c',
      'conda-forge',
      'gitea',
    ]);
    const settings = `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT=true\nWORK_PATH=${folder}\n[server]\nHTTP_ADDR=127.0.0.1\nHTTP_PORT=${port}\nDISABLE_SSH=true\nOFFLINE_MODE=true
[database]\nDB_TYPE=sqlite3\n[security]\nINSTALL_LOCK=true\n[cron.update_checker]\nENABLED=false\n`;
    writeFileSync(join(folder, 'app.ini'), settings);
    const config = ['--config', join(folder, 'app.ini')];
    await run(gitea, [...config, 'migrate']);
    const account = ['--username', USER.name, '--password', USER.password, '--email', 'harriet@example.test'];
    await run(gitea, [...config, 'admin', 'user', 'create', '--admin', '--must-change-password=false', ...account]);
    return [gitea, ...config, 'web'];
  },
  async jupyter(_folder, port) {
    const offline = [
      '--LabApp.news_url=None',
      '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
      '--LabApp.extension_manager=readonly',
    ];
    const program = await fromPypi('jupyter-lab', 'jupyterlab==4.*');
    return [
      program,
      '--no-browser',
      '--allow-root',
      '--ip=127.0.0.1',
      `--port=${port}`,
      '--IdentityProvider.token=',
      ...offline,
    ];
  },
  async tiddlywiki(folder, port) {
    const install = ['npm', 'install', '--prefix', 'tiddlywiki', '--no-audit', '--no-fund', 'tiddlywiki@5.4'];
    const program = await installed('tiddlywiki/node_modules/.bin/tiddlywiki', install);
    const languages = ['ru-RU', 'el-GR', 'pl-PL', 'de-DE', 'cs-CZ', 'fr-FR'];
    const themes = ['tiddlywiki/vanilla', 'tiddlywiki/snowwhite'];
    writeFileSync(join(folder, 'tiddlywiki.info'), JSON.stringify({ languages, themes }));
    return [program, folder, '--listen', 'host=127.0.0.1', `port=${port}`];
  },
  async 'node-red'(folder, port) {
    const install = [
      'npm',
      'install',
      '--prefix',
      'node-red',
      '--no-audit',
      '--no-fund',
      '--ignore-scripts',
      'node-red@4',
    ];
    const settings = {
      uiHost: '127.0.0.1',
      telemetry: { enabled: false },
      editorTheme: { tours: false, palette: { catalogues: [] } },
    };
    writeFileSync(join(folder, 'settings.js'), `module.exports = ${JSON.stringify(settings)}`);
    return [await installed('node-red/node_modules/.bin/node-red', install), '--userDir', folder, '--port', `${port}`];
  },
};

/** Gives `work` the address of a new instance of the app, and its folder. */
export async function withWebApp(name, work) {
  const folder = mkdtempSync(join(tmpdir(), 'dh-app-'));
  const run = execa({ cwd: folder, env: { HOME: folder } });
  const port = await freePort();
  try {
    const [program, ...args] = await APPS[name](folder, port, run);
    return await withServer(
      () => run(program, args, { reject: false }),
      async (url) => {
        await SEEDS[name]?.(url);
        return work(url, folder);
      },
      port,
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** `start` gives the process of a server on that port. */
export async function withServer(start, work, port) {
  port ??= await freePort();
  const [server, url] = [start(port), `http://127.0.0.1:${port}`];
  try {
    while (!(await fetch(url).catch(() => undefined))) {
      const ended = await Promise.race([server, setTimeout(300)]);
      if (ended) throw new Error(`The app did not start: ${ended.stderr}${ended.stdout}`);
    }
    return await work(url);
  } finally {
    server.kill();
    await server;
  }
}
