// MiniWoB++ (MIT, Farama Foundation), served from its PyPI package. The page's own reward is the judge.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { homedir } from 'node:os';
import { extname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { execa } from 'execa';

const PACKAGE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'deskhand-miniwob');
const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' };

/** Each goal is the task's own sentence. The solution is for the scripted navigator: `SELECTOR=TEXT` clicks, `>TEXT` types. */
export const TASKS = {
  'click-button': ['Click on the "${name}" button.', ({ name }) => [`button=${name}`]],
  'click-link': ['Click on the link "${name}".', ({ name }) => [`.alink=${name}`]],
  'click-tab': ['Click on Tab #${number}.', ({ number }) => [`a=Tab #${number}`]],
  'click-test-2': ['Click button ONE.', () => ['#subbtn']],
  'click-button-sequence': ['Click button ONE, then click button TWO.', () => ['#subbtn', '#subbtn2']],
  'click-option': ['Select ${name} and click Submit.', ({ name }) => [`label=${name}`, '#subbtn']],
  'click-collapsible': ['Expand the section below and click submit.', () => ['h3', '#subbtn']],
  'focus-text': ['Focus into the textbox.', () => ['#tt']],
  'enter-text': ['Enter "${text}" into the text field and press Submit.', ({ text }) => ['#tt', `>${text}`, '#subbtn']],
  'enter-password': [
    'Enter the password "${word}" into both text fields and press submit.',
    ({ word }) => ['#password', `>${word}`, '#verify', `>${word}`, '#subbtn'],
  ],
  'login-user': [
    'Enter the username "${user}" and the password "${word}" into the text fields and press login.',
    ({ user, word }) => ['#username', `>${user}`, '#password', `>${word}`, '#subbtn'],
  ],
};

// One seeded episode at twice the size, with no time limit. Its end shows as an app's message would.
const EPISODE = `<style>html { zoom: 2 } #reward-display, #click-canvas, #sync-task-cover { display: none !important }</style><script>
  const tell = (path, data) => { const request = new XMLHttpRequest(); request.open('POST', path, false); request.send(JSON.stringify(data)); };
  addEventListener('load', () => setTimeout(() => {
    core.EPISODE_MAX_TIME = 1e9;
    Math.seedrandom(new URL(location).searchParams.get('seed'));
    core.startEpisodeReal();
    const end = core.endEpisode;
    core.endEpisode = (...given) => {
      end(...given);
      tell('/reward', WOB_RAW_REWARD_GLOBAL);
      document.getElementById('query').textContent = WOB_RAW_REWARD_GLOBAL > 0 ? 'Task solved' : 'Wrong answer';
    };
    let told;
    setInterval(() => {
      const places = [...document.querySelectorAll('#area *')].flatMap((element) => {
        const { x, y, width, height } = element.getClientRects()[0] ?? {};
        const at = [screenX + x + width / 2, screenY + outerHeight - innerHeight + y + height / 2];
        const kinds = ['#' + element.id, '.' + element.className, element.localName];
        return width ? kinds.flatMap((kind) => [[kind, at], [kind + '=' + element.textContent, at]]) : [];
      });
      if (told !== (told = JSON.stringify(places))) tell('/places', Object.fromEntries(places.reverse()));
    }, 100);
  }));
</script>`;

export async function serveMiniwob() {
  if (!existsSync(PACKAGE))
    await execa('python3', ['-m', 'pip', 'install', '--quiet', '--no-deps', '--target', PACKAGE, 'miniwob==1.1.0']);
  const site = { reward: undefined, places: {} };
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    if (request.method === 'POST') site[pathname === '/reward' ? 'reward' : 'places'] = await json(request);
    const path = join(PACKAGE, 'miniwob/html', pathname);
    if (!extname(path) || !existsSync(path)) return response.end();
    response.setHeader('content-type', TYPES[extname(path)] ?? 'image/png');
    response.end(extname(path) === '.html' ? readFileSync(path) + EPISODE : readFileSync(path));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(site, {
    urlOf: (task, seed) => `http://127.0.0.1:${server.address().port}/miniwob/${task}.html?seed=${seed}`,
    close: () => server.close().closeAllConnections(),
  });
}

/** The values that turn a task's goal into the sentence that its page shows. */
export function valuesIn(goal, sentence) {
  const pattern = goal.replace(/\./g, '\\.').replace(/\$\{(\w+)\}/g, '(?<$1>.+)');
  return { ...new RegExp(`^${pattern}$`).exec(sentence).groups };
}
