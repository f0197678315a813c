// QElectroTech 0.9 (Debian 12), an editor of electrical diagrams, in Qt 5.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromDebian } from '../../lib/peers.ts';

const folio = (order, title) =>
  `<diagram order="${order}" title="${title}" author="Ines" folio="%id/%total" date="20240305" version="0.90" cols="17" colsize="60" rows="8" rowsize="80" displaycols="true" displayrows="true" displayAt="bottom"/>`;

const PROJECT = `<project title="Pump station" version="0.90">
${folio(1, 'Mains supply')}
${folio(2, 'Motor control')}
${folio(3, 'Old sketch')}
<collection/>
</project>
`;

export async function start(folder, work) {
  await fromDebian('qelectrotech', 'qelectrotech-data');
  writeFileSync(join(folder, 'pump.qet'), PROJECT);
  const script = `#!/bin/sh\nHOME='${folder}' XDG_CONFIG_HOME='${folder}/.config' LANG=en_US.UTF-8 exec qelectrotech '${folder}/pump.qet'\n`;
  writeFileSync(join(folder, 'qelectrotech.sh'), script, { mode: 0o755 });
  return work({ folder });
}

export function facts({ folder }) {
  const project = readFileSync(join(folder, 'pump.qet'), 'utf8');
  const attributes = (tag, ...names) =>
    (project.match(new RegExp(`<${tag} .*`, 'g')) ?? []).map((line) =>
      names.map((name) => line.match(new RegExp(` ${name}="(.*?)"`))?.[1]),
    );
  return [
    [attributes('project', 'title'), [['Pump station Süd']]],
    [project.match(/name="client"[^>]*>([^<]*)/)?.[1], 'Stadtwerke Ulm'],
    [
      attributes('diagram', 'title', 'author', 'date', 'locmach', 'cols', 'rows', 'displaycols', 'displayrows'),
      [
        ['Démarreur étoile', 'Ines', '20251118', 'Cabinet B2', '14', '8', 'true', 'false'],
        ['Mains supply', 'Ines', '20240305', '', '17', '8', 'true', 'true'],
        ['Terminals', 'Zoë Brandt', 'null', '', '17', '6', 'true', 'true'],
      ],
    ],
    [
      attributes('defaultconductor', 'type', 'numsize', 'tension_protocol', 'vertical-alignment')[0],
      ['multi', '9', '400 V', 'AlignRight'],
    ],
    [attributes('input', 'text').map(([html]) => html.match(/([^>]*)&lt;\/p>/)?.[1]), ['Überlast prüfen']],
  ];
}
