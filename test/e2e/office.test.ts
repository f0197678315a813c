import { expect, test } from 'vitest';
import { LOGIN, startOffice } from '../support/office.ts';
import { NO_CALLS } from '../support/project.ts';

const GREEN = { exitCode: 0, calls: NO_CALLS };

test('chat: signs in once with a one-time code, stays signed in on a saved base, and needs a new reply', async () => {
  const { project, run, state, breakWith, edit } = await startOffice();
  project.write('vm/linux.yaml', { provider: 'local', base: 'signed-in' });
  await project.cli('vm', 'start');
  const cold = await run('chat').finally(() => project.cli('vm', 'save'));
  expect(cold, cold.output).toMatchObject(GREEN);
  const written = JSON.stringify([cold.output, project.snapshot('deskhand-results', 'playbooks')]);
  for (const secret of [LOGIN.SSO_PASSWORD, 'IRSXG23IMFXG']) expect(written).not.toContain(secret);

  // The second test sends what the first did, so an older reply with the same text is on screen.
  await project.cli('vm', 'stop');
  const warm = await run('chat');
  expect(warm, warm.output).toMatchObject(GREEN);
  const said = ({ results }) => `ping ${results.tests[0].id} in run ${results.runId}`;
  expect(await state()).toMatchObject({ logins: 1, messages: [{ text: said(cold) }, { text: said(warm) }] });

  edit('chat.suite.yaml', (text) => `${text}        timeout: 2s\n`);
  await breakWith('deadEnter');
  expect((await run('chat')).errors).toMatchObject([{ code: 'CHECK_FAILED' }]);
  edit('chat.suite.yaml', (text) => text.replaceAll('${run.id}', warm.results.runId));
  await breakWith('silentBot');
  expect((await run('chat')).errors).toMatchObject([{ message: expect.stringContaining('there before the action') }]);
});

test('dashboard: what is extracted, exported and imported is what the app holds', async () => {
  const { run, state, breakWith, edit } = await startOffice();
  for (const flags of [[], ['--grep', 'exports']]) {
    const ran = await run('dashboard', ...flags);
    expect(ran, ran.output).toMatchObject(GREEN);
    const { number, total, ...rest } = (await state()).orders.findLast(({ customer }) => /^Acme/.test(customer));
    expect(rest).toEqual({ customer: `Acme ${ran.results.runId}`, region: 'Asia Pacific', status: 'Approved' });
    expect(ran.results.tests[0].values).toEqual({ number, total });
    expect(ran.fetched).toContain(number);
  }
  expect((await state()).orders.filter(({ customer }) => customer === 'Summit Print')).toHaveLength(1);

  edit('dashboard.suite.yaml', (text) => `${text}timeout: 4s\n`);
  await breakWith('emptyExport');
  const { errors } = await run('dashboard', '--grep', 'exports');
  expect(errors).toMatchObject([{ message: expect.stringContaining('does not contain') }]);
});

test('spreadsheet: the saved file has the dragged cells cleared, cold and warm', async () => {
  const { run } = await startOffice();
  for (let round = 0; round < 2; round++) {
    const ran = await run('spreadsheet');
    expect(ran, ran.output).toMatchObject(GREEN);
    const cells = [...ran.fetched.matchAll(/<gnm:Cell Row="(\d)"[^>]*>([^<]+)/g)].map(([, row, text]) => row + text);
    expect(cells).toEqual([`0Order ${ran.results.runId}`, '4Cards', '5Folders']);
  }
});

test('two services: seeds from the host only when allowed, and a failed clean-up is not green', async () => {
  const { run, state, breakWith } = await startOffice();
  expect(await run('reminder')).toMatchObject({ exitCode: 2, output: expect.stringContaining('--allow-host') });
  const cold = await run('reminder', '--allow-host');
  expect(cold, cold.output).toMatchObject(GREEN);
  expect((await state()).customers).toEqual({});

  await breakWith('stuckCustomer');
  const warm = await run('reminder', '--allow-host');
  expect(warm, warm.output).toMatchObject({ exitCode: 1, calls: NO_CALLS, errors: [{ code: 'COMMAND_FAILED' }] });
  const [{ balance, reminded }] = Object.values((await state()).customers);
  expect([reminded, warm.fetched]).toEqual([true, `Please pay ${balance.toFixed(2)} by Friday.`]);
});
