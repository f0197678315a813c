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
  return [[readdirSync(folder).length > 0, true]];
}
