// Without this the report still reads, with its pictures from the files beside it.
const all = <Kind extends HTMLElement>(selector: string, root: ParentNode = document): Kind[] => [
  ...root.querySelectorAll<Kind>(selector),
];
const search = document.querySelector<HTMLInputElement>('input[type=search]')!;
const statusBoxes = all<HTMLInputElement>('.filters input[type=checkbox]');
const tests = all<HTMLDetailsElement>('.test');
const isShown = (element: Element): boolean => !element.closest('[hidden], details:not([open]) > :not(summary)');
const plain = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ').trim();

function showPictures(root: ParentNode): void {
  for (const image of all<HTMLImageElement>('img[data-picture]', root).filter(isShown)) {
    image.src = document.getElementById(image.dataset.picture!)!.textContent;
    delete image.dataset.picture;
  }
}

function filter(): void {
  const found = tests.filter((test) => plain(test.textContent).includes(plain(search.value)));
  const statuses = statusBoxes.filter((box) => box.checked).map((box) => box.value);
  for (const test of tests) test.hidden = !found.includes(test) || !statuses.includes(test.dataset.status!);
  for (const box of statusBoxes)
    box.nextElementSibling!.textContent = String(found.filter((test) => test.dataset.status === box.value).length);
  const amount = tests.filter((test) => !test.hidden).length;
  document.querySelector('output')!.value = amount < tests.length ? `${amount} of ${tests.length} shown` : '';
  showPictures(document);
}

/** The address names the test that is being read, so that it can be passed on, and Back leads to the one before. */
function followAddress(): void {
  const test = tests.find(({ id }) => `#${id}` === location.hash);
  if (!test) return;
  if (test.hidden) clearFilters();
  test.open = true;
  test.scrollIntoView();
  test.querySelector('summary')!.focus();
}

function clearFilters(): void {
  search.value = '';
  for (const box of statusBoxes) box.checked = true;
  filter();
}

function move(selector: string, by: 1 | -1): void {
  const side = by > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const beyond = all(selector).filter(
    (row) => isShown(row) && document.activeElement!.compareDocumentPosition(row) & side,
  );
  beyond.at(by > 0 ? 0 : -1)?.focus();
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
}

function copy(button: Element): void {
  getSelection()!.selectAllChildren(button.nextElementSibling!);
  // The newer call is refused on a page that was opened from disk.
  document.execCommand('copy');
  button.textContent = 'Copied';
}

const KEYS = new Map([
  ['j', () => move('summary', 1)],
  ['k', () => move('summary', -1)],
  ['n', () => move('.test > summary', 1)],
  ['p', () => move('.test > summary', -1)],
  ['/', () => search.focus()],
  ['d', switchTheme],
  ['Escape', () => (search.blur(), clearFilters())],
]);

addEventListener('keydown', (event) => {
  if (event.target === search && event.key !== 'Escape') return;
  if (!KEYS.has(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS.get(event.key)!();
});
addEventListener('click', (event) => {
  const target = event.target as Element;
  if (target.id === 'theme') switchTheme();
  if (target.matches('.copy')) copy(target);
  const test = target.closest('a') ? null : target.closest('.test:not([open]) > summary')?.parentElement;
  if (test && location.hash !== `#${test.id}`) history.pushState(null, '', `#${test.id}`);
});
addEventListener('input', filter);
addEventListener('toggle', ({ target }) => showPictures(target as Element), true);
addEventListener('hashchange', followAddress);
for (const time of all<HTMLTimeElement>('time'))
  time.textContent = `${new Date(time.dateTime).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'long' })} (${time.dateTime})`;
filter();
followAddress();
