// CherryTree 0.99.48 (Debian 12), a notebook of nested rich-text notes, in GTK 3.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromDebian } from '../../lib/peers.ts';

const node = (id, name, text, children = '') =>
  `<node name="${name}" unique_id="${id}" prog_lang="custom-colors"><rich_text>${text}</rich_text>${children}</node>`;

const NOTES = `<?xml version="1.0" encoding="UTF-8"?>
<cherrytree>
${node(1, 'Projects', 'Work in progress.', node(2, 'Greenhouse', 'Order glass panes.') + node(3, 'Workshop', 'Sharpen the chisels.'))}
${node(4, 'Recipes', 'Family favourites.', node(5, 'Käsespätzle', 'Flour, eggs and mountain cheese.'))}
${node(6, 'Travel', 'Book the ferry to Bergen. The ferry leaves at noon.')}
${node(7, 'Old drafts', 'Nothing worth keeping.')}
</cherrytree>
`;

export async function start(folder, work) {
  await fromDebian('cherrytree', 'dbus-daemon');
  mkdirSync(join(folder, 'config/cherrytree'), { recursive: true });
  writeFileSync(
    join(folder, 'config/cherrytree/config.cfg'),
    '[state]\nwin_is_maximized=true\n[misc]\ncheck_version=false\n',
  );
  writeFileSync(join(folder, 'notes.ctd'), NOTES);
  const script = `#!/bin/sh\nXDG_CONFIG_HOME='${folder}/config' exec dbus-run-session cherrytree '${folder}/notes.ctd'\n`;
  writeFileSync(join(folder, 'cherrytree.sh'), script, { mode: 0o755 });
  return work({ folder });
}

export function facts({ folder }) {
  const notes = readFileSync(join(folder, 'notes.ctd'), 'utf8');
  const config = readFileSync(join(folder, 'config/cherrytree/config.cfg'), 'utf8');
  const all = (pattern, text = notes) => [...text.matchAll(pattern)].map((match) => match.slice(1).join(''));
  const setting = (name) => config.match(new RegExp(`^${name}=(.*)`, 'm'))?.[1];
  const added = notes.match(/<node name="Tromsø".*?<\/node>/s)?.[0] ?? '';
  return [
    [
      all(/^ {2}( *)<node name="(.*?)"/gm),
      ['Projects', '  Greenhouse', '  Workshop', 'Travel', '  Tromsø', '  Käsespätzle', 'Recipes'],
    ],
    [all(/ (?:tags|nosearch_me|nosearch_ch|is_bold)="(.*?)"/g, added), ['norway winter', '0', '1', '1']],
    [all(/<rich_text.*?>([^<]*)/g, added).join(''), 'Itinerary\nSee the northern lights från fjället.\n'],
    [all(/scale="h1">([^<]*)/g), ['Itinerary']],
    [all(/weight="heavy">([^<]*)/g), ['northern']],
    [
      [all(/<row>/g).length, all(/<cell/g).length, all(/col_max="(\d+)"/g)],
      [2, 8, ['120']],
    ],
    [all(/>(Book [^<]*)/g), ['Book the night train to Bergen. The ferry leaves at noon.']],
    [['wrapping_indent', 'timestamp_format', 'show_line_numbers'].map(setting), ['-8', '%d.%m.%Y', 'true']],
    [setting('rt_style_scheme'), 'user-2'],
  ];
}
