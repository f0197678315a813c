// Each goal has three sets of values, the navigator's moves, and the facts that it adds to the app's data or takes away.
// `stored` is the `data` check for a goal that ends on a page which does not show its change.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { rowsOf } from '../lib/careful-suites.ts';
import { PEERS } from '../lib/peers.ts';
import { USER, withWebApp } from '../lib/web-apps.ts';
import { factsIn, numbered } from './facts.ts';
import { webFlowApp } from './web-app.ts';

const webApp = (name, options) => webFlowApp((work) => withWebApp(name, work), options);

const ADMIN = ['/admin/', 'Site administration'];
const [USERS, SAVE] = [{ click: '#content-main th a|Users' }, { click: '[name=_save]' }];
// A selector matches nothing on the page before its own, which may still be there on a busy machine.
const django = {
  start: webApp('django', {
    async seed({ folder, hasMoreRows, isDark }) {
      // Some first names are the user names of others, and the groups show in the list's filter too.
      const people =
        'alice:Frank bob:Grace carol:Trent dave:Erin erin:Dave frank:Otto grace:Walter mallory:Bob peggy:Una trent:Ines victor:Ada walter:Leo'.split(
          ' ',
        );
      const names = [...people, ...numbered(hasMoreRows ? 30 : 0, (number) => `clerk${number}:Sam`)];
      const script = `from django.contrib.auth.models import User, Group
for name in ['Support', 'Sales', 'Auditors']: Group.objects.create(name=name)
for each in ${JSON.stringify(names)}:
    name, first = each.split(':')
    User.objects.create(username=name, first_name=first, email=f'{name}@example.test')`;
      await execa(join(PEERS, 'apps/bin/python'), ['manage.py', 'shell', '-c', script], { cwd: folder });
      return isDark ? "localStorage.theme = 'dark'" : '';
    },
    login: (open) => [
      open('/admin/login/?next=/admin/', 'Username'),
      { type: `${USER.name}\t${USER.password}\n`, see: ADMIN[1] },
    ],
    facts: (folder) =>
      factsIn(join(folder, 'db.sqlite3'), [
        "select 'user', username from auth_user",
        "select 'staff', username from auth_user where is_staff",
        "select 'inactive', username from auth_user where not is_active",
        "select 'email', username, email from auth_user where email != username || '@example.test' and email != ''",
        "select 'member', username, name from auth_user_groups join auth_user on user_id = auth_user.id join auth_group on group_id = auth_group.id",
      ]),
  }),
  goals: [
    {
      goal: 'Create a user named ${name} with the password Tr0ub4dor-xyz and make them staff',
      values: { name: ['nadia', 'oscar', 'sybil'] },
      moves: ({ name }) => [
        ...[{ click: '#content-main tr|Users|.addlink' }, { click: '#id_username' }, { type: name }],
        ...['#id_password1', '#id_password2'].flatMap((click) => [{ click }, { type: 'Tr0ub4dor-xyz' }]),
        ...[{ click: '[name=_continue]' }, { click: 'label[for=id_is_staff]' }, SAVE],
      ],
      effects: ({ name }) => [`+user ${name}`, `+staff ${name}`],
      check: { appears: 'was changed successfully' },
    },
    {
      goal: 'Delete the user ${victim}',
      values: { victim: ['bob', 'frank', 'trent'] },
      moves: ({ victim }) => [
        ...[USERS, { click: `#result_list tr|${victim}|input` }, { click: '[name=action]' }],
        ...[{ click: 'option|Delete selected users' }, { click: '[name=index]' }],
        { click: '.delete-confirmation #content [type=submit]' },
      ],
      effects: ({ victim }) => [`-user ${victim}`],
      check: { appears: 'Successfully deleted' },
    },
    {
      goal: 'Change the email address of the user ${who} to ${email}',
      values: {
        who: ['carol', 'grace', 'walter'],
        email: ['carol@harbour.test', 'g.hopper@harbour.test', 'walter@docks.test'],
      },
      moves: ({ who, email }) => [
        USERS,
        { click: `#result_list a|${who}` },
        { click: '#id_email' },
        { key: 'ctrl a' },
        { type: email },
        SAVE,
      ],
      effects: ({ who, email }) => [`+email ${who} ${email}`],
      check: { appears: 'was changed successfully' },
    },
    {
      goal: 'Add the user ${member} to the group ${group}',
      values: { member: ['dave', 'erin', 'mallory'], group: ['Sales', 'Support', 'Auditors'] },
      moves: ({ member, group }) => [
        ...[
          { click: '#content-main th a|Groups' },
          { click: '#nav-sidebar th a|Users' },
          { click: `#result_list a|${member}` },
        ],
        ...[{ click: `#id_groups_from option|${group}` }, { click: '#id_groups_add' }, SAVE],
      ],
      stored: ({ member, group }) => ({
        ...rowsOf(
          `select name from auth_user_groups join auth_user on user_id = auth_user.id join auth_group on group_id = auth_group.id where username = '${member}'`,
        ),
        equals: group,
      }),
      effects: ({ member, group }) => [`+member ${member} ${group}`],
      check: { appears: 'was changed successfully' },
    },
    {
      goal: 'Search for ${leaver} and deactivate that account',
      values: { leaver: ['Peggy', 'Victor', 'Alice'] },
      moves: ({ leaver }) => [
        ...[
          USERS,
          { click: '#searchbar' },
          { type: `${leaver.toLowerCase()}\n` },
          { click: `#changelist:has(#changelist-search .quiet) #result_list a|${leaver.toLowerCase()}` },
        ],
        ...[{ click: '#id_is_active' }, SAVE],
      ],
      stored: ({ leaver }) => ({
        ...rowsOf(`select is_active from auth_user where username = '${leaver.toLowerCase()}'`),
        equals: 0,
      }),
      effects: ({ leaver }) => [`+inactive ${leaver.toLowerCase()}`],
      check: { appears: 'was changed successfully' },
    },
  ].map((each) => ({ from: ADMIN, ...each })),
};

