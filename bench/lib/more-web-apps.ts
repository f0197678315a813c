// Web apps that only the corpus of screens uses. Each prepares `folder`, and returns the command that serves it.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../../src/vm/host.ts';
import { installed, peer } from './peers.ts';

const SMALL_APPS =
  'datasette==0.65.* sqlite-web==0.8.* optuna-dashboard==0.21.* locust==2.49.* tensorboard==2.22.*'.split(' ');
const small = (program) =>
  installed(
    `small-apps/bin/${program}`,
    ['python3', '-m', 'venv', 'small-apps'],
    ['small-apps/bin/pip', 'install', '-q', ...SMALL_APPS],
  );
const fromConda = (name) =>
  installed(`${name}/bin/${name}`, ['micromamba', 'create', '-qy', '-p', peer(name), '-c', 'conda-forge', name]);
const CUSTOMERS = ['Acme', 'Globex', 'Initech', 'Umbrella', 'Hooli', 'Soylent'];

const SHOP = `import sqlite3
db = sqlite3.connect('shop.db')
db.execute('create table customers (id integer primary key, name text, city text)')
db.execute('create table orders (id integer primary key, customer integer references customers, total real, paid boolean, note text)')
for n, name in enumerate(${JSON.stringify(CUSTOMERS)}):
    db.execute('insert into customers values (?, ?, ?)', (n, name, ['Lisbon', 'Oslo'][n % 2]))
    db.execute('insert into orders values (?, ?, ?, ?, ?)', (n, n, 17.5 * n, n % 2, 'By air'))
db.commit()`;
const STUDIES = `import optuna
for name in ['boiler', 'pump', 'valve']:
    study = optuna.create_study(study_name=name, storage='sqlite:///studies.db', sampler=optuna.samplers.RandomSampler(1))
    study.optimize(lambda trial: trial.suggest_float('heat', 0, 9) * trial.suggest_int('stages', 1, 4), n_trials=8)`;

const RUNS = `from tensorboard.summary import Writer
for rate, name in enumerate(['boiler', 'pump', 'valve'], 1):
    writer = Writer('runs/' + name)
    for step in range(30):
        writer.add_scalar('loss', 1 / (1 + rate * step), step)
    writer.close()`;

