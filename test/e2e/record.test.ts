import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { startApp } from '../support/app.ts';
import { makeProject } from '../support/project.ts';
import { startRecording } from '../support/recording.ts';

const PASSWORD = 'Tr1cky-canary!';
const orders = ({ losesWrites = false } = {}) => `<h1>Orders</h1><p>Clock <span id="clock"></span></p>
  <table id="rows">${['Globex', 'Initech'].map((name) => `<tr id="row-${name}"><td>${name}</td><td><button id="drop-${name}" onclick="drop('${name}')">Archive</button></td></tr>`).join('')}</table>
  <div id="form">Customer<input id="customer" value="Nobody">Sesame<input id="code" type="password">
  <p>Depot <select id="depot" size="1"><option>Oslo<option>Porto</select>
  <label><input id="rush" type="checkbox" style="display:inline;width:auto"> Rush order</label></p><button id="save" onclick="save()">Place order</button></div>
  <script>
    setInterval(() => ($('clock').textContent = new Date().toISOString().slice(11, 19)), 1000);
    const drop = (name) => { record('archived ' + name); if (!${losesWrites}) $('row-' + name).remove(); };
    function save() {
      record([$('customer').value, $('code').value, $('depot').value, $('rush').checked].join());
      if (!${losesWrites}) $('rows').insertAdjacentHTML('beforeend', '<tr><td>' + $('customer').value + '</td></tr>');
      $('form').innerHTML = '<h2>Thank you kindly</h2>';
      toast('Toasted briefly', 1500);
    }
  </script>`;

test('what a person does at a viewer becomes a test that passes, and fails once the app loses the write', async () => {
  const app = await startApp(orders());
  const source = `# Kept as it is\r\nservice: shop # and this\r\nlimits: { buttons: left }\r\nbefore:\r\n  - open: ${app.url}\r\n    see: Orders\r\n`;
  const project = makeProject({ 'shop.suite.yaml': source }, { SESAME: PASSWORD });
  const { viewer, finish } = await startRecording(project, 'shop.suite.yaml', '--name', 'orders: a "rush" one');
  await expect.poll(() => app.places.save, { timeout: 60_000 }).toBeDefined();
  await viewer.click(app.places.customer, 3);
  await viewer.type('Acme Freighx');
  await viewer.press('backspace');
  await viewer.type(`t\t${PASSWORD}`);
  await viewer.click(app.places.save, 1, 'right');
  const [x, y] = app.places.depot;
  await viewer.click([x, y]);
  await viewer.click([x - 5, y + 46]);
  await viewer.click(app.places.rush);
  await viewer.click(app.places.save);
  await viewer.wait(2500);
  await viewer.click(app.places['drop-Initech']);
  const done = [`Acme Freight,${PASSWORD},Porto,true`, 'archived Initech'];
  expect(app.events).toEqual(done);
  const { exitCode, all } = await finish();
  const saved = project.read('shop.suite.yaml');
  expect([exitCode, all], saved).toEqual([
    0,
    expect.stringMatching(
      /a run would refuse it[^]*Export SESAME before you run it. No check looks for "Porto", "Rush order"\./,
    ),
  ]);
  expect(saved.startsWith(source)).toBe(true);
  expect(parse(saved), saved).toMatchObject({
    secrets: ['SESAME'],
    tests: [{ name: 'orders: a "rush" one' }],
  });
  expect(parse(saved).tests[0].steps, saved).toEqual([
    { fill: { target: 'Customer', text: 'Acme Freight' } },
    { fill: { target: 'Sesame', text: '${SESAME}' } },
    { select: { target: 'Depot', option: 'Porto' } },
    { check: 'Rush order' },
    { click: 'Place order', appears: 'Thank you kindly', see: { text: 'Acme Freight', exact: true } },
    { click: { text: 'Archive', row: 'Initech' }, notSee: 'Initech' },
  ]);
  expect(JSON.stringify([project.snapshot('.'), all])).not.toContain('canary');

  const healthy = await project.run();
  expect([healthy.statuses, app.events.slice(2)], healthy.output).toEqual([['passed'], done]);
  app.page = orders({ losesWrites: true });
  expect((await project.run()).errors).toMatchObject([
    { code: 'CHECK_FAILED', step: expect.stringContaining('Place order') },
  ]);
});