const ISSUES = ['/harriet/billing/issues', 'Milestones'];
const OPEN_ISSUES = [
  'Totals are rounded twice',
  'Export drops the last line',
  'Login page is slow',
  'Export drops the last line again',
];
const gitea = {
  start: webApp('gitea', {
    async seed({ url, hasMoreRows, isDark }) {
      const headers = {
        authorization: `Basic ${btoa(`${USER.name}:${USER.password}`)}`,
        'content-type': 'application/json',
      };
      const post = (path, body) =>
        fetch(`${url}/api/v1/${path}`, { method: 'POST', headers, body: JSON.stringify(body) });
      await post('user/repos', { name: 'billing', auto_init: true });
      for (const title of [...OPEN_ISSUES, ...numbered(hasMoreRows ? 14 : 0, (number) => `Reminder ${number} is late`)])
        await post('repos/harriet/billing/issues', { title });
      return isDark
        ? "addEventListener('DOMContentLoaded', () => document.querySelectorAll('link[href*=theme-]').forEach((link) => (link.href = link.href.replace('auto', 'dark'))))"
        : '';
    },
    login: (open) => [
      open('/user/login', 'Forgot password'),
      { click: { label: 'Username or Email Address' } },
      { type: USER.name },
      { click: { label: 'Password' } },
      { type: `${USER.password}\n`, see: 'Pull Requests' },
    ],
    facts: (folder) =>
      factsIn(join(folder, 'data/gitea.db'), [
        "select 'repository', name, is_private from repository",
        "select 'issue', name from issue",
        "select 'closed', name from issue where is_closed",
        "select 'location', location from user where location != ''",
        "select 'milestone', name, date(deadline_unix, 'unixepoch', 'localtime') from milestone",
      ]),
  }),
  goals: [
    {
      goal: 'Create a private repository for ${project}',
      from: ['/', 'Repositories'],
      values: { project: ['Night Ferry', 'Tide Tables', 'Crane Log'] },
      moves: ({ project }) => [
        ...[
          { click: '.navbar-right .dropdown:has(.octicon-plus)' },
          { click: '.menu a|New Repository' },
          { click: '#repo_name' },
        ],
        ...[
          { type: project.toLowerCase().replace(' ', '-') },
          { click: 'label|Make repository private' },
          { click: 'button|Create Repository' },
        ],
      ],
      effects: ({ project }) => [`+repository ${project.toLowerCase().replace(' ', '-')} 1`],
      check: { appears: 'Quick Guide' },
    },
    {
      goal: 'Close the issue ${issue}',
      from: ISSUES,
      values: { issue: OPEN_ISSUES },
      moves: ({ issue }) => [{ click: `#issue-list a|${issue}` }, { click: '#status-button' }],
      effects: ({ issue }) => [`+closed ${issue}`],
      check: { appears: 'closed this issue' },
    },
    {
      goal: 'Report that ${title}',
      from: ISSUES,
      values: { title: ['Refunds are missing', 'The logo is blurred', 'Dates use the wrong zone'] },
      moves: ({ title }) => [
        { click: 'a|New Issue' },
        { click: '#issue_title' },
        { type: title },
        { click: 'button|Create Issue' },
      ],
      effects: ({ title }) => [`+issue ${title}`],
      check: { appears: 'No description provided' },
      expect: 'The open issue is titled "${title}"',
    },
    {
      goal: 'Add the milestone ${milestone}, due on ${day}',
      from: ISSUES,
      values: { milestone: ['Spring release', 'Audit', 'Year end'], day: ['2027-03-18', '2027-11-02', '2028-01-30'] },
      moves: ({ milestone, day }) => [
        ...[{ click: '.page-content a|Milestones' }, { click: 'a|New Milestone' }, { click: '[name=title]' }],
        ...[
          { type: milestone },
          { key: 'tab' },
          { type: day.replace(/(.+)-(.+)-(.+)/, '$2/$3/$1') },
          { click: 'button|Create Milestone' },
        ],
      ],
      effects: ({ milestone, day }) => [`+milestone ${milestone} ${day}`],
      check: { appears: 'has been created' },
    },
    {
      goal: 'Set my location to ${city}',
      from: ['/user/settings', 'Public Profile'],
      values: { city: ['Lisbon', 'Bergen', 'Valletta'] },
      moves: ({ city }) => [
        { click: 'h4|Public Profile' },
        { click: '#location' },
        { type: city },
        { click: 'button|Update Profile' },
      ],
      effects: ({ city }) => [`+location ${city}`],
      check: { appears: 'has been updated' },
      expect: 'The location is "${city}"',
    },
  ],
};

