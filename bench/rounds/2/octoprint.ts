// OctoPrint, which controls a 3D printer (here its virtual one): Knockout with Bootstrap 2.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { stringify } from 'yaml';
import { installed } from '../../lib/peers.ts';
import { USER, withServer } from '../../lib/web-apps.ts';

const KEY = 'bench0123456789bench0123456789ab';
const GCODE = 'G21\nG90\nG28\nG1 Z0.2 F1200\nG1 X40 Y40 E1\nG1 X80 Y40 E2\nG1 X80 Y80 E3\nM84\n';
// These reach for the network, or show notices that depend on the date.
const DISABLED = [
  'achievements',
  'announcements',
  'discovery',
  'errortracking',
  'health_check',
  'pluginmanager',
  'softwareupdate',
  'tracking',
];
const CONFIG = {
  api: { key: KEY },
  server: {
    firstRun: false,
    seenWizards: { corewizard: 4, classicwebcam: 1, backup: null },
    onlineCheck: { enabled: false },
    pluginBlacklist: { enabled: false },
  },
  serial: { blacklistedPorts: ['/dev/*'] },
  plugins: { _disabled: DISABLED, virtual_printer: { enabled: true } },
};

const api = (url, path) => fetch(`${url}/api/${path}`, { headers: { 'X-Api-Key': KEY } });

export async function start(folder, work) {
  const install = ['octoprint/bin/pip', 'install', '-q', 'octoprint==1.11.8'];
  const program = await installed('octoprint/bin/octoprint', ['python3', '-m', 'venv', 'octoprint'], install);
  const base = join(folder, 'base');
  mkdirSync(join(base, 'uploads'), { recursive: true });
  writeFileSync(join(base, 'config.yaml'), stringify(CONFIG));
  for (const name of ['bracket', 'whistle']) writeFileSync(join(base, `uploads/${name}.gcode`), GCODE);
  writeFileSync(join(folder, 'hinge.gcode'), GCODE);
  const run = (args, reject) => execa(program, ['--basedir', base, ...args], { env: { HOME: folder }, reject });
  await run(['user', 'add', USER.name, '--password', USER.password, '--admin'], true);
  return withServer(
    (port) => run(['serve', '--iknowwhatimdoing', '--host', '127.0.0.1', '--port', `${port}`], false),
    async (url) => {
      // A placeholder answers on the port while the server starts.
      for (let tries = 0; tries < 200 && !(await api(url, 'version').catch(() => undefined))?.ok; tries++) {
        await setTimeout(300);
      }
      return work({ folder, url });
    },
  );
}

export async function facts({ url }) {
  const get = async (path) => (await api(url, path)).json();
  const { serial, temperature, scripts, appearance } = await get('settings');
  const heaters = (await get('printer')).temperature;
  const { profiles } = await get('printerprofiles');
  const profile = profiles[Object.keys(profiles).find((id) => profiles[id].name === 'Workshop')];
  return [
    [
      [serial.port, serial.baudrate],
      ['VIRTUAL', 115200],
    ],
    [
      [heaters.tool0.target, heaters.bed.target],
      [205, 100],
    ],
    [(await get('files/local')).files.map(({ name }) => name).sort(), ['hinge.gcode', 'shelf-bracket.gcode']],
    [
      [profile.model, profile.default, profile.heatedChamber, profile.volume.width, profile.volume.formFactor],
      ['Průša MK4', true, true, 250, 'circular'],
    ],
    [temperature.profiles.map(({ name, extruder, bed }) => `${name} ${extruder} ${bed}`), ['PLA 195 60']],
    [scripts.gcode.afterPrintDone, 'M104 S0 ; cool down\nG28 X0 Y0'],
    [
      [appearance.name, appearance.color, appearance.fuzzyTimes],
      ['Werkstatt Süd', 'green', false],
    ],
  ];
}
