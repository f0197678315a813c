// The apps of the `apps` benchmark: how each starts, and what its own files must hold once its suite has run.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { execa } from 'execa';
import { packagePath } from '../../src/core/package.ts';
import { PEERS } from './peers.ts';
import { USER, withServer, withWebApp } from './web-apps.ts';

const SQL = `import json, sqlite3, sys
print(json.dumps(sqlite3.connect(sys.argv[1], timeout=30).execute(sys.argv[2]).fetchall()))`;
export const rowsOf = async (database, query) =>
  JSON.parse((await execa('python3', ['-c', SQL, database, query])).stdout);
const textOf = (...path) => readFileSync(join(...path), 'utf8');

/** Starts an example as its users do. */
const example = (name, env) => (folder, work) => {
  cpSync(packagePath(`examples/${name}`), folder, { recursive: true });
  return withServer(
    (port) => execa('bash', ['start.sh'], { cwd: folder, env: { ...env, PORT: `${port}` }, reject: false }),
    (url) => work({ url, folder }),
  );
};

const keepass = (folder, command, ...args) =>
  execa('keepassxc-cli', [command, '-q', 'team.kdbx', ...args], { cwd: folder, input: 'lantern-42\nlantern-42\n' });

const gramps = (folder, ...args) => execa('gramps', ['-q', ...args], { cwd: folder, env: { GRAMPSHOME: folder } });

/** The flags that give a suite the variables that it uses. */
export const varFlags = (suite, vars) =>
  Object.entries(vars).flatMap(([name, value]) =>
    textOf(packagePath(suite)).includes(`\${${name}}`) ? ['--var', `${name}=${value}`] : [],
  );

