import { seeded } from './random.ts';

export const FONTS = [
  'Liberation Sans',
  'DejaVu Sans',
  'Inter',
  'Roboto',
  'Open Sans',
  'Liberation Serif',
  'Cantarell',
  'DejaVu Sans Mono',
];
const ACCENTS = ['#0b62d6', '#1a7f37', '#b42318', '#6f42c1', '#0e7490'];
const SECTIONS =
  'Overview,Orders,Customers,Shipping,Returns,Billing,Reports,Team members,Integrations,Audit log,Warehouse,Price lists'.split(
    ',',
  );
const ACTIONS =
  'Publish,Export CSV,Archive,Add note,Duplicate,Send reminder,Approve,Print label,Refund,Assign owner'.split(',');
const FIELDS = 'Full name,Email address,Postcode,Reference,Phone,Company,Due date,Quantity'.split(',');
const OPTIONS = 'Notify the owner,Gift wrap,Express delivery,Keep a copy,Tax exempt'.split(',');
const NAMES =
  'Acme Corp,Globex,Initech,Umbrella,Hooli,Vandelay,Stark Supply,Wayne Foods,Tyrell,Cyberdyne,Wonka Works,Soylent'.split(
    ',',
  );
const STATES = ['Paid', 'Draft', 'Overdue', 'Sent', 'Unpaid'];
const ICONS = {
  gear: '<circle cx="10" cy="10" r="6.5" stroke-dasharray="3 2.1" stroke-width="3.5"/><circle cx="10" cy="10" r="4"/>',
  bell: '<path d="M3 15h14l-2-3V8a5 5 0 0 0-10 0v4zM8 18h4"/>',
  search: '<circle cx="8" cy="8" r="5.5"/><path d="M12 12l6 6"/>',
  bin: '<path d="M3 5h14M8 2h4M5 5l1 13h8l1-13M8.5 8v7M11.5 8v7"/>',
};
const icon = (name, id) =>
  `<span class="icon" data-id="${id}"><svg width="20" height="20" fill="none" stroke="currentColor" stroke-width="1.8">${ICONS[name]}</svg></span>`;

/** The content and look of one made-up business app. Benchmarks change single fields of it. */
export function describeApp(seed) {
  const random = seeded(seed);
  return {
    font: FONTS[seed % FONTS.length],
    size: random.pick([13, 14, 15, 16]),
    dark: random.next() < 0.35,
    accent: random.pick(ACCENTS),
    radius: random.pick([0, 4, 6, 18]),
    sidebar: random.next() < 0.6,
    labelsBeside: random.next() < 0.4,
    striped: random.next() < 0.5,
    title: random.pick(['Open invoices', 'Recent activity', 'Pending payouts', 'Account summary']),
    sections: random.shuffle(SECTIONS).slice(0, 6),
    actions: random.shuffle(ACTIONS).slice(0, 4),
    fields: random
      .shuffle(FIELDS)
      .slice(0, 3)
      .map((label) => ({ label, value: `${random.int(1000, 99999)}` })),
    options: random
      .shuffle(OPTIONS)
      .slice(0, 2)
      .map((label) => ({ label, checked: random.next() < 0.5 })),
    rows: random
      .shuffle(NAMES)
      .slice(0, 6)
      .map((name) => ({
        name,
        number: `INV-${random.int(1000, 9999)}`,
        amount: `$${random.int(10, 999)}.${random.int(10, 99)}`,
        state: random.pick(STATES),
      })),
    ambient: ambientFor(seed),
  };
}

/** What changes from one visit to the next without the app being any different. */
export function ambientFor(seed) {
  const random = seeded(seed * 7919 + 1);
  const two = (high) => String(random.int(0, high)).padStart(2, '0');
  return {
    clock: `${random.pick(['Mon', 'Tue', 'Wed', 'Thu', 'Fri'])} ${two(23)}:${two(59)}`,
    stamp: `Last refreshed ${random.int(2, 59)} ${random.pick(['seconds', 'minutes'])} ago`,
    advert: {
      text: random.pick(['Go Premium', 'Meet us in Lisbon', 'New: dark mode', 'Refer a friend']),
      hue: random.int(0, 359),
    },
  };
}

