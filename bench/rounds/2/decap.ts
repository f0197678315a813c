// Decap CMS, an editor for the files of a static site: React with Emotion, react-select and a rich-text editor.
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { parse, stringify } from 'yaml';
import { freePort } from '../../../src/vm/host.ts';
import { installed } from '../../lib/peers.ts';
import { withServer } from '../../lib/web-apps.ts';

const PICTURE =
  '<svg xmlns="http://www.w3.org/2000/svg" width="240" height="160"><path d="M0 160L120 0l120 160z" fill="teal"/></svg>';
const TRIP_FIELDS = [
  { label: 'Title', name: 'title', widget: 'string' },
  { label: 'Seats', name: 'seats', widget: 'number', value_type: 'int', min: 1, max: 60 },
  { label: 'Departure', name: 'departure', widget: 'datetime', picker_utc: true, default: '' },
  { label: 'Featured', name: 'featured', widget: 'boolean', default: false },
  {
    label: 'Languages',
    name: 'languages',
    widget: 'select',
    multiple: true,
    options: ['English', 'Deutsch', 'Français', 'Español', 'Polski'],
  },
  {
    label: 'Stops',
    label_singular: 'Stop',
    name: 'stops',
    widget: 'list',
    required: false,
    fields: [
      { label: 'Place', name: 'place', widget: 'string' },
      { label: 'Minutes', name: 'minutes', widget: 'number', value_type: 'int' },
    ],
  },
  { label: 'Cover', name: 'cover', widget: 'image', required: false },
  { label: 'Body', name: 'body', widget: 'markdown' },
];
const SITE_FIELDS = [
  { label: 'Site name', name: 'name', widget: 'string' },
  { label: 'Currency', name: 'currency', widget: 'select', options: ['EUR', 'GBP', 'NOK', 'CHF'] },
  { label: 'Bookings open', name: 'open', widget: 'boolean' },
  { label: 'Footer', name: 'footer', widget: 'text' },
];
const COLLECTIONS = [
  { label: 'Trips', label_singular: 'Trip', name: 'trips', folder: 'trips', create: true, fields: TRIP_FIELDS },
  {
    label: 'Settings',
    name: 'settings',
    files: [{ label: 'General', name: 'general', file: 'general.json', fields: SITE_FIELDS }],
  },
];

function trip(title, seats, places) {
  const stops = places.map((place) => ({ place, minutes: 20 }));
  const data = {
    title,
    seats,
    departure: '2024-05-04T09:00:00.000Z',
    featured: false,
    languages: ['English', 'Polski'],
  };
  return `---\n${stringify({ ...data, stops })}---\nMeet at the pier.\n`;
}

export async function start(folder, work) {
  const npm = ['npm', 'install', '--prefix', 'decap', '--no-audit', '--no-fund', '--ignore-scripts'];
  const backend = await installed('decap/node_modules/.bin/decap-server', [...npm, 'decap-server@3.11.3']);
  // The bundle holds all that it needs, so its dependencies are not installed.
  const bundle = await installed(
    'decap/package/dist',
    ['npm', 'pack', '--silent', '--pack-destination', 'decap', 'decap-cms@3.16.3'],
    ['tar', 'xzf', 'decap/decap-cms-3.16.3.tgz', '-C', 'decap', '--exclude', '*.map'],
  );
  const port = await freePort();
  const config = {
    backend: { name: 'proxy', proxy_url: `http://127.0.0.1:${port}/api/v1` },
    media_folder: 'media',
    public_folder: '/media',
    collections: COLLECTIONS,
  };
  const files = {
    'index.html':
      '<!doctype html><meta charset="utf-8"><title>Content</title><body><script src="dist/decap-cms.js"></script>',
    'config.yml': stringify(config),
    'general.json': JSON.stringify({ name: 'Harbour Tours', currency: 'EUR', open: true, footer: 'See you aboard' }),
    'trips/seal-watching.md': trip('Seal watching', 12, ['Sandbank', 'Old lighthouse', 'Fish market']),
    'trips/sunset-cruise.md': trip('Sunset cruise', 40, ['West bay']),
    'trips/winter-ferry.md': trip('Winter ferry', 25, ['North quay']),
    'media/old-logo.svg': PICTURE,
    'fjord.svg': PICTURE.replace('teal', 'navy'),
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  symlinkSync(bundle, join(folder, 'dist'));
  const run = execa({ cwd: folder, reject: false, env: { PORT: `${port}`, BIND_HOST: '127.0.0.1' } });
  const pages = (port) => run('python3', ['-m', 'http.server', '--bind', '127.0.0.1', `${port}`]);
  return withServer(
    () => run(backend),
    () => withServer(pages, (url) => work({ folder, url })),
    port,
  );
}

export function facts({ folder }) {
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  const stored = (name) => {
    const [, head, body] = read(`trips/${name}.md`).split('---\n');
    return { ...parse(head), body: body.trim() };
  };
  const seals = stored('seal-watching');
  return [
    [readdirSync(join(folder, 'trips')).sort(), ['seal-watching.md', 'sunset-cruise.md', 'tromsø-fjord-tour.md']],
    [
      stored('tromsø-fjord-tour'),
      {
        title: 'Tromsø fjord tour',
        seats: 18,
        departure: '2025-06-14T09:30:00.000Z',
        featured: true,
        languages: ['Deutsch', 'Français'],
        stops: [{ place: 'Kvaløya', minutes: 45 }],
        cover: '/media/fjord.svg',
        body: '**Bring a warm coat and a camera.**',
      },
    ],
    [read('media/fjord.svg'), read('fjord.svg')],
    [
      [seals.seats, seals.languages, seals.stops.map(({ place }) => place)],
      [16, ['English'], ['Fish market', 'Sandbank']],
    ],
    [
      JSON.parse(read('general.json')),
      { name: 'Nordlys Båtturer', currency: 'NOK', open: false, footer: 'Closed for winter\nДо встречи весной' },
    ],
  ];
}
