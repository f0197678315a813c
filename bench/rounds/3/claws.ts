// Claws Mail 4.1.1 (Debian 12), a mail client, in GTK 3. It works offline, on a local MH mailbox.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromDebian } from '../../lib/peers.ts';

const FOLDERS = { inbox: 'inbox', sent: 'outbox', draft: 'draft', queue: 'queue', trash: 'trash', Archive: 'normal' };
const MESSAGES = [
  ['Ingrid Solberg', 'Ferry tickets', 'The ferry leaves Bergen at noon.'],
  ['Acme Billing', 'Invoice 2041', 'Please pay 148.50 by the end of March.'],
  ['Lucky Draw', 'You have won a prize', 'Claim it today.'],
  ['Tomas Novak', 'Garden plans', 'Shall we plant the beans on Saturday?'],
  ['Acme Billing', 'Invoice 2077', 'Please pay 62.00 by the end of April.'],
  ['Priya Raman', 'Minutes of the meeting', 'We agreed to repaint the hall.'],
];

const message = ([from, subject, text], index) => `From: ${from} <${from.split(' ')[0].toLowerCase()}@example.test>
To: Harriet Vane <harriet@example.test>
Subject: ${subject}
Date: ${index + 6} Mar 2023 09:30:00 +0000
Message-ID: <seed${index}@example.test>
Content-Type: text/plain; charset=UTF-8

${text}
`;

const folderList = (path) => `<?xml version="1.0" encoding="UTF-8"?>
<folderlist config_version="4">
<folder type="mh" name="Mailbox" path="${path}">
${Object.entries(FOLDERS)
  .map(([name, type]) => `<folderitem type="${type}" name="${name}" path="${name}"/>`)
  .join('\n')}
</folder>
</folderlist>
`;

// With no account at all, it starts its wizard. This one has a local spool file and no server.
const account = (folder) => `[Account: 1]
config_version=4
account_name=Home
is_default=1
name=Harriet Vane
address=harriet@example.test
protocol=3
local_mbox=${folder}/spool
use_mail_command=1
mail_command=/bin/true
`;

const SETTINGS = `[Common]
config_version=4
work_offline=1
autochk_newmail=0
check_on_startup=0
enable_aspell=0
mainwin_maximised=1
folderview_width=260
summaryview_width=1000
summaryview_height=300
`;

export async function start(folder, work) {
  await fromDebian('claws-mail');
  for (const name of Object.keys(FOLDERS)) mkdirSync(join(folder, 'Mail', name), { recursive: true });
  MESSAGES.forEach((mail, index) => writeFileSync(join(folder, `Mail/inbox/${index + 1}`), message(mail, index)));
  mkdirSync(join(folder, 'config'));
  writeFileSync(join(folder, 'spool'), '');
  writeFileSync(join(folder, 'config/folderlist.xml'), folderList(join(folder, 'Mail')));
  writeFileSync(join(folder, 'config/accountrc'), account(folder));
  writeFileSync(join(folder, 'config/clawsrc'), SETTINGS);
  const script = `#!/bin/sh\nexec claws-mail --offline --alternate-config-dir '${folder}/config'\n`;
  writeFileSync(join(folder, 'claws.sh'), script, { mode: 0o755 });
  return work({ folder });
}

export function facts({ folder }) {
  const texts = (path) =>
    readdirSync(join(folder, path), { recursive: true })
      .filter((name) => /(^|\/)\d+$/.test(name))
      .map((name) => readFileSync(join(folder, path, name), 'utf8'));
  const header = (text, name) => text.match(new RegExp(`^${name}: (.*)`, 'm'))?.[1];
  const subjects = (name) =>
    texts(`Mail/${name}`)
      .map((text) => header(text, 'Subject'))
      .sort();
  const config = readFileSync(join(folder, 'config/clawsrc'), 'utf8');
  const setting = (name) => config.match(new RegExp(`^${name}=(.*)`, 'm'))?.[1];
  const [reply = ''] = texts('Mail/queue');
  return [
    [subjects('inbox'), ['Ferry tickets', 'Garden plans']],
    // A message that is dropped on the middle of a folder's row lands in the folder below, here a subfolder.
    [subjects('Archive'), ['Invoice 2041', 'Invoice 2077', 'Minutes of the meeting']],
    [subjects('Archive/Bills').slice(0, 2), ['Invoice 2041', 'Invoice 2077']],
    [subjects('trash'), []],
    [
      ['To', 'Cc', 'Subject', 'X-Priority'].map((name) => header(reply, name)),
      [
        'Ingrid Solberg <ingrid@example.test>',
        'tomas@example.test',
        'Re: Ferry tickets for =?UTF-8?B?VHJvbXPDuA==?=',
        '2 (High)',
      ],
    ],
    [reply.split('\n\n')[1]?.trim(), 'Takk, Ingrid!\nWe will meet at the quay.'],
    [texts('config/templates'), ['Name: Payment made\n\nThe money is on its way.']],
    [
      ['receive_dialog_mode', 'close_receive_dialog', 'linewrap_length', 'linewrap_pastes'].map(setting),
      ['0', '0', '67', '0'],
    ],
  ];
}
