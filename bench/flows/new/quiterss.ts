// QuiteRSS 0.19.4 (Debian 12), a feed reader, in Qt 5. It shows stored articles, and fetches nothing.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { factsIn, numbered } from '../facts.ts';
import { homeIn, nativeApp } from '../native-app.ts';

const DATABASE = 'data/QuiteRss/QuiteRss/feeds.db';
const SETTINGS = 'config/QuiteRss/QuiteRss.ini';

const FEEDS = ['Town Courier', 'Science Weekly', 'Kitchen Notes'];
const MORE_FEEDS = ['Town Courier Sport', ...numbered(12, (number) => `Bulletin ${number}`), FEEDS[0]];
const TO_DELETE = ['Ferry timetable changes', 'Library opens on Sundays', 'New bridge approved'];
const TO_LABEL = ['Council budget vote', 'Harbour road closed', 'School term dates'];
const ARTICLES = [
  ...['Market moves indoors', TO_DELETE[0], 'Choir seeks tenors', TO_LABEL[0], 'Storm fells old oak'],
  ...[TO_LABEL[1], TO_DELETE[1], 'Bakery wins prize', TO_DELETE[2], TO_LABEL[2]],
];
const MORE_ARTICLES = [
  ...[`${TO_DELETE[1]} no more`, `Update: ${TO_LABEL[1]}`],
  ...numbered(30, (number) => `Planning notice ${number}`),
  ...[`${TO_DELETE[2]} in part`, `${TO_LABEL[2]} revised`],
  ...[...TO_LABEL, 'Museum lends its clock', ...TO_DELETE].reverse(),
];
const AUTHORS = ['Ingrid Solberg', 'Tomas Novak', 'Priya Raman'];

// This state of the splitter gives the list 400 pixels and the article 300.
const SPLITTER = String.raw`\0\0\0\xff\0\0\0\x1\0\0\0\x2\0\0\x1\x90\0\0\x1\x2c\0\0\0\0\x1\x1\0\0\0\x2\0`;
const WATCHED_SETTINGS =
  /^(\w+ClearUp(On)?|cleanupOnShutdown|cleanUpDeleted|optimizeDB|autoUpdatefeeds\w*|updateCheckEnabled|storeDBMemory)=.*/gm;

// The app stores colours like these when its dark style is chosen.
const DARK_COLOURS = `[Color]
feedsListTextColor=#e1e0e1
newsListTextColor=#e1e0e1
newsListBackgroundColor=#464546
newNewsTextColor=#e1e0e1
unreadNewsTextColor=#e1e0e1
focusedNewsTextColor=#e1e0e1
focusedFeedTextColor=#e1e0e1
newsBackgroundColor=#464546
newsTitleBackgroundColor=#464546
titleColor=#e1e0e1
newsTextColor=#e1e0e1
dateColor=#a5a5a5
authorColor=#a5a5a5
`;

const settings = ({ isDark, isPanelClosed }) => `[General]
FeedsWidgetVisible=${!isPanelClosed}
NewsTabSplitterState=@ByteArray(${SPLITTER})
[NewsHeader]
columns=",17,16,1,6,10,14,7,"
[Settings]
updateCheckEnabled=false
statisticsEnabled2=false
autoUpdatefeeds=false
autoUpdatefeedsStartUp=false
storeDBMemory=false
showSplashScreen=false
showTrayIcon=false
cleanupOnShutdown=true
dayClearUpOn=false
maxNewsClearUp=200
optimizeDB=false
showMenuBar=true
styleApplication=${isDark ? 'darkStyle_' : 'greenStyle_'}
[AdBlock]
enabled=false
[feedSettings]
currentId=1
${isDark ? DARK_COLOURS : ''}`;

/** The app makes its own database, with its labels, when it first starts. */
async function createDatabase(folder) {
  const quiterss = execa({ env: { ...homeIn(folder), QT_QPA_PLATFORM: 'offscreen' }, timeout: 60_000 });
  const app = quiterss`quiterss`;
  // The app misses a request to quit that comes while it starts.
  while (!(await Promise.race([app, sleep(1000)]))) await quiterss({ reject: false, timeout: 2000 })`quiterss --exit`;
}

