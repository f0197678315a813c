import { DeskhandError, openSession } from 'deskhand';

const session = await openSession({ service: 'app', frozen: true });
const failure = await session
  .test('has no check', (desk) => desk.open(process.env.SITE!))
  .catch((error: unknown) => error instanceof DeskhandError && error.code);
const found = await session.test('reads', async (desk) => {
  await desk.open(process.env.SITE!, { see: 'Billing' });
  return desk.extract({ next: { below: 'Globex' } });
});
await session.close();
console.log(JSON.stringify([failure, found]));