test('a new file gets the page that was opened, a menu that needs a hover, and a double click', async () => {
  const app =
    await startApp(`<style>#menu div { display: none; padding: 12px; border: 1px solid #999; width: 200px } #menu:hover div { display: block }</style>
    <h1>Library</h1><p id="book" ondblclick="record('opened'); $('s').textContent = 'Reading room'" style="width:120px">Moby Dick</p><h2 id="s">Entrance hall</h2>
    <div id="menu" style="width:220px"><p id="more" style="margin:0;width:100px">More actions</p><div><span id="lend" onclick="record('lent'); $('s').textContent = 'Lending desk'">Lend it out</span></div></div>`);
  const project = makeProject();
  const { viewer, finish } = await startRecording(project, 'new/library.suite.yaml', '--open', app.url);
  await expect.poll(() => app.places.more, { timeout: 60_000 }).toBeDefined();
  await viewer.click([app.places.book[0] - 20, app.places.book[1]], 2);
  await viewer.wait(1000);
  await viewer.move(app.places.more);
  await viewer.wait(1500);
  await viewer.click(app.places.lend);
  expect((await finish()).exitCode).toBe(0);
  expect(project.yaml('new/library.suite.yaml').tests[0].steps).toEqual([
    { open: app.url },
    { doubleClick: 'Moby Dick', appears: 'Reading room' },
    { hover: 'More actions' },
    { click: 'Lend it out', appears: 'Lending desk' },
  ]);
  const run = await project.run();
  expect([run.statuses, app.events], run.output).toEqual([['passed'], ['opened', 'lent', 'opened', 'lent']]);
});

test("what is typed at a terminal's prompt for a password is a secret, and the terminal's answer is checked", async () => {
  const script = 'printf "Name: "; read name; printf "Word: "; read -s word; echo; echo "Welcome aboard"; sleep 600';
  const before = [
    {
      launch: { app: 'xterm', args: ['-fa', 'Liberation Mono', '-fs', '13', '-e', 'bash', '-c', script] },
      see: 'Name',
    },
  ];
  const project = makeProject({ 'a.suite.yaml': { before } }, { PASSWORD });
  const { viewer, finish } = await startRecording(project, 'a.suite.yaml');
  await viewer.type(`harriet\n${PASSWORD}\n`);
  await finish();
  expect(project.yaml('a.suite.yaml').tests[0].steps).toEqual([
    { type: 'harriet' },
    { press: 'enter', appears: 'Word' },
    { type: '${PASSWORD}' },
    { press: 'enter', appears: 'Welcome aboard' },
  ]);
  expect(JSON.stringify(project.snapshot('.'))).not.toContain('canary');

  const healthy = await project.run();
  expect(healthy.statuses, healthy.output).toEqual(['passed']);
  project.write('a.suite.yaml', project.read('a.suite.yaml').replace('"Welcome aboard"', '"Login refused"'));
  expect((await project.run()).errors).toMatchObject([
    { code: 'CHECK_FAILED', message: expect.stringContaining('Welcome aboard') },
  ]);
});

const members = ({ losesWrites = false } = {}) => `<div id="page"></div><script>
  const people = { bob: ['Grace Hopper', true], carol: ['Bob', true], dave: ['Ida Rhodes', true], erin: ['Mary Keller', true] };
  const show = (html) => { $('page').innerHTML = html; };
  const slowly = (then) => { show('<h1>Members</h1><p>Loading…</p>'); setTimeout(then, 4000); };
  const list = (message = '') => show('<h1>Member list</h1><p style="height:20px">' + message + '</p><p>Everyone who may borrow books</p><table>' + Object.keys(people).map((name) =>
    '<tr><td>' + name + '<td>' + people[name][0] + '<td><button id="edit-' + name + '" onclick="edit(\\'' + name + '\\')">Edit</button><td><button id="drop-' + name + '" onclick="ask(\\'' + name + '\\')">Remove</button>').join('') + '</table>');
  const ask = (name) => show('<h1>Really?</h1><button id="yes" onclick="drop(\\'' + name + '\\')">Go ahead</button>');
  function drop(name) { record('removed ' + name); if (!${losesWrites}) delete people[name]; slowly(() => list('Removal has been noted')); }
  const edit = (name) => show('<h1>Membership</h1><label><input id="active" type="checkbox" style="display:inline;width:auto"' + (people[name][1] ? ' checked' : '') + '> May borrow</label><p><button id="keep" onclick="keep(\\'' + name + '\\')">Keep it</button></p>');
  function keep(name) { record('kept ' + name); if (!${losesWrites}) people[name][1] = $('active').checked; list('Change has been noted'); }
  list();
</script>`;