export const MORE_APPS = {
  async datasette(_folder, port, run) {
    await run('python3', ['-c', SHOP]);
    return [await small('datasette'), 'shop.db', '--port', `${port}`];
  },
  async 'sqlite-web'(_folder, port, run) {
    await run('python3', ['-c', SHOP]);
    return [await small('sqlite_web'), 'shop.db', '--no-browser', '--port', `${port}`];
  },
  async optuna(_folder, port, run) {
    const program = await small('optuna-dashboard');
    await run(peer('small-apps/bin/python'), ['-c', STUDIES]);
    return [program, 'sqlite:///studies.db', '--port', `${port}`];
  },
  async locust(folder, port) {
    const idle =
      'from locust import User, constant, task\nclass Idle(User):\n    wait_time = constant(5)\n    @task\n    def rest(self): pass\n';
    writeFileSync(join(folder, 'locustfile.py'), idle);
    return [await small('locust'), '--class-picker', '--web-host', '127.0.0.1', '--web-port', `${port}`];
  },
  async prefect(_folder, port) {
    const install = ['prefect/bin/pip', 'install', '-q', 'prefect==3.10.*'];
    const program = await installed('prefect/bin/prefect', ['python3', '-m', 'venv', 'prefect'], install);
    const offline = ['PREFECT_SERVER_ANALYTICS_ENABLED=false', 'DO_NOT_TRACK=1', 'PREFECT_UI_API_URL=/api'];
    return ['env', ...offline, program, 'server', 'start', '--no-services', '--host', '127.0.0.1', '--port', `${port}`];
  },
  async tensorboard(_folder, port, run) {
    const program = await small('tensorboard');
    await run(peer('small-apps/bin/python'), ['-c', RUNS]);
    return [program, '--logdir', 'runs', '--load_fast', 'false', '--host', '127.0.0.1', '--port', `${port}`];
  },
  async pgadmin(folder, port) {
    const install = ['pgadmin/bin/pip', 'install', '-q', 'pgadmin4==9.*'];
    const program = await installed('pgadmin/bin/pgadmin4', ['python3', '-m', 'venv', 'pgadmin'], install);
    const settings = `SERVER_MODE = UPGRADE_CHECK_ENABLED = MASTER_PASSWORD_REQUIRED = USE_OS_SECRET_STORAGE = False
DEFAULT_SERVER_PORT = ${port}`;
    writeFileSync(join(folder, 'config_local.py'), settings);
    return ['env', `PYTHONPATH=${folder}`, program];
  },
  async mailpit(_folder, port) {
    const addresses = ['--listen', `127.0.0.1:${port}`, '--smtp', `127.0.0.1:${await freePort()}`];
    return [await fromConda('mailpit'), ...addresses, '--disable-version-check', '--smtp-disable-rdns'];
  },
  async verdaccio(folder, port) {
    const install = [
      'npm',
      'install',
      '--prefix',
      'verdaccio',
      '--no-audit',
      '--no-fund',
      '--ignore-scripts',
      'verdaccio@6',
    ];
    const config = {
      storage: './storage',
      auth: { htpasswd: { file: './users' } },
      web: { gravatar: false },
      packages: { '**': { access: '$all', publish: '$all' } },
    };
    writeFileSync(join(folder, 'config.yaml'), JSON.stringify(config));
    const program = await installed('verdaccio/node_modules/.bin/verdaccio', install);
    return [program, '--config', 'config.yaml', '--listen', `127.0.0.1:${port}`];
  },
  async dokuwiki(folder, port) {
    const root = join(folder, 'wiki');
    cpSync('/usr/share/dokuwiki', root, { recursive: true, dereference: true });
    cpSync('/etc/dokuwiki', join(root, 'conf'), { recursive: true, dereference: true });
    cpSync('/var/lib/dokuwiki/data', join(root, 'data'), { recursive: true, dereference: true });
    mkdirSync(join(root, 'data/log'), { recursive: true });
    writeFileSync(join(root, 'inc/preload.php'), `<?php define('DOKU_CONF', '${root}/conf/');`);
    const settings = { savedir: `'${root}/data'`, useacl: 0, updatecheck: 0, dnslookups: 0 };
    const lines = Object.entries(settings).map(([key, value]) => `$conf['${key}'] = ${value};`);
    writeFileSync(join(root, 'conf/local.php'), `<?php ${lines.join('\n')}`);
    return ['php', '-d', 'opcache.enable_cli=1', '-S', `127.0.0.1:${port}`, '-t', root];
  },
};

const send = (url, body, method = 'POST') =>
  fetch(url, { method, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });

/** These give a running app something to show. */
export const SEEDS = {
  async prefect(url) {
    for (const [value, name] of CUSTOMERS.entries())
      await send(`${url}/api/variables/`, { name: `${name.toLowerCase()}_limit`, value, tags: ['billing'] });
  },
  async mailpit(url) {
    for (const name of CUSTOMERS)
      await send(`${url}/api/v1/send`, {
        From: { Email: `${name.toLowerCase()}@example.test`, Name: name },
        To: [{ Email: 'billing@example.test' }],
        Subject: `Your invoice from ${name}`,
        Text: 'It is due in thirty days.',
      });
  },
  async verdaccio(url) {
    for (const name of ['harbour-tides', 'harbour-cranes']) {
      const file = `${name}-1.0.0.tgz`;
      const version = {
        name,
        version: '1.0.0',
        description: 'Tools for a port',
        dist: { tarball: `${url}/${name}/-/${file}` },
      };
      const manifest = { name, 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } };
      await send(`${url}/${name}`, { ...manifest, _attachments: { [file]: { data: 'AAAA', length: 3 } } }, 'PUT');
    }
  },
};
