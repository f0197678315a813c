// PDFsam Basic 4.3.4 (Debian 12), which merges, splits and rotates PDF files, in JavaFX.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { fromDebian } from '../../lib/peers.ts';

const PAGES = { agenda: 2, budget: 4, draft: 1, minutes: 3 };

/** A PDF whose pages each show its name and their number. */
function pdf(name, count) {
  const pages = Array.from({ length: count }, (_, index) => ({
    object: 4 + 2 * index,
    text: `BT /F1 24 Tf 72 720 Td (${name}${index + 1}) Tj ET`,
  }));
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${count} /Kids [${pages.map(({ object }) => `${object} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    ...pages.flatMap(({ object, text }) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F1 3 0 R >> >> /Contents ${object + 1} 0 R >>`,
      `<< /Length ${text.length} >>\nstream\n${text}\nendstream`,
    ]),
  ];
  let body = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${body}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`;
}

const preferencesFolder = (folder, node) => join(folder, '.java/.userPrefs/org/pdfsam', node);

function writePreferences(folder, node, values) {
  const entries = Object.entries(values).map(([key, value]) => `<entry key="${key}" value='${value}'/>`);
  mkdirSync(preferencesFolder(folder, node), { recursive: true });
  writeFileSync(
    join(preferencesFolder(folder, node), 'prefs.xml'),
    `<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<!DOCTYPE map SYSTEM "http://java.sun.com/dtd/preferences.dtd">
<map MAP_XML_VERSION="1.0">${entries.join('\n')}</map>
`,
  );
}

export async function start(folder, work) {
  await fromDebian('pdfsam', 'poppler-utils');
  mkdirSync(join(folder, 'out'));
  for (const [name, count] of Object.entries(PAGES)) writeFileSync(join(folder, `${name}.pdf`), pdf(name, count));
  writePreferences(folder, 'user/conf', {
    CHECK_UPDATES: false,
    CHECK_FOR_NEWS: false,
    PREMIUM_MODULES: false,
    DONATION_NOTIFICATION: false,
    PLAY_SOUNDS: false,
    WORKING_PATH: folder,
  });
  writePreferences(folder, 'stage', {
    'stage.status': JSON.stringify({ x: 0, y: 0, width: 1200, height: 740, mode: 'MAXIMIZED' }),
  });
  const offline = ['checkforupdate', 'checkfornews', 'fetch.premium.modules'].map(
    (name) => `-Dorg.pdfsam.default.${name}=false`,
  );
  const script = `#!/bin/sh
cd '${folder}'
JAVA_OPTS='-Duser.home=${folder} -Djava.util.prefs.userRoot=${folder} ${offline.join(' ')}' exec pdfsam
`;
  writeFileSync(join(folder, 'pdfsam.sh'), script, { mode: 0o755 });
  return work({ folder });
}

export function facts({ folder }) {
  const out = join(folder, 'out');
  const poppler = (program, ...args) => execaSync(program, args, { cwd: out, reject: false }).stdout;
  const pages = (name) =>
    poppler('pdftotext', name, '-')
      .split('\f')
      .slice(0, -1)
      .map((page) => page.trim().replace(/\s+/g, ' '));
  const info = (name, pattern) => [...poppler('pdfinfo', '-l', '99', name).matchAll(pattern)].map((match) => match[1]);
  const names = readdirSync(out).sort();
  const parts = names.filter((name) => name.includes('part_'));
  const isCompressed = (name) => readFileSync(join(out, name)).includes('/ObjStm');
  const preferences = readFileSync(join(preferencesFolder(folder, 'user/conf'), 'prefs.xml'), 'utf8');
  const setting = (name) => preferences.match(new RegExp(`key="${name}" value="(.*?)"`))?.[1];
  return [
    [names, ['1_part_budget.pdf', '2_part_budget.pdf', '4_part_budget.pdf', 'PDFsam_minutes.pdf', 'pack.pdf']],
    // The table of contents comes first. It and the minutes have an odd number of pages, so a blank one follows each.
    [
      pages('pack.pdf'),
      [
        'agenda 3 minutes 5 budget 9',
        '',
        'agenda1 agenda 3',
        'agenda2 agenda 4',
        'minutes1 minutes 5',
        'minutes2 minutes 6',
        'minutes3 minutes 7',
        '',
        'budget2 budget 9',
        'budget3 budget 10',
      ],
    ],
    [parts.map(pages), [['budget1'], ['budget2', 'budget3'], ['budget4']]],
    [parts.flatMap((name) => info(name, /PDF version: +(\S+)/g)), ['1.7', '1.7', '1.7']],
    [parts.filter(isCompressed), []],
    [info('PDFsam_minutes.pdf', /rot: +(\d+)/g), ['180', '0', '180']],
    [
      ['LOGVIEW_ROWS_NUMBER', 'STARTUP_MODULE', 'SMART_OUTPUT', 'CLEAR_CONFIRMATION'].map(setting),
      ['350', 'rotate', 'false', 'false'],
    ],
  ];
}