test.each([
  [
    'a row that a slow page no longer lists',
    ['drop-bob', 'yes'],
    { appears: 'Removal has been noted', notSee: 'Grace Hopper' },
  ],
  [
    'a checkbox of a form that is opened again',
    ['edit-dave', 'active', 'keep', 'edit-dave'],
    { unchecked: 'May borrow' },
  ],
])('%s is checked, since the app confirms a write that it has lost', async (_, clicks, checks) => {
  const app = await startApp(members());
  const project = makeProject();
  const { viewer, finish } = await startRecording(project, 'a.suite.yaml', '--open', app.url);
  for (const id of clicks) {
    await expect.poll(() => app.places[id], { timeout: 60_000 }).toBeDefined();
    await viewer.click(app.places[id]);
  }
  expect((await finish()).all).not.toContain('No check looks for');
  expect(project.yaml('a.suite.yaml').tests[0].steps.at(-1), project.read('a.suite.yaml')).toMatchObject(checks);
  const healthy = await project.run();
  expect(healthy.statuses, healthy.output).toEqual(['passed']);
  app.page = members({ losesWrites: true });
  expect((await project.run()).errors).toMatchObject([{ code: 'CHECK_FAILED' }]);
});

test('the check of a toast is taken back once it has gone by itself, and an impatient Ctrl-C loses nothing', async () => {
  const app =
    await startApp(`<h1>Harbour</h1><button id="ping" onclick="toast('Pilot has been called', 6000)">Call</button>
    <p><button id="log" onclick="$('s').textContent = 'Logbook is open'">Log</button></p><h2 id="s"></h2>`);
  const project = makeProject();
  const { viewer, finish, interrupt } = await startRecording(project, 'a.suite.yaml', '--open', app.url);
  await expect.poll(() => app.places.log, { timeout: 60_000 }).toBeDefined();
  await viewer.click(app.places.ping);
  await viewer.click(app.places.log);
  await viewer.wait(3000);
  interrupt();
  await viewer.wait(1100);
  await finish();
  expect(project.yaml('a.suite.yaml').tests[0].steps.slice(1)).toEqual([
    { click: 'Call' },
    { click: 'Log', appears: 'Logbook is open' },
  ]);
});

test('a page that comes back at its top is checked by what is new on it, and not by what was scrolled away', async () => {
  const ticket = (
    losesWrites,
  ) => `<h1>Harbour desk</h1><p><button>Watch</button></p><p>Crane four is stuck</p><p>Reported at the east quay</p><p id="s" style="height:20px"></p>
    ${Array.from({ length: 24 }, (_, at) => `<p>Remark ${at + 101}</p>`).join('')}<button id="close" onclick="if (!${losesWrites}) $('s').textContent = 'Ada settled this ticket just now'; window.scrollTo(0, 0)">Finish</button><div style="height:200px"></div>`;
  const app = await startApp(ticket(false));
  const project = makeProject();
  const { viewer, finish } = await startRecording(project, 'a.suite.yaml', '--open', app.url);
  await viewer.scroll([900, 500], 'down', 20);
  await expect.poll(() => app.places.close?.[1], { timeout: 60_000 }).toBeLessThan(700);
  await viewer.click(app.places.close);
  await finish();
  expect(project.yaml('a.suite.yaml').tests[0].steps.slice(1)).toEqual([
    { click: 'Finish', appears: 'Ada settled this ticket' },
  ]);
  const healthy = await project.run();
  expect(healthy.statuses, healthy.output).toEqual(['passed']);
  app.page = ticket(true);
  expect((await project.run()).errors).toMatchObject([{ code: 'CHECK_FAILED' }]);
});

test('a text that a click scrolls out of view is no check, and a banner that it closes is one', async () => {
  const remarks = Array.from({ length: 30 }, (_, at) => `<p>Remark ${at + 101}</p>`);
  remarks[6] = '<button id="shift" onclick="scrollBy(0, 90)">Highlight</button>';
  const app =
    await startApp(`<div id="banner">Cookies are in use <button id="agree" onclick="$('banner').remove()">Agree</button></div>
    <h2>Personal details</h2>${remarks.join('')}`);
  const project = makeProject();
  const { viewer, finish } = await startRecording(project, 'a.suite.yaml', '--open', app.url);
  await expect.poll(() => app.places.agree, { timeout: 60_000 }).toBeDefined();
  const [, top] = app.places.shift;
  await viewer.click(app.places.agree);
  await expect.poll(() => app.places.shift[1], { timeout: 60_000 }).toBeLessThan(top);
  await viewer.click(app.places.shift);
  await finish();
  const [, agrees, shifts] = project.yaml('a.suite.yaml').tests[0].steps;
  expect([Object.keys(agrees), shifts.notSee], project.read('a.suite.yaml')).toEqual([
    expect.arrayContaining(['click', 'notSee']),
    undefined,
  ]);
});

