// JabRef 3.8.2 (Debian 12), a manager of BibTeX references. Java Swing.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fromDebian } from '../../lib/peers.ts';

const PREFERENCES = 'prefs/.java/.userPrefs/net/sf/jabref';

const article = (key, author, title, journal, year) =>
  `@Article{${key},\n  author = {${author}},\n  title = {${title}},\n  journal = {${journal}},\n  year = {${year}},\n}\n`;

const LIBRARY = [
  '% Encoding: UTF-8\n',
  article('Codd1970', 'Edgar Codd', 'A Relational Model of Data', 'CACM', 1970),
  article('Hoare1962', 'Tony Hoare', 'Quicksort', 'Computer Journal', 1962),
  article('Turing1950', 'Alan Turing', 'Computing Machinery and Intelligence', 'Mind', 1950),
  article('Knuth1984', 'Donald Knuth', 'Literate Programming', 'Computer Journal', 1984),
].join('\n');

const SETTINGS = `<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<!DOCTYPE map SYSTEM "http://java.sun.com/dtd/preferences.dtd">
<map MAP_XML_VERSION="1.0">
  <entry key="useRemoteServer" value="false"/>
  <entry key="defaultOwner" value="tester"/>
  <entry key="windowMaximised" value="true"/>
</map>
`;

export async function start(folder, work) {
  await fromDebian('jabref');
  mkdirSync(join(folder, PREFERENCES), { recursive: true });
  writeFileSync(join(folder, PREFERENCES, 'prefs.xml'), SETTINGS);
  writeFileSync(join(folder, 'papers.bib'), LIBRARY);
  writeFileSync(
    join(folder, 'more.bib'),
    article('Shannon1948', 'Claude Shannon', 'A Mathematical Theory of Communication', 'BSTJ', 1948),
  );
  // Java resolves no other name, so the app cannot look for updates.
  writeFileSync(join(folder, 'hosts'), '127.0.0.1 localhost\n');
  const script = `#!/bin/sh
export JAVA_TOOL_OPTIONS="-Duser.home=${folder} -Djava.util.prefs.userRoot=${folder}/prefs -Djdk.net.hosts.file=${folder}/hosts"
exec jabref "${folder}/papers.bib"
`;
  writeFileSync(join(folder, 'run.sh'), script, { mode: 0o755 });
  return work({ folder });
}

export async function facts({ folder }) {
  const read = (...path) => readFileSync(join(folder, ...path), 'utf8');
  const setting = (key) => read(PREFERENCES, 'prefs.xml').match(new RegExp(`"${key}" value="(.*?)"`))?.[1];
  // Java writes its preferences every 30 s, and as the app quits.
  for (let tries = 0; tries < 30 && !setting('generateKeysAfterInspection'); tries++) await sleep(100);
  const library = read('papers.bib');
  const fields = (key) => {
    const entry = library.split('\n@').find((text) => text.includes(`{${key},`)) ?? '';
    return Object.fromEntries([...entry.matchAll(/^ +(\w+) += \{?(.*?)\}?,$/gm)].map((match) => match.slice(1)));
  };
  return [
    [
      library.match(/(?<=^@)\w+\{\w+(?=,)/gm),
      ['Book{Knuth1984', 'Article{Codd1970', 'Article{Turing1950', 'Article{Shannon1948', 'Article{Goedel1931'],
    ],
    [
      fields('Goedel1931'),
      {
        author: 'Kurt Gödel',
        title: 'Über formal unentscheidbare Sätze',
        journal: 'Monatshefte für Mathematik',
        year: '1931',
        number: '1',
        pages: '173--198',
        month: 'dec',
      },
    ],
    [fields('Turing1950').keywords, 'rank5'],
    [
      library.match(/(?<=jabref-meta: )(fileDirectory|saveOrderConfig).*(?=;\})/g),
      ['fileDirectory:pdfs', 'saveOrderConfig:specified;year;true;abstract;false;abstract;false'],
    ],
    [['confirmDelete', 'generateKeysAfterInspection'].map(setting), ['false', 'false']],
  ];
}
