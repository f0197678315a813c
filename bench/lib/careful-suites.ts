// Tests of Django admin and Gitea as a careful user writes them: check the confirmation, reload, and check the record.
import { USER } from './web-apps.ts';

const reloadAnd = (checks) => ({ press: 'mod+r', ...checks });
const quoted = (text) => `'${text}'`;

/**
 * `prepare` and `undo` are SQL, and `done` is a query that has a row if the app did what the test meant.
 * `write` is the request that makes the change.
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
        prepare: "update user set full_name = ''",
        undo: "update user set full_name = ''",
        done: `select 1 from user where full_name = ${quoted(name)}`,
      }),
    },
  },
};
