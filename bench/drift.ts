// Targets are learnt from a click on one page, as from the navigator, then looked for with no model after the page has changed.
import { centre, contains, grow } from '../src/core/geometry.ts';
import { identify } from '../src/scene/targets/identify.ts';
import { locate } from '../src/scene/targets/locate.ts';
import { createReader } from '../src/reader/readers.ts';
import { boxesOf, capture, launchBrowser, openPage } from './lib/browser.ts';
import { describeApp, FONTS, renderApp } from './lib/pages.ts';
import { Tally, viewOf } from './lib/tally.ts';

const DRIFTS = {
  unchanged: (app) => app,
  'moved window': (app) => ({
    ...app,
    offset: { x: 137, y: 43 },
    ambient: { ...app.ambient, advert: { hidden: true } },
  }),
  'inserted banner': (app) => ({ ...app, banner: 'Maintenance is planned for Sunday night' }),
  'reordered rows': (app) => ({ ...app, rows: app.rows.toReversed(), sections: app.sections.toReversed() }),
  'new font': (app) => ({ ...app, font: FONTS[(FONTS.indexOf(app.font) + 3) % FONTS.length] }),
  'other theme': (app) => ({ ...app, dark: !app.dark }),
  '125% zoom': (app) => ({ ...app, scale: 1.25 }),
  '2x scale': (app) => ({ ...app, scale: 2 }),
};

const renamed = (text) => `${text} later`;
const DIALOG = (
  app,
) => `<div style="position:fixed;inset:0;background:#0008;z-index:9"><section style="margin:250px 420px;padding:30px">Are you sure?<br>
  <button class="filled">${app.actions[0]}</button><button>${app.actions[1]}</button></section></div>`;
/** After these, the targets that `affects` names must not be found at all. */
const TRAPS = {
  renamed: {
    change: (app) => ({ ...app, actions: app.actions.map(renamed), sections: app.sections.map(renamed) }),
    affects: ['button', 'link'],
  },
  'row removed': {
    change: (app) => ({ ...app, rows: app.rows.filter((_, index) => index !== 1 && index !== 4) }),
    affects: ['row link', 'row icon'],
  },
  'only another row left': {
    change: (app) => ({ ...app, rows: app.rows.slice(0, 1) }),
    affects: ['row link', 'row icon'],
  },
  'icon removed': {
    change: (app) => ({ ...app, overlay: '<style>[data-id=gear],[data-id=search]{display:none}</style>' }),
    affects: ['icon'],
  },
  disabled: {
    change: (app) => ({
      ...app,
      overlay: '<script>document.querySelectorAll("button").forEach((each) => (each.disabled = true))</script>',
    }),
    affects: ['button'],
  },
  'under a dialog': {
    change: (app) => ({ ...app, overlay: DIALOG(app) }),
    affects: ['button', 'link', 'row link', 'row icon', 'icon', 'field', 'checkbox'],
  },
};

function targetsOf({ actions, sections, rows, fields, options }) {
  const of = (kind, ...ids) => ids.map((id) => ({ kind, id }));
  return [
    ...of('button', actions[0], actions[1], actions[3]),
    ...of('link', sections[0], sections[4]),
    ...of('row link', `edit ${rows[1].name}`, `edit ${rows[4].name}`),
    ...of('row icon', `bin ${rows[1].name}`),
    ...of('icon', 'gear', 'search'),
    ...of('field', fields[0].label, fields[2].label),
    ...of('checkbox', options[1].label),
  ];
}

export async function run() {
  const [reader, tally, browser] = [createReader(), new Tally(), await launchBrowser()];
  async function show(app) {
    const page = await openPage(browser, { scale: app.scale });
    await page.setContent(renderApp(app));
    const shown = {
      view: viewOf(await capture(page), reader),
      boxes: Object.fromEntries((await boxesOf(page, '[data-id]')).map(({ id, box }) => [id, box])),
    };
    await page.close();
    return shown;
  }
  for (let seed = 1401; seed <= 1410; seed++) {
    const app = describeApp(seed);
    const { view, boxes } = await show(app);
    const learnt = [];
    for (const { kind, id } of targetsOf(app)) {
      const point = kind === 'checkbox' ? { x: boxes[id].x + 10, y: centre(boxes[id]).y } : centre(boxes[id]);
      learnt.push({
        kind,
        id,
        ...(await identify(view, point, { shareOfValues: () => 0, isPrivate: () => false })),
      });
    }
    const find = ({ target, anchor }, on) =>
      target ? locate(on, target, { ...anchor, sameValues: true }) : { kind: 'not learnt' };
    const detail = ({ id, target }, location) =>
      `seed ${seed}, ${id} as ${JSON.stringify(target)}: ${JSON.stringify(location.point ?? location)}`;
    for (const [drift, change] of Object.entries(DRIFTS)) {
      const now = await show(change(app));
      for (const each of learnt.filter(({ id }) => now.boxes[id])) {
        const location = await find(each, now.view);
        const right = location.kind === 'found' && contains(grow(now.boxes[each.id], 1), location.point);
        for (const row of drift === 'unchanged' ? [drift] : [drift, 'all drifts']) {
          tally.count(row, 'Found', right, !right && row === drift && detail(each, location));
          tally.count(row, 'Clicked wrongly', location.kind === 'found' && !right);
        }
      }
    }
    for (const [trap, { change, affects }] of Object.entries(TRAPS)) {
      const now = await show(change(app));
      for (const each of learnt.filter(({ kind }) => affects.includes(kind))) {
        const location = await find(each, now.view);
        tally.count('all traps', 'Clicked wrongly', location.kind === 'found');
        tally.count(
          trap,
          'Clicked wrongly',
          location.kind === 'found',
          location.kind === 'found' && detail(each, location),
        );
      }
    }
  }
  await Promise.all([reader.close(), browser.close()]);
  return [tally.table('Change')];
}
