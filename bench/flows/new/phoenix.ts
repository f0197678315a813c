// Arize Phoenix 20.26.1, a workbench for LLM traces and datasets: React with React Aria components.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { installed, peer } from '../../lib/peers.ts';
import { withServer } from '../../lib/web-apps.ts';
import { factsIn, numbered } from '../facts.ts';
import { webFlowApp } from '../web-app.ts';

// The gRPC receiver is left out, since Phoenix binds it to every interface whatever the host.
const LAUNCHER = `import asyncio
from phoenix.server.grpc_server import GrpcServer
GrpcServer.__aenter__ = lambda self: asyncio.sleep(0)
from phoenix.server.main import main
main()`;
const SETTINGS = {
  PHOENIX_HOST: '127.0.0.1',
  PHOENIX_TELEMETRY_ENABLED: 'false',
  PHOENIX_ALLOW_EXTERNAL_RESOURCES: 'false',
  PHOENIX_DISABLE_AGENT_ASSISTANT: 'true',
  PHOENIX_ENABLE_MCP_SERVER: 'false',
};

async function serve(work) {
  // Phoenix does not start with the newest OpenTelemetry.
  const install = ['phoenix/bin/pip', 'install', '-q', 'arize-phoenix==20.26.1', 'opentelemetry-sdk==1.44.0'];
  await installed('phoenix/bin/phoenix', ['python3', '-m', 'venv', 'phoenix'], install);
  const folder = mkdtempSync(join(tmpdir(), 'dh-app-'));
  const launch = (port) =>
    execa(peer('phoenix/bin/python'), ['-c', LAUNCHER, 'serve'], {
      cwd: folder,
      env: { ...SETTINGS, HOME: folder, PHOENIX_WORKING_DIR: folder, PHOENIX_PORT: `${port}` },
      reject: false,
    });
  return withServer(launch, (url) => work(url, folder)).finally(() => rmSync(folder, { recursive: true, force: true }));
}

async function post(url, path, body) {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`${url}/${path}`, { method: 'POST', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
}

const DATASETS = ['Old invoices', 'Spam samples', 'Trial questions'];
const PROJECTS = ['helpdesk', 'translator', 'concierge'];
const POLICY_DAYS = { Fortnight: 14, Quarter: 90, Archive: 730 };

// Datasets that are made within one second would be listed in an order that changes from run to run.
const SPREAD_DATES = `import sqlite3, sys
with sqlite3.connect(sys.argv[1], timeout=30) as database:
    database.execute("update datasets set created_at = datetime('2026-03-01 09:30', id || ' days')")`;

async function seed({ url, folder, hasMoreRows, isDark, isPanelClosed }) {
  // Phoenix lists the newest datasets and projects first.
  const datasets = hasMoreRows
    ? [...DATASETS, 'Spam samples 2026', 'Trial questions redone', ...numbered(14, (number) => `Batch ${number}`)]
    : ['Refund requests', ...DATASETS, 'Shipping answers'];
  for (const name of datasets)
    await post(url, 'v1/datasets/upload?sync=true', { action: 'create', name, inputs: [{ question: 'When?' }] });
  const projects = hasMoreRows
    ? [...PROJECTS, 'translator-beta', 'concierge-old', ...numbered(12, (number) => `pilot-${number}`)]
    : ['billing', ...PROJECTS];
  for (const name of projects) await post(url, 'v1/projects', { name });
  await execa('python3', ['-c', SPREAD_DATES, join(folder, 'phoenix.db')]);
  const otherPolicies = hasMoreRows ? { Overnight: 1, 'Quarter end': 100, 'Deep Archive': 3650 } : { Week: 7 };
  for (const [name, maxDays] of Object.entries({ ...otherPolicies, ...POLICY_DAYS })) {
    const input = `{ name: "${name}", cronExpression: "0 0 * * 0", rule: { maxDays: { maxDays: ${maxDays} } } }`;
    await post(url, 'graphql', {
      query: `mutation { createProjectTraceRetentionPolicy(input: ${input}) { __typename } }`,
    });
  }
  const preferences = { state: { isSideNavExpanded: !isPanelClosed }, version: 0 };
  return `localStorage['arize-phoenix-theme'] = '${isDark ? 'dark' : 'light'}';
    localStorage['arize-phoenix-preferences'] = '${JSON.stringify(preferences)}'`;
}

export const start = webFlowApp(serve, {
  seed,
  facts: (folder) =>
    factsIn(join(folder, 'phoenix.db'), [
      "select 'dataset', name from datasets",
      "select 'project', name from projects",
      "select 'policy', name, cast(json_extract(rule, '$.max_days') as integer) from project_trace_retention_policies",
      "select 'retention', projects.name, policy.name from projects join project_trace_retention_policies policy on policy.id = trace_retention_policy_id",
      "select 'annotation', name, json_extract(config, '$.type'), json_extract(config, '$.description') from annotation_configs",
    ]),
});

export const goals = [
  {
    goal: 'Delete the dataset ${dataset}',
    from: ['/datasets', 'New Dataset'],
    values: { dataset: DATASETS },
    moves: ({ dataset }) => [
      { click: `tbody tr|${dataset}|[aria-label="Dataset actions"]` },
      { click: '[role=menuitem]|Delete' },
      { click: '[role=dialog] button|Delete Dataset' },
    ],
    effects: ({ dataset }) => [`-dataset ${dataset}`],
    check: { appears: 'Dataset deleted' },
  },
  {
    goal: 'Give the project ${project} the retention policy ${policy}',
    from: ['/projects', 'New Project'],
    values: { project: PROJECTS, policy: Object.keys(POLICY_DAYS) },
    moves: ({ project, policy }) => [
      { click: `a[href^="/projects/"] :is(h1, h2, h3)|${project}` },
      { click: '[role=tab]|Config' },
      { click: '[role=tabpanel] button|Default' },
      { click: `[role=option]|${policy}` },
    ],
    effects: ({ project, policy }) => [`+retention ${project} ${policy}`],
    check: { appears: 'will delete traces' },
  },
  {
    goal: 'Add a retention policy named ${rule} that keeps traces for ${days} days',
    from: ['/settings/data', 'New Policy'],
    values: { rule: ['Legal hold', 'Staging', 'Customer demos'], days: ['180', '21', '45'] },
    moves: ({ rule, days }) => [
      { click: 'button|New Policy' },
      { click: '[role=dialog] input[name=name]' },
      { key: 'ctrl a' },
      { type: rule },
      { click: '[role=dialog] input[type=text]:not([name])' },
      { key: 'ctrl a' },
      { type: days },
      { click: '[role=dialog] [type=submit]' },
    ],
    effects: ({ rule, days }) => [`+policy ${rule} ${days}`],
    check: { appears: 'policy created successfully' },
  },
  {
    goal: 'Create a freeform annotation named ${annotation}, described as ${description}',
    from: ['/settings/annotations', 'New Configuration'],
    values: {
      annotation: ['remarks', 'handover', 'complaint'],
      description: ['Notes of the reviewer', 'For the next shift', 'What the customer said'],
    },
    moves: ({ annotation, description }) => [
      { click: 'button|New Configuration' },
      { click: '[role=dialog] input[name=name]' },
      { type: annotation },
      { click: '[role=dialog] textarea' },
      { type: description },
      { click: '[role=dialog] label|Freeform' },
      { click: '[role=dialog] [type=submit]' },
    ],
    effects: ({ annotation, description }) => [`+annotation ${annotation} FREEFORM ${description}`],
    check: { appears: '${annotation}', notSee: 'Annotation Type' },
  },
];