const DOCUMENTS = [
  'agenda.txt',
  'budget.txt',
  'roster.txt',
  'notes.txt',
  'old-notes.txt',
  'tariff.txt',
  'visitors.txt',
];
const stemOf = (file) => file.replace(/\.\w+$/, '');
const entry = (name) => `.jp-DirListing-item|${name}|.jp-DirListing-itemText`;
const jupyter = {
  start: webApp('jupyter', {
    seed({ folder, hasMoreRows, isDark }) {
      for (const name of [...DOCUMENTS, ...numbered(hasMoreRows ? 35 : 0, (number) => `draft-${number}.txt`)])
        writeFileSync(join(folder, name), stemOf(name));
      const settings = join(folder, '.jupyter/lab/user-settings/@jupyterlab/apputils-extension');
      mkdirSync(settings, { recursive: true });
      writeFileSync(
        join(settings, 'themes.jupyterlab-settings'),
        `{ "theme": "JupyterLab ${isDark ? 'Dark' : 'Light'}" }`,
      );
    },
    facts: (folder) =>
      readdirSync(folder)
        .filter((name) => statSync(join(folder, name)).isFile())
        .map((name) => `${name} ${readFileSync(join(folder, name), 'utf8')}`),
  }),
  goals: [
    {
      goal: 'Delete the file ${doc}',
      values: { doc: ['budget.txt', 'notes.txt', 'visitors.txt'] },
      moves: ({ doc }) => [
        { right: entry(doc) },
        { click: '.lm-Menu-item[data-command="filebrowser:delete"]' },
        { click: '.jp-Dialog-button.jp-mod-accept' },
      ],
      effects: ({ doc }) => [`-${doc} ${stemOf(doc)}`],
      check: { notSee: { text: '${doc}', exact: true } },
    },
    {
      goal: 'Rename ${before} to ${after}',
      values: { before: ['agenda.txt', 'roster.txt', 'tariff.txt'], after: ['plan.txt', 'shifts.txt', 'prices.txt'] },
      moves: ({ before, after }) => [
        { right: entry(before) },
        { click: '.lm-Menu-item|Rename' },
        { type: `${stemOf(after)}\n` },
      ],
      effects: ({ before, after }) => [`-${before} ${stemOf(before)}`, `+${after} ${stemOf(before)}`],
      check: { notSee: '${before}' },
    },
    {
      goal: 'Create a text file containing ${text} and save it as ${file}',
      values: {
        text: ['High tide at noon', 'Gate four is shut', 'Call the pilot'],
        file: ['minutes.txt', 'warning.txt', 'errands.txt'],
      },
      moves: ({ text, file }) => [
        ...[{ click: '.jp-LauncherCard|Text File' }, { click: '.jp-FileEditor' }, { type: text }, { key: 'ctrl s' }],
        ...[{ type: stemOf(file) }, { click: '.jp-Dialog-button.jp-mod-accept' }],
      ],
      effects: ({ text, file }) => [`+${file} ${text}`],
      check: { appears: '${file}' },
    },
  ].map((each) => ({ from: ['/lab?reset', 'Notebook'], ...each })),
};

export const WEB_FLOWS = { django, gitea, jupyter };
