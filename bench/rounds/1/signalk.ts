// The admin UI of the Signal K server for boats: React, with CoreUI and Bootstrap.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { execa } from 'execa';
import { installed } from '../../lib/peers.ts';
import { USER, withServer } from '../../lib/web-apps.ts';

const connection = (id, filename) => ({
  id,
  enabled: false,
  pipeElements: [
    { type: 'providers/simple', options: { type: 'FileStream', subOptions: { dataType: 'NMEA0183', filename } } },
  ],
});

const SETTINGS = {
  mdns: false,
  interfaces: { appstore: false, mfd_webapp: false, 'nmea-tcp': false, tcp: false, wasm: false },
  pipedProviders: [connection('old-plotter', 'plotter.log'), connection('masthead', 'wind.log')],
  security: { strategy: './tokensecurity' },
};

// No setting keeps the server on loopback, or from searching the network for instruments.
const launcher = (
  server,
) => `require('${server}/ports').getPrimaryPort = () => ({ host: '127.0.0.1', port: process.env.PORT });
require('${server}/discovery').runDiscovery = () => {};
new (require('${server}'))().start();`;

export async function start(folder, work) {
  // The server looks for its admin UI in its own node_modules.
  const install = [
    'npm',
    'install',
    '--prefix',
    'signalk',
    '--install-strategy=shallow',
    '--no-audit',
    '--ignore-scripts',
  ];
  const server = await installed('signalk/node_modules/signalk-server/dist', [...install, 'signalk-server@2.23.0']);
  const password = createRequire(join(server, 'index.js'))('bcryptjs').hashSync(USER.password, 4);
  const users = [
    { username: USER.name, type: 'admin', password },
    { username: 'quentin', type: 'readonly', password },
    { username: 'olga', type: 'readonly', password },
  ];
  writeFileSync(join(folder, 'settings.json'), JSON.stringify(SETTINGS));
  writeFileSync(join(folder, 'security.json'), JSON.stringify({ secretKey: 'bench', users, devices: [] }));
  writeFileSync(join(folder, 'start.cjs'), launcher(server));
  const env = { HOME: folder, SIGNALK_NODE_CONFIG_DIR: folder, SIGNALK_DISABLE_SERVER_UPDATES: '1' };
  return withServer(
    (port) => execa('node', ['start.cjs'], { cwd: folder, env: { ...env, PORT: `${port}` }, reject: false }),
    (url) => work({ url: `${url}/admin/`, folder }),
  );
}

export function facts({ folder }) {
  const read = (file) => JSON.parse(readFileSync(join(folder, file), 'utf8'));
  const vessel = (path) => read('baseDeltas.json')[0].updates[0].values.find((each) => each.path === path)?.value;
  const connections = read('settings.json').pipedProviders;
  const added = connections.at(-1);
  const { type, subOptions } = added.pipeElements[0].options;
  const { routes, waypoints } = read('plugin-config-data/resources-provider.json').configuration.standard;
  return [
    [
      [vessel('').name, vessel('').communication?.callsignVhf, vessel('design.aisShipType')?.name],
      ['Sjöjungfrun', 'SFB-4071', 'Sailing'],
    ],
    [
      [vessel('design.draft')?.maximum, vessel('design.airHeight')],
      [1.85, 16.4],
    ],
    [read(`applicationData/users/${USER.name}/unitpreferences/1.0.0.json`).activePreset, 'nautical-imperial-uk'],
    [connections.map(({ id }) => id), ['masthead', 'regatta-replay']],
    [
      [added.enabled, type, subOptions],
      [false, 'FileStream', { dataType: 'SignalK', filename: 'regatta.log', overrideTimestamp: true }],
    ],
    [
      [routes, waypoints],
      [true, false],
    ],
    [
      read('security.json').users.map((user) => `${user.username} ${user.type}`),
      ['harriet admin', 'quentin readonly', 'olga admin'],
    ],
  ];
}
