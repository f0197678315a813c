// The administration pages of Apache Airflow, a scheduler of workflows: React with Chakra UI.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { installed } from '../../lib/peers.ts';
import { USER, withServer } from '../../lib/web-apps.ts';

const SEEDS = {
  variables: [
    { key: 'batch_size', value: '500', description: 'Rows in one load' },
    { key: 'legacy_bucket', value: 'harbour-old', description: 'No longer used' },
    { key: 'region', value: 'north', description: 'Sales region' },
  ],
  pools: [
    { name: 'reports', slots: 4, description: 'Monthly reports', include_deferred: false },
    { name: 'scratch', slots: 2, description: 'Experiments', include_deferred: false },
  ],
  connections: [
    { connection_id: 'archive', conn_type: 'fs', description: 'Old exports' },
    { connection_id: 'warehouse', conn_type: 'generic', host: 'warehouse.example.test', port: 5432 },
  ],
};

/** Logs in, and returns a function that calls the API. */
async function client(url) {
  async function call(path, data, sent = {}) {
    const headers = { 'Content-Type': 'application/json', ...sent };
    const response = await fetch(`${url}/${path}`, {
      method: data ? 'POST' : 'GET',
      headers,
      body: JSON.stringify(data),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }
  const login = await call('auth/token', { username: USER.name, password: USER.password });
  return (path, data?) => call(`api/v2/${path}`, data, { Authorization: `Bearer ${login.access_token}` });
}

export async function start(folder, work) {
  const install = ['airflow/bin/pip', 'install', '-q', 'apache-airflow==3.4.1'];
  const program = await installed('airflow/bin/airflow', ['python3', '-m', 'venv', 'airflow'], install);
  const passwords = join(folder, 'passwords.json');
  writeFileSync(passwords, JSON.stringify({ [USER.name]: USER.password }));
  writeFileSync(join(folder, 'variables.json'), JSON.stringify({ currency: 'EUR', region: 'south' }));
  const env = {
    HOME: folder,
    AIRFLOW_HOME: join(folder, 'airflow'),
    AIRFLOW__CORE__LOAD_EXAMPLES: 'False',
    AIRFLOW__CORE__TEST_CONNECTION: 'Disabled',
    AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS: `${USER.name}:admin`,
    AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: passwords,
  };
  const run = execa({ cwd: folder, env });
  await run(program, ['db', 'migrate']);
  return withServer(
    (port) => run(program, ['api-server', '--host', '127.0.0.1', '--port', `${port}`], { reject: false }),
    async (url) => {
      const api = await client(url);
      for (const [path, things] of Object.entries(SEEDS)) for (const thing of things) await api(path, thing);
      return work({ folder, url });
    },
  );
}

export async function facts({ url }) {
  const api = await client(url);
  const { variables } = await api('variables');
  const { pools } = await api('pools');
  const { connections } = await api('connections');
  const mailer = await api('connections/mailer');
  const extra = JSON.parse(mailer.extra);
  return [
    [
      variables.map(({ key, value }) => `${key}=${value}`).sort(),
      ['batch_size=750', 'currency=EUR', 'greeting=Grüße aus Köln', 'region=south'],
    ],
    [(await api('variables/greeting')).description, 'First line of mails'],
    [pools.map(({ name, slots }) => `${name} ${slots}`).sort(), ['default_pool 128', 'reports 16']],
    [(await api('pools/reports')).include_deferred, true],
    [connections.map((connection) => connection.connection_id).sort(), ['mailer', 'warehouse']],
    [
      [mailer.conn_type, mailer.host, mailer.login, mailer.port],
      ['smtp', 'mail.example.test', 'postmaster', 2525],
    ],
    [
      [extra.timeout, extra.disable_ssl, Boolean(extra.disable_tls)],
      [45, true, false],
    ],
  ];
}
