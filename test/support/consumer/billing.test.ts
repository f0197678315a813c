// A user's test file. The package test runs it in a project that has installed the packed package.
import { expect } from 'vitest';
import { deskTest } from 'deskhand/vitest';

const test = deskTest({ service: 'app', timeout: '5s', beforeAll: (desk) => desk.open(process.env.SITE!) });

test('creates', async ({ desk }) => {
  await desk.do('Create an invoice for ${customer}', { vars: { customer: 'Acme' }, see: 'Invoice stored' });
  await desk.expect('It is stored');
  const { state }: { state: string } = await desk.extract({ state: { after: 'Invoice', near: 'Initech' } });
  expect(state).toBe('stored');
});
