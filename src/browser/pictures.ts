// For the report and the studio: a picture at full size, and flipping between those that stand side by side.
const viewer = document.createElement('dialog');
viewer.className = 'viewer';
viewer.innerHTML = `<nav><span class="choices"></span><label><input type="checkbox" name="marks" checked> Marks (m)</label>
<label><input type="checkbox" name="actual"> Actual size (a)</label><small>Arrow keys flip</small><button class="close">Close</button></nav><div class="stage"></div>`;
document.body.append(viewer);
const choices = viewer.querySelector('.choices')!;
const stage = viewer.querySelector('.stage')!;
let figures: HTMLElement[] = [];
let shown = 0;

/** The stage keeps its scroll position, so that the eye can stay on one place. */
function flipTo(index: number): void {
  shown = (index + figures.length) % figures.length;
  const { scrollLeft, scrollTop } = stage;
  const picture = figures[shown]!.querySelector('div')!.cloneNode(true) as HTMLElement;
  picture.querySelector('img')!.loading = 'eager';
  stage.replaceChildren(picture);
  stage.scrollTo(scrollLeft, scrollTop);
  [...choices.children].forEach((button, at) => button.setAttribute('aria-pressed', String(at === shown)));
}

function enlarge(figure: HTMLElement): void {
  figures = [...(figure.closest('.screens')?.querySelectorAll('figure') ?? [figure])];
  choices.replaceChildren(
    ...figures.map((each, at) => {
      const button = document.createElement('button');
      button.textContent = each.querySelector('figcaption')!.textContent;
      button.onclick = () => flipTo(at);
      return button;
    }),
  );
  viewer.showModal();
  flipTo(figures.indexOf(figure));
}

const toggle = (name: string) => (): void => viewer.querySelector<HTMLInputElement>(`[name=${name}]`)!.click();
const KEYS = new Map([
  ['ArrowRight', () => flipTo(shown + 1)],
  ['ArrowLeft', () => flipTo(shown - 1)],
  ['m', toggle('marks')],
  ['a', toggle('actual')],
]);

viewer.addEventListener('keydown', (event) => {
  event.stopPropagation();
  if (!KEYS.has(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS.get(event.key)!();
});
viewer.querySelector('.close')!.addEventListener('click', () => viewer.close());
stage.addEventListener('click', () => flipTo(shown + 1));
addEventListener('click', ({ target }) => {
  const figure = (target as Element).closest('figure');
  if (figure) enlarge(figure);
});
addEventListener('keydown', (event) => {
  if (event.key !== 'Enter' || !(event.target as Element).matches('figure')) return;
  event.preventDefault();
  enlarge(event.target as HTMLElement);
});
