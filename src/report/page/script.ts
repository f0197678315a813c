/** Without it the page still reads, with its pictures from the files beside it. */
export const SCRIPT = `
const all = (selector) => [...document.querySelectorAll(selector)];
const search = document.querySelector('nav input[type=search]');
const isShown = (element) => !element.closest('[hidden]') && !element.closest('details:not([open]) > :not(summary)');
function showPictures(root) {
  for (const image of root.querySelectorAll('img[data-picture]'))
    if (isShown(image)) {
      image.src = document.getElementById(image.dataset.picture).textContent;
      delete image.dataset.picture;
    }
}
function filter() {
  const statuses = all('nav input:checked').map((box) => box.value);
  for (const test of all('.test'))
    test.hidden = !statuses.includes(test.dataset.status) || !test.textContent.toLowerCase().includes(search.value.toLowerCase());
  showPictures(document);
}
function move(selector, by) {
  const rows = all(selector).filter(isShown);
  const side = by > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const beyond = rows.filter((row) => document.activeElement.compareDocumentPosition(row) & side);
  beyond.at(by > 0 ? 0 : -1)?.focus();
}
function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
}
const KEYS = {
  j: () => move('summary', 1), k: () => move('summary', -1),
  n: () => move('.test > summary', 1), p: () => move('.test > summary', -1),
  '/': () => search.focus(), d: switchTheme,
};
addEventListener('keydown', (event) => {
  if (event.target === search) return void (event.key === 'Escape' && search.blur());
  if (!Object.hasOwn(KEYS, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
addEventListener('click', ({ target }) => {
  target.closest('figure')?.classList.toggle('large');
  if (target.id === 'theme') switchTheme();
  if (!target.matches('.copy')) return;
  getSelection().selectAllChildren(target.nextElementSibling);
  document.execCommand('copy');
  target.textContent = 'Copied';
});
addEventListener('input', filter);
addEventListener('toggle', ({ target }) => showPictures(target), true);
showPictures(document);`;
