import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { describeApp, renderApp } from './pages.ts';

const SECTIONS = 'Orders Customers Products Payments Shipping Returns Reports Contracts Suppliers Settings'.split(' ');

/** Ten times: go to a section, which redraws the page, and then approve it, which changes one line. */
export const FLOW = SECTIONS.flatMap((name) => [
  { click: name, see: `All about ${name.toLowerCase()}` },
  { click: 'Approve', see: `Approved the ${name.toLowerCase()}` },
]);

function page() {
  const tables = SECTIONS.map((_, index) => /<table.*<\/table>/s.exec(renderApp(describeApp(index + 1)))[0]);
  return `<!doctype html><title>Flow</title><style>body { font: 15px "Liberation Sans"; margin: 0; display: flex; gap: 40px }
  nav { background: #233; padding: 20px; height: 560px } nav button { display: block; width: 140px; margin: 10px } button { font: inherit; padding: 6px 14px }
  td, th { padding: 5px 14px; border-bottom: 1px solid #ccc; text-align: left } main button:not(#approve) { display: none }</style>
  <nav>${SECTIONS.map((name, index) => `<button onclick="show(${index}, '${name.toLowerCase()}')">${name}</button>`).join('')}</nav>
  <main><h1 id="title">Welcome</h1><p id="clock"></p><div id="table"></div><p><button id="approve">Approve</button></p><p id="said"></p></main><script>
  const [tables, $, done] = [${JSON.stringify(tables)}, (id) => document.getElementById(id), []];
  let section;
  function show(index, name) {
    section = name;
    [$('title').textContent, $('table').innerHTML, $('said').textContent] = ['All about ' + name, tables[index], ''];
    $('clock').textContent = 'Updated ' + new Date().toISOString();
    note(name);
  }
  $('approve').onclick = () => note(($('said').textContent = 'Approved the ' + section));
  function note(event) {
    if (done.push([event, performance.now()]) % ${FLOW.length} === 0) navigator.sendBeacon('/done', JSON.stringify(done.splice(0)));
  }
  </script>`;
}

/** `laps` has, for each time through the flow, the page's own measure of it. */
export async function serveFlow() {
  const [html, laps] = [page(), []];
  const wanted = FLOW.map(({ click, see }, index) => (index % 2 ? see : click.toLowerCase())).join();
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (body) {
      const events = JSON.parse(body);
      const stepMs = (events.at(-1)[1] - events[0][1]) / (events.length - 1);
      laps.push({ stepMs, isRight: events.map(([event]) => event).join() === wanted });
    }
    response.setHeader('content-type', 'text/html; charset=utf-8').end(html);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, laps };
}
