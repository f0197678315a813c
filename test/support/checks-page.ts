// A small page on which each click changes something for every kind of check. With "?clock", also a line that is never the same.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { describeApp, renderApp } from '../../bench/lib/pages.ts';

const SECTIONS = 'Orders Customers Products Payments Shipping Returns Reports Contracts Suppliers Settings'.split(' ');
const COLOURS = ['#c02020', '#2060c0'];

function page() {
  const tables = SECTIONS.map((_, index) => /<table.*<\/table>/s.exec(renderApp(describeApp(index + 1)))[0]);
  const each = (make) => SECTIONS.map(make).join('');
  return `<!doctype html><title>Checks</title><style>body { font: 15px "Liberation Sans"; margin: 0; display: flex; gap: 40px }
  nav { background: #233; padding: 20px; height: 600px } nav button { display: block; width: 140px; margin: 10px } button, input, select { font: inherit; padding: 6px 14px }
  td, th { padding: 2px 14px; border-bottom: 1px solid #ccc; text-align: left } table button, table input, tr:nth-child(n + 6) { display: none }
  #swatch { position: fixed; left: 880px; top: 80px; width: 100px; height: 200px } aside { position: fixed; left: 1040px; top: 40px; line-height: 2.2 }</style>
  <nav>${each((name, index) => `<button onclick="show(${index})">${name}</button>`)}</nav>
  <main><h1 id="title"></h1><p id="clock"></p><p id="ticket"></p>
  <p><label>Section <input id="section"></label></p><p><label>Note <input></label></p>
  <p><label for="team">Team</label> <select id="team"><option>None${each((name) => `<option>${name} team`)}</select></p>
  <p><label><input type="checkbox" id="reviewed"> Reviewed</label></p><p><button id="publish">Publish</button></p>
  <div id="table"></div><p>Waiting</p><p id="second"></p></main><div id="swatch"></div>
  <aside>${each((_, at) => `<label><input type="checkbox"> Floor ${'ABCDEFGHJK'[at]} access</label><br>`)}</aside><script>
  const [names, tables, $] = [${JSON.stringify(SECTIONS)}, ${JSON.stringify(tables)}, (id) => document.getElementById(id)];
  function show(index) {
    const [name, isOdd] = [names[index].toLowerCase(), index % 2 === 1];
    [$('title').textContent, $('table').innerHTML] = ['All about ' + name, tables[index]];
    if (location.search) $('clock').textContent = 'Updated ' + new Date().toISOString();
    $('ticket').textContent = 'Ticket ' + (4720 + 13 * index) + ' of ' + name;
    [$('section').value, $('reviewed').checked, $('publish').disabled] = [names[index] + ' desk', isOdd, !isOdd];
    [$('second').textContent, $('swatch').style.background] = [isOdd ? 'Waiting' : '', ${JSON.stringify(COLOURS)}[index % 2]];
  }
  show(names.length - 1);
  </script>`;
}

export async function serveChecksPage() {
  const html = page();
  const server = createServer((_, response) =>
    response.setHeader('content-type', 'text/html; charset=utf-8').end(html),
  );
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}
