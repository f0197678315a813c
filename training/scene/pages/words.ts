// Texts for made-up pages. What they say does not matter, only how they look.
const WORDS = `name email address city country phone company title description notes amount total price quantity status
type category owner priority due date start end time zone language currency account password user group role team project
order invoice customer product item tag label colour size width height format scheme path folder file port host server
proxy timeout limit interval rate level mode theme font margin zoom view show hide enable use allow send save open close
delete edit add new copy move search filter sort export import apply cancel reset back next all none auto default custom
general advanced options settings privacy security network display sound backup history recent daily weekly when on off of
to in at no yes ok id url a or and with from only always never automatically confirmation notifications`.split(/\s+/);
const FOREIGN = ['Имя', 'Настройки', 'Сохранить', 'Όνομα', 'Größe', 'Přehled', '設定', '名前を入力', '保存', '사용자'];

export function wordsOf({ int, pick, chance }) {
  const word = () => (chance(0.015) ? pick(FOREIGN) : pick(WORDS));
  const phrase = (least, most) => {
    const text = Array.from({ length: int(least, most) }, word).join(' ');
    return text[0].toUpperCase() + text.slice(1);
  };
  const values = [
    () => phrase(1, 3),
    () => phrase(1, 2),
    () => phrase(3, 9),
    () => `${int(0, 9)}`,
    () => `${int(0, 999)}`,
    () => `${pick(['$', '€', ''])}${int(1, 900)}.${int(10, 99)}`,
    () => `${word()}@${word()}.test`,
    () => `2027-0${int(1, 9)}-${int(10, 28)}`,
    () => `${pick(['INV', 'A', 'PO'])}-${int(100, 9999)}`,
    () => pick(['0', 'O', 'C', 'D', '•'.repeat(int(4, 12)), 'o', '—']),
  ];
  return { phrase, values, value: () => pick(values)() };
}