export function renderApp(app) {
  const [paper, card, ink, line, stripe] = app.dark
    ? ['#16181d', '#22252c', '#e6e8ec', '#444a55', '#2a2e36']
    : ['#f3f4f6', '#ffffff', '#1f2328', '#c9ced6', '#f5f6f8'];
  const link = app.dark ? '#7cb7ff' : '#0b57d0';
  const { x = 0, y = 0 } = app.offset ?? {};
  const rows = app.rows.map(
    (row) => `<tr><td><span class="value">${row.number}</span></td><td><span class="label">${row.name}</span></td>
      <td><span class="value amount">${row.amount}</span></td><td><span class="badge">${row.state}</span></td>
      <td><a data-id="edit ${row.name}">Edit</a></td><td>${icon('bin', `bin ${row.name}`)}</td></tr>`,
  );
  const buttons = app.actions.map(
    (action, index) => `<button class="label ${index % 2 ? 'plain' : 'filled'}" data-id="${action}">${action}</button>`,
  );
  return `<!doctype html><meta charset="utf-8"><style>
    *{box-sizing:border-box} body{margin:0;background:#52606d;font:${app.size}px "${app.font}";color:${ink};overflow:hidden}
    #bar,#foot{position:fixed;left:0;right:0;height:24px;padding:3px 12px;font-size:13px;background:#e4e4e4;color:#222;z-index:3}
    #bar{top:0;text-align:right} #foot{bottom:0}
    #window{position:absolute;left:${x}px;top:${24 + y}px;width:1120px;height:700px;background:${paper};display:flex;flex-direction:${app.sidebar ? 'row' : 'column'}}
    nav{background:#27303f;color:#cfd6e0;display:flex;flex-direction:${app.sidebar ? 'column' : 'row'};gap:${app.sidebar ? 18 : 34}px;padding:18px;white-space:nowrap}
    nav span{align-self:flex-start} main{flex:1;padding:14px 20px} h1{font-size:1.6em;margin:0 auto 0 0}
    header{display:flex;gap:22px;align-items:center;margin-bottom:12px} .icon{display:inline-flex;vertical-align:middle}
    section{background:${card};border:1px solid ${line};padding:12px 16px;margin-bottom:12px}
    table{border-collapse:collapse;width:100%} td,th{padding:7px 10px;text-align:left;border-bottom:1px solid ${line};white-space:nowrap}
    ${app.striped ? `tr:nth-child(even){background:${stripe}}` : ''} a{color:${link};${app.radius ? '' : 'text-decoration:underline'}}
    .badge{background:${app.accent};color:#fff;border-radius:9px;padding:2px 9px;font-size:.85em}
    button{font:inherit;padding:7px 15px;margin:12px 12px 0 0;border-radius:${app.radius}px;border:1px solid ${line};background:${card};color:${ink}}
    .filled{background:${app.accent};border-color:${app.accent};color:#fff} button:disabled{opacity:.5}
    .fields{display:flex;gap:${app.labelsBeside ? 8 : 24}px;flex-direction:${app.labelsBeside ? 'column' : 'row'};margin-bottom:12px}
    .field{display:flex;flex-direction:${app.labelsBeside ? 'row' : 'column'};gap:5px;align-items:${app.labelsBeside ? 'center' : 'flex-start'}}
    .field div{${app.labelsBeside ? 'width:150px' : ''}} .option{margin-right:28px}
    .field input{font:inherit;width:220px;padding:6px 9px;border:1px solid ${line};border-radius:${Math.min(app.radius, 6)}px;background:${card};color:${ink};outline:0}
    #advert{position:fixed;right:8px;bottom:40px;width:144px;height:90px;color:#fff;font-size:13px;display:grid;place-items:center;
      background:linear-gradient(100deg,hsl(${app.ambient.advert.hue} 60% 38%),hsl(${app.ambient.advert.hue + 80} 60% 38%))}
  </style><div id="bar">${app.ambient.clock}</div><div id="foot">${app.ambient.stamp}</div>
  ${app.ambient.advert.hidden ? '' : `<div id="advert">${app.ambient.advert.text}</div>`}
  <div id="window"><nav>${app.sections.map((name) => `<span class="label" data-id="${name}">${name}</span>`).join('')}</nav><main>
    ${app.banner ? `<section style="background:#fff3cd;color:#533f03">${app.banner}</section>` : ''}
    <header><h1><span class="label">${app.title}</span></h1>${['search', 'bell', 'gear'].map((name) => icon(name, name)).join('')}</header>
    <section><table><tr><th>Number<th>Client<th>Total<th>State<th><th></tr>${rows.join('')}</table></section>
    <section><div class="fields">${app.fields.map(({ label, value }) => `<div class="field"><div><span class="label">${label}</span></div><input data-id="${label}" value="${value}"></div>`).join('')}</div>
      <div>${app.options.map(({ label, checked }) => `<label class="option" data-id="${label}"><input type="checkbox" ${checked ? 'checked' : ''}> <span class="label">${label}</span></label>`).join('')}</div>
      ${buttons.join('')}</section>
  </main></div>${app.overlay ?? ''}`;
}
