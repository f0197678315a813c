// Tests of Django admin and Gitea as a careful user writes them: check the confirmation, reload, and check the record.
import { USER } from './web-apps.ts';

const reloadAnd = (checks) => ({ press: 'mod+r', ...checks });
const SELECT = 'import sqlite3, sys\nfor row in sqlite3.connect(sys.argv[1]).execute(sys.argv[2]): print(*row)';
/** The source of a `data` check: the rows of a query, from the file that the variable `database` names. */
export const rowsOf = (query) => ({ host: ['python3', '-c', SELECT, '${database}', query] });
const fromApi = (path, json) => ({
  http: `\${app}/api/v1/${path}`,
  headers: { Authorization: 'Basic ${LOGIN}' },
  json,
});
const quoted = (text) => `'${text}'`;

/**
 * `prepare` and `undo` are SQL, and `done` is a query that has a row if the app did what the test meant.
 * `stored` is the `data` check that can take the place of the last step, which reloads.
 */
export const CAREFUL = {
  django: {
    database: 'db.sqlite3',
    signIn: (url) => [
      { open: `${url}/admin/login/`, see: 'Username', timeout: '60s' },
      { fill: { target: 'Username', text: USER.name } },
      { type: `\t${USER.password}\n`, appears: 'Site administration', timeout: '30s' },
    ],
    tests: {
      'adds a group': (name) => ({
        path: '/admin/auth/group/add/',
        steps: [
          { see: 'Add group' },
          { fill: { target: 'Name', text: name } },
          { press: 'enter', appears: 'was added successfully', never: 'Error' },
          reloadAnd({ see: { text: name, exact: true } }),
        ],
        stored: { ...rowsOf('select name from auth_group'), equals: name },
        prepare: 'delete from auth_group',
        undo: 'delete from auth_group',
        done: `select 1 from auth_group where name = ${quoted(name)}`,
      }),
      'renames a user': (name) => ({
        path: '/admin/auth/user/2/change/',
        steps: [
          { see: 'Change user' },
          { fill: { target: 'Last name', text: name } },
          { press: 'enter', appears: 'was changed successfully' },
          reloadAnd({ see: { text: name, row: 'Quentin' } }),
        ],
        stored: { ...rowsOf('select last_name from auth_user where id = 2'), equals: name },
        prepare: "update auth_user set last_name = 'Briggs' where id = 2",
        undo: "update auth_user set last_name = 'Briggs' where id = 2",
        done: `select 1 from auth_user where id = 2 and last_name = ${quoted(name)}`,
      }),
      'deletes a group': (name) => ({
        path: '/admin/auth/group/',
        steps: [
          { see: name },
          { click: name, appears: 'Change group' },
          { click: 'Delete', appears: 'Are you sure' },
          { click: 'Yes, I’m sure', appears: 'was deleted successfully' },
          reloadAnd({ notSee: name }),
        ],
        stored: { ...rowsOf('select name from auth_group'), equals: 'Auditors' },
        prepare: `delete from auth_group; insert into auth_group (name) values ('Auditors'), (${quoted(name)})`,
        undo: `insert or ignore into auth_group (name) values (${quoted(name)})`,
        done: `select 1 where not exists (select 1 from auth_group where name = ${quoted(name)})`,
        hasNoValue: true,
      }),
    },
  },
  gitea: {
    database: 'data/gitea.db',
    setUp: (url) =>
      fetch(`${url}/api/v1/user/repos`, {
        method: 'POST',
        headers: {
          authorization: `Basic ${btoa(`${USER.name}:${USER.password}`)}`,
          'content-type': 'application/json',
        },
        body: JSON.stringify({ name: 'ledger', auto_init: true }),
      }),
    signIn: (url) => [
      { open: `${url}/user/login`, see: 'Password', timeout: '60s' },
      { fill: { target: 'Username or Email Address', text: USER.name } },
      { click: { label: 'Password' } },
      { type: `${USER.password}\n`, appears: 'Repositories', timeout: '30s' },
    ],
    tests: {
      'opens an issue': (name) => ({
        path: `/${USER.name}/ledger/issues/new`,
        steps: [
          { see: 'Create Issue' },
          { type: name, appears: name },
          { click: 'Create Issue', appears: 'commented', never: 'Error' },
          reloadAnd({ see: name }),
        ],
        stored: { ...fromApi(`repos/${USER.name}/ledger/issues`, '$[*].title'), equals: name },
        prepare: 'delete from issue',
        undo: 'delete from issue',
        done: `select 1 from issue where name = ${quoted(name)}`,
      }),
      'adds a milestone': (name) => ({
        path: `/${USER.name}/ledger/milestones/new`,
        steps: [
          { see: 'New Milestone' },
          { fill: { target: 'Title', text: name } },
          { scroll: { until: 'Create Milestone', over: 'Description' } },
          { click: 'Create Milestone', appears: 'has been created' },
          reloadAnd({ see: { text: name, exact: true } }),
        ],
        stored: { ...fromApi(`repos/${USER.name}/ledger/milestones`, '$[*].title'), equals: name },
        prepare: 'delete from milestone',
        undo: 'delete from milestone',
        done: `select 1 from milestone where name = ${quoted(name)}`,
      }),
      'edits the profile': (name) => ({
        path: '/user/settings',
        steps: [
          { see: 'Public Profile' },
          { fill: { target: 'Full Name', text: name } },
          { scroll: { until: 'Update Profile', amount: 6 } },
          { click: 'Update Profile', appears: 'Your profile has been updated' },
          reloadAnd({ see: name }),
        ],
        stored: { ...fromApi('user', '$.full_name'), equals: name },
        prepare: "update user set full_name = ''",
        undo: "update user set full_name = ''",
        done: `select 1 from user where full_name = ${quoted(name)}`,
      }),
    },
  },
};