/** `facts` gives pairs of what the app has stored and what it should have. */
export const APP_SUITES = {
  django: {
    suite: 'examples/django-admin/shop.suite.yaml',
    start: example('django-admin', { VENV: join(PEERS, 'apps') }),
    async facts({ folder }) {
      const rows = (query) => rowsOf(join(folder, 'db.sqlite3'), query);
      const columns =
        'name, code, category, supplier_id, price, stock, active, description, shipping, warehouse, released, fragile';
      const name = 'Desk lamp with a brass arm, a linen shade and a dimmer on the cord';
      return [
        [
          await rows(`select ${columns} from shop_product where id > 30`),
          [
            [
              name,
              'DL-2040',
              'Lighting',
              13,
              64.5,
              7,
              0,
              'Takes one small bulb.',
              'Freight',
              'Depot 147',
              '2027-03-18',
              1,
            ],
          ],
        ],
        [
          await rows('select name, stock from shop_product where id <= 30 and stock != 11 + id'),
          [['Walnut trolley', 250]],
        ],
        [
          await rows('select object_repr from django_admin_log where action_flag = 3 order by 1'),
          [['Oak desk'], ['Oak stool']],
        ],
      ];
    },
  },
  gitea: {
    suite: 'bench/apps/gitea.suite.yaml',
    start: (_, work) => withWebApp('gitea', (url, folder) => work({ url, folder, password: USER.password })),
    async facts({ folder }) {
      const rows = (query) => rowsOf(join(folder, 'data/gitea.db'), query);
      return [
        [
          await rows('select name, description, is_private, is_template, default_branch from repository'),
          [['billing', 'Invoices and credit notes', 1, 0, 'trunk']],
        ],
        [
          await rows('select name, content, is_closed from issue'),
          [['Invoice total is wrong', 'VAT is added twice', 1]],
        ],
        [await rows('select name from label join issue_label on label.id = label_id'), [['duplicate']]],
        [
          await rows("select name, date(deadline_unix, 'unixepoch', 'localtime') from milestone"),
          [['Spring release', '2027-03-18']],
        ],
        [
          await rows(
            'select full_name, description, website, location, visibility, keep_email_private, keep_activity_private from user',
          ),
          [['Harriet Vane', 'Keeps the books.', 'https://example.test/harriet', '', 1, 1, 0]],
        ],
      ];
    },
  },
  keepassxc: {
    suite: 'bench/apps/keepassxc.suite.yaml',
    async start(folder, work) {
      await keepass(folder, 'db-create', '-p', '-t', '100');
      for (const [title, user] of Object.entries({ 'Staging DB': 'deploy', 'Build server': 'jenkins', Wiki: 'olga' }))
        await keepass(folder, 'add', '-u', user, title);
      return work({ folder, password: 'lantern-42' });
    },
    async facts({ folder }) {
      const entries = (await keepass(folder, 'export', '-f', 'csv')).stdout.split('\n');
      const entry = (title) =>
        entries
          .find((line) => line.includes(`"${title}"`))
          ?.split(',')
          .slice(2, 6)
          .join();
      const settings = textOf(folder, 'keepassxc.ini');
      const wanted =
        'MinimizeAfterUnlock=true RememberLastKeyFiles=false BackupBeforeSave=true MonospaceNotes=true ToolButtonStyle=1';
      return [
        [entry('Mail'), '"postmaster","","https://mail.example.test","Rotate every quarter"'],
        [entry('Wiki'), '"quentin","","",""'],
        [wanted.split(' ').filter((each) => !settings.includes(each)), []],
      ];
    },
  },
  calc: {
    suite: 'bench/apps/calc.suite.yaml',
    start(folder, work) {
      writeFileSync(
        join(folder, 'budget.csv'),
        'Item,Qty,Price\nToner,4,62.5\nPaper,10,4.25\nChairs,2,149\nCables,15,3.1\n',
      );
      return work({ folder });
    },
    facts: ({ folder }) => [
      [
        textOf(folder, 'budget.csv').replace(/\t/g, ','),
        'Item,Qty,Price,Total\nChairs,3,149,447\nInk,4,62.5,250\nPaper,10,4.25,42.5\nCables,15,3.1,46.5\n',
      ],
    ],
  },
  'node-red': {
    suite: 'examples/node-red/flows.suite.yaml',
    start: example('node-red', { MODULES: join(PEERS, 'node-red') }),
    facts({ folder }) {
      const nodes = JSON.parse(textOf(folder, 'data/flows.json'));
      const of = (type, ...keys) =>
        nodes.filter((node) => node.type === type).map((node) => keys.map((key) => node[key]));
      return [
        [of('tab', 'label'), [['Monitoring']]],
        [of('inject', 'name', 'once', 'repeat'), [['Heartbeat', true, '30']]],
        [of('debug', 'name', 'tosidebar', 'console', 'tostatus'), [['Logger', true, true, false]]],
        [of('delay', 'pauseType', 'rate'), [['rate', '12']]],
      ];
    },
  },
  wagtail: {
    suite: 'bench/apps/wagtail.suite.yaml',
    start: (_, work) => withWebApp('wagtail', (url, folder) => work({ url, folder, password: USER.password })),
    async facts({ folder }) {
      const rows = (query) => rowsOf(join(folder, 'db.sqlite3'), query);
      return [
        [
          await rows('select username, email, first_name, last_name, is_superuser from auth_user'),
          [
            ['harriet', 'harriet@example.test', 'Harriet', 'Vane', 1],
            ['quentin', 'quentin@example.test', 'Quentin', 'Briggs', 0],
          ],
        ],
        [await rows('select name from auth_group join auth_user_groups on group_id = auth_group.id'), [['Editors']]],
        [
          await rows('select old_path, is_permanent, redirect_link, site_id from wagtailredirects_redirect'),
          [['/old-prices', 0, 'https://example.test/prices', null]],
        ],
        [
          await rows('select current_time_zone, preferred_language from wagtailusers_userprofile where user_id = 1'),
          [['Europe/Lisbon', '']],
        ],
      ];
    },
  },
  homebank: {
    suite: 'bench/apps/homebank.suite.yaml',
    start(folder, work) {
      cpSync(packagePath('bench/apps/home.xhb'), join(folder, 'home.xhb'));
      return work({ folder });
    },
    facts({ folder }) {
      const lacking = (line, wanted) => wanted.filter((each) => !line?.includes(each));
      const lineWith = (text) =>
        textOf(folder, 'home.xhb')
          .split('\n')
          .find((line) => line.includes(text));
      const account = [
        'type="3"',
        'number="40-2218-77"',
        'bankname="Harbour Bank"',
        'initial="2450.75"',
        'notes="For the roof"',
      ];
      const transaction = [
        'date="739925"',
        'amount="-64.5"',
        'account="1"',
        'paymode="3"',
        'payee="1"',
        'category="1"',
        'Till 4',
        'Birthday cake',
      ];
      return [
        [lacking(lineWith('"Savings"'), account), []],
        [lacking(lineWith('<ope '), transaction), []],
        [
          lacking(textOf(folder, 'preferences'), [
            'ShowSplash=false',
            'LoadLast=true',
            'AppendScheduled=true',
            'MaxSpendItems=7',
          ]),
          [],
        ],
      ];
    },
  },
  trac: {
    suite: 'bench/apps/trac.suite.yaml',
    start: (_, work) => withWebApp('trac', (url, folder) => work({ url, folder })),
    async facts({ folder }) {
      const rows = (query) => rowsOf(join(folder, 'work/db/trac.db'), query);
      return [
        [
          await rows('select name, owner from component order by 1'),
          [
            ['Billing', 'olga'],
            ['component1', 'somebody'],
          ],
        ],
        [
          await rows('select summary, description, type, priority, component, keywords, cc, resolution from ticket'),
          [
            [
              'Invoice total is wrong',
              'VAT is added twice',
              'task',
              'critical',
              'Billing',
              'vat',
              'quentin',
              'duplicate',
            ],
          ],
        ],
        [
          await rows("select value from session_attribute where name in ('name', 'email') order by name"),
          [['harriet@example.test'], ['Harriet Vane']],
        ],
      ];
    },
  },
  mediawiki: {
    suite: 'bench/apps/mediawiki.suite.yaml',
    start: (_, work) => withWebApp('mediawiki', (url, folder) => work({ url, folder, password: USER.password })),
    async facts({ folder }) {
      const rows = (query) => rowsOf(join(folder, 'wiki.sqlite'), query);
      const text = (column) => `cast(${column} as text)`;
      const settings = "'gender', 'nickname', 'editondblclick', 'editfont', 'previewontop', 'rcdays', 'thumbsize'";
      return [
        [
          await rows(`select page_namespace, ${text('page_title')} from page where page_id > 1`),
          [[12, 'Harbour_rules']],
        ],
        [await rows(`select count(*) from text where ${text('old_text')} = 'No wake inside the breakwater.'`), [[1]]],
        [
          await rows(`select ${text('user_real_name')} from user where ${text('user_real_name')} != ''`),
          [['Harriet Vane'], ['Quentin Briggs']],
        ],
        [
          await rows(
            `select ${text('ipb_address')}, ipb_allow_usertalk, ipb_enable_autoblock, ${text('comment_text')} from ipblocks join comment on comment_id = ipb_reason_id`,
          ),
          [['Quentin', 0, 0, 'Inserting false information']],
        ],
        [
          (
            await rows(
              `select ${text('up_value')} from user_properties where ${text('up_property')} in (${settings}) order by up_property`,
            )
          ).join(),
          'serif,1,female,Harriet V.,0,30,2',
        ],
      ];
    },
  },
  gramps: {
    suite: 'bench/apps/gramps.suite.yaml',
    async start(folder, work) {
      const people = ['Surname,Given,Gender', 'Vane,Harriet,female', 'Briggs,Quentin,male', 'Ivey,Olga,female'];
      writeFileSync(
        join(folder, 'people.csv'),
        people.map((row, at) => `${at ? `[I${at}]` : 'Person'},${row}\n`).join(''),
      );
      await gramps(folder, '-C', 'Harbour', '-i', 'people.csv');
      const settings = 'ignore-gexiv2=1 ignore-osmgpsmap=1 ignore-pil=1 main-window-width=1100 main-window-height=700';
      writeFileSync(join(folder, 'gramps/gramps51/gramps.ini'), `[interface]\n${settings.replaceAll(' ', '\n')}\n`);
      return work({ folder });
    },
    async facts({ folder }) {
      const lacking = (text, wanted) => wanted.filter((each) => !text.includes(each));
      const settings = textOf(folder, 'gramps/gramps51/gramps.ini');
      await gramps(folder, '-u', '-O', 'Harbour', '-e', 'all.gramps');
      const tree = String(gunzipSync(readFileSync(join(folder, 'all.gramps')))).replace(/>\s+</g, '><');
      const records = [
        '<stitle>Parish register</stitle><sauthor>St Olave</sauthor><spubinfo>Bound in 1911</spubinfo><sabbrev>PR<',
        '<rname>County records</rname><type>Archive<',
        '<gender>M</gender><name type="Birth Name"><first>Jorge</first><surname>Pujol</surname><suffix>Jr</suffix><nick>Jordi<',
        '<type>Census</type><dateval val="1921-06-19"/><description>At the harbour house<',
      ];
      const wanted = [
        'use-last-view=1',
        'default-source=1',
        'generation-depth=20',
        "update-types=['update']",
        '\ndo-not-show-previously-seen-addon-updates=0',
      ];
      return [
        [lacking(tree, records), []],
        [lacking(settings, wanted), []],
      ];
    },
  },
  sqlitebrowser: {
    suite: 'bench/apps/sqlitebrowser.suite.yaml',
    async start(folder, work) {
      const parts =
        "select 'Hinge' name, 'North' bin, 40 stock union all values ('Bracket', 'South', 12), ('Caster', 'North', 96)";
      await rowsOf(join(folder, 'stock.db'), `create table parts as ${parts}`);
      return work({ folder });
    },
    async facts({ folder }) {
      const wanted =
        'savedefaultlocation=0 toolbarStyleSql=1 symbol_limit=750 image_preview=true blob_text=bytes filter_delay=350';
      return [
        [
          await rowsOf(join(folder, 'stock.db'), 'select name, bin, stock + 0 from parts'),
          [
            ['Hinge', 'East', 40],
            ['Bracket', 'South', 57],
            ['Caster', 'North', 96],
          ],
        ],
        [wanted.split(' ').filter((each) => !textOf(folder, 'sqlitebrowser.conf').includes(each)), []],
      ];
    },
  },
};