async function seed({ folder, hasMoreRows, ...change }) {
  mkdirSync(join(folder, 'config/QuiteRss'), { recursive: true });
  writeFileSync(join(folder, SETTINGS), settings(change));
  await createDatabase(folder);
  // The first start has filled in every default, and also a window's layout that is not wanted.
  const defaults = readFileSync(join(folder, SETTINGS), 'utf8').match(WATCHED_SETTINGS);
  writeFileSync(join(folder, SETTINGS), `${settings(change)}[Settings]\n${defaults.join('\n')}\n`);
  const articles = hasMoreRows ? MORE_ARTICLES : ARTICLES;
  const addFeed = (name, at) => {
    const isOpen = name === FEEDS[0];
    const count = isOpen ? articles.length : 0;
    return `insert into feeds (id, text, title, xmlUrl, rowToParent, unread, newCount, undeleteCount, status, displayNews)
      values (${isOpen ? 1 : at + 2}, '${name}', '${name}', 'file:///feed-${at}.xml', ${at}, ${count}, 0, ${count}, '0', 0)`;
  };
  const addArticle = (title, at) => {
    const date = `strftime('%Y-%m-%dT%H:%M:%S', '2023-03-28 09:00', '-${at * 7} hours')`;
    return `insert into news (feedId, guid, title, description, author_name, published, received, new)
      values (1, '${at}', '${title}', 'The full story is in print.', '${AUTHORS[at % 3]}', ${date}, ${date}, 0)`;
  };
  const statements = [
    'delete from feeds',
    ...(hasMoreRows ? MORE_FEEDS : FEEDS).map(addFeed),
    ...articles.map(addArticle),
  ];
  await execa('sqlite3', [join(folder, DATABASE)], { input: `begin; ${statements.join(';\n')}; commit;` });
}

async function facts(folder) {
  const stored = await factsIn(join(folder, DATABASE), [
    "select 'feed', text from feeds",
    "select 'article', title from news where not deleted",
    "select 'removed by the clean-up', title from news where deleted = 2",
    "select 'starred', title from news where starred",
    "select 'labelled', title, name from news join labels on label like '%,' || labels.id || ',%'",
    "select 'filter', name from filters",
    "select 'condition', name, field, condition, content from filterConditions join filters on idFilter = filters.id",
    "select 'action', name, action from filterActions join filters on idFilter = filters.id",
    "select 'scope', name, text from filters join feeds on filters.feeds like '%,' || feeds.id || ',%'",
  ]);
  return [...stored, ...readFileSync(join(folder, SETTINGS), 'utf8').match(WATCHED_SETTINGS)];
}

export const start = nativeApp('quiterss', {
  packages: ['quiterss', 'libqt5sql5-sqlite', 'sqlite3'],
  environment: homeIn,
  seed,
  facts,
  quit: (folder) => `HOME=${folder} TMPDIR=${folder} quiterss --exit`,
});

const FROM = ['-geometry', '1278x772+0+0', 'Published'];
const TOOLS = { click: 'menu item|Tools' };
const OK = { click: 'push button|OK' };

export const goals = [
  {
    goal: 'Delete the article ${unwanted}',
    from: FROM,
    values: { unwanted: TO_DELETE },
    moves: ({ unwanted }) => [{ click: `table cell|${unwanted}` }, { click: 'push button|Delete Selected News' }],
    effects: ({ unwanted }) => [`-article ${unwanted}`],
    check: { appears: { matches: `All: ?(${ARTICLES.length - 1}|${MORE_ARTICLES.length - 1})` } },
  },
  {
    goal: 'Label the article ${headline} as ${label}',
    from: FROM,
    values: { headline: TO_LABEL, label: ['Work', 'Personal', 'Later'] },
    moves: ({ headline, label }) => [
      { click: `table cell|${headline}` },
      { click: 'menu item|News' },
      { click: 'menu item|Label' },
      { click: `menu item|${label}` },
    ],
    effects: ({ headline, label }) => [`+labelled ${headline} ${label}`],
    check: { appears: '${label}' },
  },
  {
    goal: 'Create a filter named ${filter} that stars news in Town Courier whose title contains ${word}',
    from: FROM,
    values: { filter: ['Transport', 'Weather watch', 'Culture'], word: ['tram', 'flood', 'theatre'] },
    moves: ({ filter, word }) => [
      TOOLS,
      { click: 'menu item|News Filters...' },
      { click: 'push button|New...' },
      { click: 'label|Filter name: > text' },
      { type: filter },
      { click: 'combo box|contains > text' },
      { type: word },
      { click: 'combo box|Mark News as Read' },
      { click: 'list item|Add Star' },
      { click: 'cell box|Town Courier|2' },
      OK,
    ],
    effects: ({ filter, word }) => [
      `+filter ${filter}`,
      `+condition ${filter} 0 0 ${word}`,
      `+action ${filter} 1`,
      `+scope ${filter} Town Courier`,
    ],
    check: { see: ['${filter}', 'Run Filter'], notSee: 'Perform these actions' },
  },
  {
    goal: 'Keep at most ${limit} articles, and optimize the database on shutdown',
    from: FROM,
    values: { limit: ['500', '150', '1000'] },
    moves: ({ limit }) => [
      TOOLS,
      { click: 'menu item|Options...' },
      { click: 'table cell|Feeds' },
      { click: 'page tab|Clean Up' },
      { click: 'check box|Maximum number of news to keep: > spin button' },
      { key: 'ctrl a' },
      { type: limit },
      { click: 'check box|Enable DB optimization (slower shutdown)' },
      OK,
    ],
    effects: ({ limit }) => [
      '-maxNewsClearUp=200',
      `+maxNewsClearUp=${limit}`,
      '-optimizeDB=false',
      '+optimizeDB=true',
    ],
    check: { file: { path: `\${folder}/${SETTINGS}`, contains: 'maxNewsClearUp=${limit}' } },
  },
];
