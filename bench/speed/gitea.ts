// Twenty-four steps in Gitea, whose pages are made by the server and have much script.
import { USER, withWebApp } from '../lib/web-apps.ts';
import { fill, fresh } from './steps.ts';

export const start = (work) =>
  withWebApp('gitea', (url) => {
    const headers = {
      authorization: `Basic ${btoa(`${USER.name}:${USER.password}`)}`,
      'content-type': 'application/json',
    };
    const send = (method, path, body) =>
      fetch(`${url}/api/v1/${path}`, { method, headers, body: JSON.stringify(body) });
    async function reset() {
      await send('DELETE', `repos/${USER.name}/billing`);
      await send('POST', 'user/repos', { name: 'billing', auto_init: true });
    }
    return work({ url, password: USER.password, reset });
  });

const addsIssue = (title) => [
  { click: 'New Issue', see: 'Create Issue' },
  fill('Title', fresh(title), '#issue_title'),
  { click: 'Create Issue', see: 'No description provided' },
];

export const steps = [
  { open: '${url}/user/login?redirect_to=/harriet/billing/issues', see: 'Forgot password' },
  fill('Username or Email Address', USER.name, '#user_name'),
  fill('Password', '${PASSWORD}', '#password'),
  { click: { text: 'Sign In', below: 'Remember This Device' }, see: 'New Issue', dom: 'form .ui.primary.button' },
  ...addsIssue('Rounding'),
  { click: 'Close Issue', see: 'closed this issue', dom: '#status-button' },
  { click: 'Reopen', see: 'reopened this issue', dom: '#status-button' },
  ...addsIssue('Export'),
  { click: { text: 'Issues', rightOf: 'Code' }, see: '2 Open', dom: '.overflow-menu-items a[href$="/issues"]' },
  { see: fresh('Rounding') },
  {
    click: { text: 'Milestones', rightOf: 'Labels' },
    see: 'New Milestone',
    dom: '.page-content a[href$="/milestones"]',
  },
  { click: 'New Milestone', see: 'Due Date' },
  fill('Title', fresh('Audit'), '[name=title]'),
  { click: 'Create Milestone', appears: 'has been created' },
  { click: fresh('Audit'), see: 'Completed' },
  { click: 'Wiki', see: 'Welcome to the Wiki' },
  { click: 'Projects', see: 'New Project', dom: '.overflow-menu-items a[href$="/projects"]' },
  { click: 'New Project', see: 'Card Previews' },
  fill('Title', fresh('Board'), '[name=title]'),
  { click: 'Create Project', appears: 'has been created' },
  { click: 'Releases', see: 'New Release' },
];