test('a scroll past a field of the same name is kept, and a form that stays is checked for what it kept', async () => {
  const filler = (from) => Array.from({ length: 12 }, (_, at) => `<p>Remark ${at + from}</p>`).join('');
  const contact = (
    losesWrites,
  ) => `<h2>At home</h2>Street<input id="home">${filler(101)}${filler(201)}<h2>At work</h2>Street<input id="work">
    <button id="save" onclick="record($('home').value + '/' + $('work').value); if (${losesWrites}) $('work').value = ''; $('s').textContent = 'Contact was stored'">Store</button><p id="s" style="height:60px"></p>`;
  const app = await startApp(contact(false));
  const project = makeProject();
  const { viewer, finish } = await startRecording(project, 'a.suite.yaml', '--open', app.url);
  await viewer.scroll([900, 500], 'down', 20);
  await expect.poll(() => app.places.save?.[1], { timeout: 60_000 }).toBeLessThan(760);
  await viewer.click(app.places.work);
  await viewer.type('Mill Lane');
  await viewer.click(app.places.save);
  await finish();
  const healthy = await project.run();
  expect([healthy.statuses, app.events], healthy.output).toEqual([['passed'], ['/Mill Lane', '/Mill Lane']]);
  app.page = contact(true);
  expect((await project.run()).errors).toMatchObject([{ message: expect.stringContaining('Mill Lane') }]);
});

test('a password stays out of the suite when the form changes as it is typed, or is sent at its last key', async () => {
  const app = await startApp(`<style>.bad input { border-color: #d00 }</style>
    <div id="form" class="bad"><h1>Aanmelden</h1><label>Gebruiker <input id="user"></label>
    <label>Wachtwoord <input id="word" type="password" oninput="$('form').className = ''"></label>
    <label>Code <input id="code" type="password" oninput="if (value.length === 6) enter()"></label></div>
    <script>function enter() {
      record([$('user').value, $('word').value, $('code').value].join());
      $('form').innerHTML = '<h1>Welkom terug</h1>';
    }</script>`);
  const [start, end, code] = ['Tr1cky-', 'canary!', '471108'];
  const project = makeProject({}, { WACHTWOORD: start + end, CODE: code, PASSWORD: code });
  const { viewer, finish } = await startRecording(project, 'a.suite.yaml', '--open', app.url);
  await expect.poll(() => app.places.code, { timeout: 60_000 }).toBeDefined();
  await viewer.click(app.places.user);
  await viewer.type(`harriet\t${start}`);
  await viewer.press('right');
  await viewer.type(`${end}\t${code}`);
  await finish();
  const saved = project.read('a.suite.yaml');
  expect(saved).toContain('text: harriet');
  expect(saved).not.toMatch(/Tr1cky|canary|471108/);
  const run = await project.run();
  expect([run.statuses, app.events], saved + run.output).toEqual([
    ['passed'],
    Array(2).fill(`harriet,${start}${end},${code}`),
  ]);
});

test('a recording that checks nothing stops no run, and one of no action is not saved', async () => {
  const app = await startApp('<h1>Harbour</h1><p><span id="dead">Nothing happens here</span></p>');
  const source = `limits: { text: 3 }\ntests:\n  - name: looks\n    steps:\n      - open: ${app.url}\n        see: Harbour\n`;
  const project = makeProject({ 'a.suite.yaml': source });
  const files = () => Object.keys(project.snapshot('.')).filter((name) => name.endsWith('.yaml'));
  await (await startRecording(project, 'a.suite.yaml', '--open', app.url)).finish();
  expect(files()).toEqual(['a.suite.yaml']);
  const { viewer, finish } = await startRecording(project, 'a.suite.yaml', '--open', app.url);
  await viewer.type('abcd');
  expect((await finish()).all).toMatch(/was sent, but a run would refuse it[^]*has no check[^]*draft\.yaml/);
  expect(files().toSorted()).toEqual([expect.stringMatching(/^a-\d+\.draft\.yaml$/), 'a.suite.yaml']);
  expect([project.read('a.suite.yaml'), (await project.run()).statuses]).toEqual([source, ['passed']]);
});
