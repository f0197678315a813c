// Tellico 3.4.6 (Debian 12), a manager of collections, here of books. Qt 5 and KDE Frameworks.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fromDebian } from '../../lib/peers.ts';

const book = (id, title, author, year, genre) =>
  `<entry id="${id}"><title>${title}</title><authors><author>${author}</author></authors><pub_year>${year}</pub_year><genres><genre>${genre}</genre></genres></entry>`;

const BOOKS = `<?xml version="1.0" encoding="UTF-8"?>
<tellico xmlns="http://periapsis.org/tellico/" syntaxVersion="11">
<collection title="Club library" type="2">
<fields><field name="_default"/></fields>
${book(1, 'Middlemarch', 'George Eliot', 1871, 'Novel')}
${book(2, 'Solaris', 'Stanisław Lem', 1961, 'Science fiction')}
${book(3, 'Silent Spring', 'Rachel Carson', 1962, 'Nature')}
${book(4, 'Walden', 'Henry Thoreau', 1854, 'Nature')}
</collection>
</tellico>
`;

const SETTINGS = `[TipOfDay]
RunOnStart=false

[General Options]
Show Tip of Day=false
`;

export async function start(folder, work) {
  await fromDebian('tellico', 'breeze-icon-theme', 'dbus');
  mkdirSync(join(folder, 'config'));
  writeFileSync(join(folder, 'config/tellicorc'), SETTINGS);
  writeFileSync(join(folder, 'books.tc'), BOOKS);
  // The pane that shows an entry is Chromium, which does not start as root with its sandbox.
  const script = `#!/bin/sh
export XDG_CONFIG_HOME="${folder}/config" QTWEBENGINE_DISABLE_SANDBOX=1
exec dbus-run-session tellico "${folder}/books.tc"
`;
  writeFileSync(join(folder, 'run.sh'), script, { mode: 0o755 });
  return work({ folder });
}

export async function facts({ folder }) {
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  const setting = (key) => read('config/tellicorc').match(new RegExp(`^${key}=(.*)`, 'm'))?.[1];
  // The settings are written as the app quits.
  for (let tries = 0; tries < 30 && !setting('Group By'); tries++) await sleep(100);
  const xml = read('books.tc');
  const entries = xml.match(/<entry .*?<\/entry>/gs);
  const values = (entry, ...tags) => tags.map((tag) => entry.match(new RegExp(`<${tag}>(.*)</${tag}>`))?.[1]);
  const added = entries.at(-1);
  return [
    [
      entries.flatMap((entry) => values(entry, 'title')),
      ['Middlemarch', 'Solaris', 'Silent Spring', 'Cien años de soledad'],
    ],
    [values(added, 'author', 'binding', 'pur_price'), ['Gabriel García Márquez', 'Paperback', '12.50']],
    [values(added, 'pub_year', 'isbn', 'pages', 'read', 'rating'), ['1967', '0-307-47472-0', '417', 'true', '4']],
    [
      values(added, 'plot'),
      ['Seven generations of one family live and die in the town of Macondo, which their ancestor founded.'],
    ],
    [
      [/<borrower [^>]*name="(.*?)"/, /dueDate="(.*?)"/, /entryRef="(.*?)"/, /<loan [^>]*>([^<]*)/].map(
        (pattern) => xml.match(pattern)?.[1],
      ),
      ['Zoë Brandt', '2040-03-15', '2', 'Cover is torn.\nReturn by post.'],
    ],
    [
      ['Articles', 'Auto Capitalization', 'Image Location', 'Group By'].map(setting),
      ['the,el,la', 'false', 'ImagesInLocalDir', 'genre'],
    ],
  ];
}
