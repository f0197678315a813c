// Deluge 2.0.3 (Debian 12), a BitTorrent client, in GTK 3. It is bound to loopback, and its torrents have no trackers.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { numbered } from '../facts.ts';
import { homeIn, nativeApp } from '../native-app.ts';

const OBSOLETE = ['Harbour Maps', 'Winter Lectures', 'Bird Songs'];
const WAITING = ['Field Recordings', 'Census Tables', 'Star Atlas'];
const SHARED = ['Organ Works', 'Rainfall Data', 'Chess Archive'];
const TORRENTS = [
  'Garden Photos',
  ...[OBSOLETE[0], 'Tide Charts', WAITING[0], 'Folk Tales', SHARED[0], 'Bridge Plans'],
  ...[WAITING[1], OBSOLETE[1], SHARED[1], 'Travel Notes', SHARED[2], OBSOLETE[2], WAITING[2]],
];
const MORE_TORRENTS = [
  ...[`${OBSOLETE[1]} Extras`, `Old ${WAITING[1]}`, `${SHARED[1]} 1990`],
  ...numbered(36, (number) => `Aerial Survey ${number}`),
  ...[`${WAITING[2]} Index`, `More ${OBSOLETE[2]}`, `${SHARED[2]} Vol 2`],
  ...[...SHARED, 'Night Trains', ...WAITING, 'Moss Studies', ...OBSOLETE].reverse(),
];
const ENCRYPTION = ['Forced', 'Enabled', 'Disabled'];
const SIZE = 4 * 1024 * 1024;

/** Every torrent starts with these options. */
const OPTIONS = {
  paused: true,
  auto_managed: false,
  stop_at_ratio: false,
  stop_ratio: 2,
  remove_at_ratio: false,
  max_download_speed: -1,
  max_upload_speed: -1,
  max_connections: -1,
  max_upload_slots: -1,
  prioritize_first_last: false,
  sequential_download: false,
  super_seeding: false,
  move_completed: false,
  shared: false,
};
const CORE = {
  listen_interface: '127.0.0.1',
  outgoing_interface: '127.0.0.1',
  dht: false,
  upnp: false,
  natpmp: false,
  utpex: false,
  lsd: false,
  send_info: false,
  new_release_check: false,
  enc_in_policy: 1,
  enc_out_policy: 1,
  enc_level: 2,
  max_connections_global: 200,
  max_upload_slots_global: 4,
  max_download_speed: -1,
  max_upload_speed: -1,
  max_download_speed_per_torrent: -1,
  max_upload_speed_per_torrent: -1,
};
const WINDOW = {
  check_new_releases: false,
  show_new_releases: false,
  enable_system_tray: false,
  window_maximized: true,
  window_width: 1280,
  window_height: 780,
  tabsbar_position: 400,
};

// Deluge keeps its list of torrents as pickled objects of its own classes.
const WRITE_STATE = `import json, pickle, sys
from deluge.core.torrentmanager import TorrentManagerState, TorrentState
state = TorrentManagerState()
state.torrents = [TorrentState(**each) for each in json.load(sys.stdin)]
with open('config/deluge/state/torrents.state', 'wb') as file: pickle.dump(state, file, 2)`;
const READ_STATE = `import json, pickle
with open('config/deluge/state/torrents.state', 'rb') as file: state = pickle.load(file)
print(json.dumps([vars(each) for each in state.torrents]))`;

const python = (folder, script, input) =>
  execa('/usr/bin/python3', ['-c', script], { cwd: folder, env: homeIn(folder), input });

function addTorrent(folder, name, queue) {
  const info = `d6:lengthi${SIZE}e4:name${name.length}:${name}12:piece lengthi${SIZE}e6:pieces20:${'x'.repeat(20)}e`;
  const id = createHash('sha1').update(info).digest('hex');
  writeFileSync(join(folder, `config/deluge/state/${id}.torrent`), `d4:info${info}e`);
  return {
    torrent_id: id,
    filename: `${name}.torrent`,
    queue,
    trackers: [],
    file_priorities: [4],
    ...OPTIONS,
    save_path: join(folder, 'Downloads'),
    move_completed_path: join(folder, 'Downloads'),
    owner: 'localclient',
  };
}

