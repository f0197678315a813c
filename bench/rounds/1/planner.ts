// Planner 0.14.91 (Debian 12), a project planner with a Gantt chart. GTK 3.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromDebian } from '../../lib/peers.ts';

const task = (id, name, days) =>
  `<task id="${id}" name="${name}" note="" work="${days * 28800}" start="20190304T000000Z" end="20190304T170000Z" percent-complete="0" priority="0" type="normal" scheduling="fixed-work"/>`;
const resource = (id, name, rate) =>
  `<resource id="${id}" name="${name}" short-name="" type="1" units="0" email="" note="" std-rate="${rate}"/>`;

const PROJECT = `<?xml version="1.0"?>
<project name="Office move" company="Northwind" manager="" phase="" project-start="20190304T000000Z" mrproject-version="2" calendar="1">
<properties/>
<phases><phase name="Planning"/><phase name="Execution"/></phases>
<calendars>
<day-types>
<day-type id="0" name="Working" description="A default working day"/>
<day-type id="1" name="Nonworking" description="A default non-working day"/>
<day-type id="2" name="Use base" description="Use day from base calendar"/>
</day-types>
<calendar id="1" name="Default">
<default-week mon="0" tue="0" wed="0" thu="0" fri="0" sat="1" sun="1"/>
<overridden-day-types><overridden-day-type id="0"><interval start="0800" end="1200"/><interval start="1300" end="1700"/></overridden-day-type></overridden-day-types>
<days/>
</calendar>
</calendars>
<tasks>
${task(1, 'Survey the site', 2)}
${task(2, 'Order furniture', 3)}
${task(3, 'Pack archives', 4)}
${task(4, 'Farewell party', 1)}
</tasks>
<resource-groups/>
<resources>
${resource(1, 'Marta Kowalska', 40)}
${resource(2, 'Tom Baker', 35)}
</resources>
<allocations/>
</project>
`;

export async function start(folder, work) {
  await fromDebian('planner', 'dbus');
  writeFileSync(join(folder, 'move.planner'), PROJECT);
  const script = `#!/bin/sh\nexec dbus-run-session planner "${folder}/move.planner"\n`;
  writeFileSync(join(folder, 'run.sh'), script, { mode: 0o755 });
  return work({ folder });
}

const decoded = (text) => text?.replace(/&#(\w+);/g, (_, code) => String.fromCodePoint(Number(`0${code}`)));

export function facts({ folder }) {
  const xml = readFileSync(join(folder, 'move.planner'), 'utf8');
  const all = (tag, ...keys) =>
    [...xml.matchAll(new RegExp(`<${tag} [^>]*>`, 'g'))].map(([element]) =>
      keys.map((key) => decoded(element.match(new RegExp(` ${key}="([^"]*)"`))?.[1])),
    );
  return [
    [
      all('project', 'name', 'manager', 'phase', 'project-start'),
      [['Umzug nach Köln', 'Inès Lefèvre', 'Execution', '20190305T000000Z']],
    ],
    [
      all('task', 'name', 'work'),
      [
        ['Survey the site', '86400'],
        ['Pack archives', '115200'],
        ['Order furniture', '144000'],
      ],
    ],
    [
      all('task', 'note', 'percent-complete', 'priority', 'scheduling')[2],
      ['Twelve desks and chairs.\nAsk for two quotes.', '40', '1', 'fixed-duration'],
    ],
    [
      all('resource', 'name', 'email', 'std-rate'),
      [
        ['Marta Kowalska', 'marta@example.org', '42.5'],
        ['Tom Baker', '', '35'],
        ['José Muñoz', 'jose.munoz@removals.example.org', '0'],
      ],
    ],
    [all('allocation', 'task-id', 'resource-id', 'units'), [['3', '2', '100']]],
  ];
}
