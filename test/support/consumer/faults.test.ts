import { deskTest } from 'deskhand/vitest';

const test = deskTest({ service: 'app', allowIrreversible: true, beforeAll: (desk) => desk.open(process.env.SITE!) });

test('passes on a retry', { retry: 1 }, async ({ desk, task }) => {
  await desk.do('Create an invoice for ${customer}', { vars: { customer: 'Retry' } });
  await desk.see(task.result?.retryCount ? 'Invoice stored' : 'Never', { timeout: 1000 });
});

test('is not retried', { retry: 1 }, async ({ desk }) => {
  await desk.click({ text: 'Edit', row: 'Globex' }, { irreversible: true, see: 'Never', timeout: '2s' });
});

test('forgets to wait', ({ desk }) => {
  desk.see('Never').catch(() => undefined);
});