async function seed({ folder, hasMoreRows, isPanelClosed }) {
  mkdirSync(join(folder, 'config/deluge/state'), { recursive: true });
  mkdirSync(join(folder, 'Downloads'));
  // A file of settings is a header and the settings, as two JSON objects.
  const configure = (name, settings) =>
    writeFileSync(join(folder, 'config/deluge', name), `{"file": 1, "format": 1}${JSON.stringify(settings)}`);
  configure('core.conf', { ...CORE, download_location: join(folder, 'Downloads') });
  configure('gtk3ui.conf', { ...WINDOW, show_sidebar: !isPanelClosed });
  const torrents = (hasMoreRows ? MORE_TORRENTS : TORRENTS).map((name, at) => addTorrent(folder, name, at));
  await python(folder, WRITE_STATE, JSON.stringify(torrents));
}

async function facts(folder) {
  const torrents = JSON.parse((await python(folder, READ_STATE)).stdout);
  const core = JSON.parse(readFileSync(join(folder, 'config/deluge/core.conf'), 'utf8').replace(/^[^}]*}/, ''));
  return [
    ...torrents.flatMap((torrent) => {
      const name = torrent.filename.replace('.torrent', '');
      const changed = Object.keys(OPTIONS).filter((key) => torrent[key] !== OPTIONS[key]);
      return [`torrent ${name}`, ...changed.map((key) => `${name} ${key} ${torrent[key]}`)];
    }),
    ...Object.keys(CORE).map((key) => `${key} ${core[key]}`),
  ];
}

export const start = nativeApp('deluge-gtk', {
  packages: ['deluge-gtk', 'python3-libtorrent', 'librsvg2-common'],
  environment: homeIn,
  seed,
  facts,
  quit: () => 'kill -INT $pid',
});

const FROM = ['Down Speed'];
const SELECT_ALL = { key: 'ctrl a' };

export const goals = [
  {
    goal: 'Remove the torrent ${obsolete}',
    from: FROM,
    values: { obsolete: OBSOLETE },
    moves: ({ obsolete }) => [
      { right: `table cell|${obsolete}` },
      { click: 'menu item|Remove Torrent' },
      { click: 'push button|OK' },
    ],
    effects: ({ obsolete }) => [`-torrent ${obsolete}`],
    check: { file: '${folder}/config/deluge/state/torrents.state' },
  },
  {
    goal: 'Resume the torrent ${waiting}',
    from: FROM,
    values: { waiting: WAITING },
    moves: ({ waiting }) => [{ click: `table cell|${waiting}` }, { click: 'push button|Resume' }],
    effects: ({ waiting }) => [`+${waiting} paused false`],
    check: { appears: 'Downloading' },
  },
  {
    goal: 'Stop seeding ${shared} at a ratio of ${ratio}',
    from: FROM,
    values: { shared: SHARED, ratio: ['1.5', '3.5', '4.5'] },
    moves: ({ shared, ratio }) => [
      { click: `table cell|${shared}` },
      { click: 'page tab|Options' },
      { click: 'check box|Stop seed at ratio:' },
      { click: 'label|Upload Speed: > spin button||2' },
      SELECT_ALL,
      { type: ratio },
      { click: 'push button|Apply' },
    ],
    effects: ({ shared, ratio }) => [`+${shared} stop_at_ratio true`, `+${shared} stop_ratio ${ratio}`],
    check: { checked: 'Stop seed at ratio', disabled: 'Apply' },
  },
  {
    goal: 'Limit the global download speed to ${speed} and set incoming encryption to ${policy}',
    from: FROM,
    values: { speed: ['750', '1200', '90'], policy: ['Forced', 'Disabled', 'Forced'] },
    moves: ({ speed, policy }) => [
      { click: 'push button|Preferences' },
      { click: 'table cell|Bandwidth' },
      { click: 'spin button|The maximum download speed for all torrents.  Set -1 for unlimited.' },
      SELECT_ALL,
      { type: speed },
      { click: 'table cell|Network' },
      { click: 'label|Incoming: > combo box' },
      { click: `menu item|${policy}` },
      { click: 'push button|OK' },
    ],
    effects: ({ speed, policy }) => [
      '-max_download_speed -1',
      `+max_download_speed ${speed}`,
      '-enc_in_policy 1',
      `+enc_in_policy ${ENCRYPTION.indexOf(policy)}`,
    ],
    check: { file: { path: '${folder}/config/deluge/core.conf', contains: '"max_download_speed": ${speed}' } },
  },
];
