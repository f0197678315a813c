import { expect, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { startModels } from '../support/models.ts';
import { makeProject, NO_CALLS, suiteFor } from '../support/project.ts';

const order = ({
  total = '$64.50',
  clock = '09:41',
  click = `$('out').innerHTML = 'Paid in full<br><br>Total: ${total}'`,
  extra = '',
} = {}) =>
  `<p style="position:fixed;right:20px;top:0">Updated at ${clock}</p><h1>Checkout</h1><p>Two items are in the basket</p>
   <button id="pay" onclick="${click}">Pay</button><p id="out"></p>${extra}`;

async function setUp(page, step = {}, roles = ['verifier']) {
  const app = await startApp(page);
  const models = await startModels(app);
  const suite = suiteFor(
    app.url,
    { pays: [{ click: 'Pay', expect: 'The order is paid, with its total', timeout: '3s', ...step }] },
    { vars: { name: 'Acme' } },
  );
  return {
    app,
    models,
    project: makeProject({ 'app.suite.yaml': suite, 'models.config.yaml': models.config(...roles) }),
  };
}
const frames = (project) => Object.keys(project.snapshot('baselines')).filter((path) => path.endsWith('.png'));

test('a verified frame becomes the baseline, a clock is learnt, and one changed digit still goes to the verifier', async () => {
  const { app, models, project } = await setUp(order());
  const first = await project.run();
  expect(first, first.output).toMatchObject({ statuses: ['passed'], calls: { verifier: 2 } });
  const [plain, sceptical] = models.requests;
  expect(plain.body).toMatchObject({ options: { temperature: 0 }, format: { required: ['observed', 'verdict'] } });
  expect(plain.images).toHaveLength(2);
  expect(plain.text).not.toBe(sceptical.text);

  app.page = order({ clock: '17:08' });
  expect((await project.run()).calls.verifier).toBe(2);
  const learnt = project.learnt();
  app.page = order({ clock: '23:56' });
  expect(await project.run()).toMatchObject({ statuses: ['passed'], calls: NO_CALLS });
  expect(project.learnt()).toEqual(learnt);
  expect((await project.cli('baseline', 'show', 'pays')).output).toContain('1 changing region');

  app.page = order({ total: '$64.58' });
  models.verifier = () => ({ verdict: 'fail', observed: 'The total is wrong.' });
  const broken = await project.run();
  // One call, although the check waited: an unchanged frame is not asked about twice.
  expect(broken, broken.output).toMatchObject({ exitCode: 1, statuses: ['failed'], calls: { verifier: 1 } });
  expect(broken.errors[0].differences).toHaveLength(1);
  expect(project.learnt()).toEqual(learnt);
});

test('unsure, malformed and split verdicts do not pass, nor does a quotation that the reader cannot find', async () => {
  const { app, models, project } = await setUp(order());
  const statements = {
    unsure: 'It is unsure',
    malformed: 'It is malformed',
    split: 'It is split',
    quoted: 'The total is "$64.58"',
  };
  project.write(
    'app.suite.yaml',
    suiteFor(
      app.url,
      Object.fromEntries(
        Object.entries(statements).map(([name, statement]) => [
          name,
          [{ click: 'Pay', expect: statement, timeout: '1s' }],
        ]),
      ),
    ),
  );
  models.verifier = ({ text }) => {
    if (text.includes('It is malformed')) return 'pass';
    return {
      verdict: text.includes('It is unsure')
        ? 'unsure'
        : text.includes('It is split') && text.includes('You audit')
          ? 'fail'
          : 'pass',
    };
  };
  const run = await project.run();
  expect(run.statuses, run.output).toEqual(['failed', 'failed', 'failed', 'failed']);
  expect(run.errors[3].message).toContain('The reader does not find "$64.58"');
  expect(project.learnt()).toEqual({});
});

test('the reader confirms a value that is new in every run', async () => {
  const page = `<h1>Checkout</h1><label>Reference <input id="ref"></label><button onclick="$('out').textContent = 'Order ' + $('ref').value + ' is paid'; $('ref').value = ''">Pay</button><p id="out"></p>`;
  const { app, models, project } = await setUp(page);
  const steps = [
    { click: { label: 'Reference' } },
    { type: '${run.id}' },
    { click: 'Pay', expect: 'Order ${run.id} is shown as paid', timeout: '3s' },
  ];
  project.write('app.suite.yaml', suiteFor(app.url, { pays: steps }));
  expect((await project.run()).calls.verifier).toBe(2);
  const warm = await project.run();
  expect(warm, warm.output).toMatchObject({ statuses: ['passed'], calls: NO_CALLS });
  app.page = page.replace('is paid', 'is void');
  models.verifier = () => ({ verdict: 'fail' });
  expect((await project.run()).statuses).toEqual(['failed']);
});

test('with no verifier, a person approves the frame; remove and prune take it away again', async () => {
  const { app, project } = await setUp(order(), {}, []);
  const cold = await project.run();
  expect(cold).toMatchObject({
    exitCode: 2,
    errors: [{ message: expect.stringMatching(/Add a verifier.*deskhand baseline approve/) }],
  });
  expect((await project.cli('baseline', 'approve')).exitCode).toBe(0);
  expect((await project.run()).statuses).toEqual(['passed']);

  app.page = order({ total: '$164.50' });
  expect(await project.run()).toMatchObject({ exitCode: 1, statuses: ['failed'] });
  await project.cli('baseline', 'approve', 'pays');
  const [listed] = JSON.parse((await project.cli('baseline', 'list', '--json')).stdout);
  expect(listed.frames).toHaveLength(2);
  await project.cli('baseline', 'remove', listed.frames[1]);
  await project.cli('baseline', 'prune');
  expect(frames(project)).toEqual([expect.stringContaining(listed.frames[0])]);
  project.write('app.suite.yaml', project.read('app.suite.yaml').replace('with its total', 'in full'));
  expect((await project.cli('baseline', 'prune')).output).toContain('1 unused baseline deleted');
  expect(project.snapshot('baselines')).toEqual({});
});

test('--reverify drops a frame that passed by mistake', async () => {
  const { models, project } = await setUp(order());
  await project.run();
  expect(frames(project)).toHaveLength(1);
  models.verifier = () => ({ verdict: 'fail' });
  expect((await project.run('--reverify')).statuses).toEqual(['failed']);
  expect(frames(project)).toEqual([]);
});

// A busy browser may paint a shorter one too late or never. The agent's tests have one of 300 ms, by a fake clock.
test('a toast is caught by see, by appears, by the verifier and then by its baseline', async () => {
  const { app, models, project } = await setUp(
    order({ click: `setTimeout(() => toast('Payment received', 1500), 100)` }),
  );
  const tests = {
    see: [{ click: 'Pay', see: 'Payment received' }],
    appears: [{ click: 'Pay' }, { appears: 'Payment received' }],
    expect: [{ click: 'Pay', expect: 'A message says "Payment received"' }],
  };
  project.write('app.suite.yaml', suiteFor(app.url, tests));
  const cold = await project.run();
  expect(cold.statuses, cold.output).toEqual(['passed', 'passed', 'passed']);
  expect(models.requests).toHaveLength(2);
  const warm = await project.run('--grep', 'expect');
  expect(warm, warm.output).toMatchObject({ statuses: ['passed'], calls: NO_CALLS });
});

test('a spinner, a blank page or a dead button gives a credulous verifier nothing to store', async () => {
  const spinner = `<style>@keyframes turn { to { rotate: 360deg } }</style><div id="wheel" hidden style="margin:60px auto;width:40px;height:40px;border:5px solid #ccc;border-top-color:#06c;border-radius:50%;animation:turn 1s linear infinite"></div>`;
  const pages = {
    '/spinner': order({ click: `$('wheel').hidden = false`, extra: spinner }),
    '/blank': order({ click: `document.body.innerHTML = ''` }),
    '/dead': order({ click: '' }),
  };
  const { app, project } = await setUp((path) => pages[path]);
  const tests = Object.fromEntries(
    Object.keys(pages).map((path) => [
      path,
      [{ open: app.url + path }, { click: 'Pay', expect: 'The order is paid', timeout: '3s' }],
    ]),
  );
  project.write('app.suite.yaml', suiteFor(app.url, tests, { before: [] }));
  const run = await project.run();
  expect(run.statuses, run.output).toEqual(['failed', 'failed', 'failed']);
  expect(run.output).toContain('proves nothing');
  expect(project.learnt()).toEqual({});
});

test('a screen with an animation settles, and a half-painted page is not what gets stored', async () => {
  const extra = `<style>@keyframes slide { to { translate: 90px } }</style><div style="position:fixed;left:10px;bottom:10px;width:60px;height:16px;background:#c33;animation:slide .7s linear infinite alternate"></div>`;
  const click = `$('out').innerHTML = 'Paid in full'; setTimeout(() => { $('out').innerHTML += '<br><br>Total: $64.50'; record('painted') }, 700)`;
  const { app, models, project } = await setUp(order({ click, extra }), { timeout: '10s' });
  const paintedWhenAsked = [];
  models.verifier = () => paintedWhenAsked.push(app.events.length) && { verdict: 'pass' };
  const run = await project.run();
  expect(run.statuses, run.output).toEqual(['passed']);
  expect(paintedWhenAsked).toEqual([1, 1]);
  // What moves is learnt from two runs, or from more if a busy machine has shown only a part of its path.
  let warm = await project.run();
  for (let runs = 2; runs < 6 && warm.calls.verifier > 0; runs++) warm = await project.run();
  expect(warm, warm.output).toMatchObject({ statuses: ['passed'], calls: NO_CALLS });
});

test('a value that the title repeats needs the verifier once, and a wrong value or another word needs it again', async () => {
  const paid = (name, word = 'Paid') =>
    order({
      click: `$('out').textContent = '${word} by ${name}'; document.title = '${name} has an order in the shop of the harbour'`,
    });
  const { app, models, project } = await setUp(paid('Acme Limited'), { expect: 'It says that ${name} has paid' });
  expect((await project.run('--var', 'name=Acme Limited')).calls.verifier).toBe(2);
  models.verifier = () => ({ verdict: 'fail' });
  const statuses = [];
  for (app.page of [paid('Globex Shipping and Freight'), paid('Initech'), paid('Globex Shipping and Freight', 'Owed')])
    statuses.push(...(await project.run('--var', 'name=Globex Shipping and Freight')).statuses);
  expect(statuses).toEqual(['passed', 'failed', 'failed']);
});
