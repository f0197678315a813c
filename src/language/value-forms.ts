// A variable may be asked for in another form, as in ${file|stem} or ${day|date DD.MM.YYYY}.
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const ISO_DATE = /^(\d{4})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/;
const DATE_PARTS = /YYYY|YY|MMMM|MMM|MM|M|DD|D/g;
const NUMBER = /^(-?)(\d+)(?:\.(\d+))?$/;
const NUMBER_SAMPLE = /^number 1([,.' ]?)234(?:([.,])(\d+))?$/;

/** In the order in which a text is taken for one of them. */
const PLAIN_FORMS: Record<string, (value: string) => string> = {
  stem: (value) => value.replace(/(?<=.)\.\p{L}\w{0,9}$/u, ''),
  lower: (value) => value.toLowerCase(),
  upper: (value) => value.toUpperCase(),
  capital: (value) => value.replace(/^./u, (first) => first.toUpperCase()),
  title: (value) => value.toLowerCase().replace(/(?<=^|\s)./gu, (first) => first.toUpperCase()),
  slug: (value) =>
    value
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? '',
  first: (value) => value.trim().split(/\s+/)[0]!,
  last: (value) => value.trim().split(/\s+/).at(-1)!,
  digits: (value) => value.replace(/\D/g, ''),
};

const DATE_FORMS = [
  ...['/', '.', '-', ''].flatMap((sign) =>
    ['DD MM YYYY', 'MM DD YYYY', 'YYYY MM DD', 'DD MM YY', 'MM DD YY', 'D M YYYY', 'M D YYYY'].map((order) =>
      order.replaceAll(' ', sign),
    ),
  ),
  ...['MMMM', 'MMM'].flatMap((month) => [`D ${month} YYYY`, `${month} D, YYYY`, `${month} YYYY`, month]),
  ...['YYYY', 'MM', 'DD', 'M', 'D'],
].map((pattern) => `date ${pattern}`);
const NUMBER_FORMS = ['1234', '1,234', '1 234', "1'234", '1.234']
  .flatMap((whole) =>
    (whole === '1.234' ? [',50', ''] : ['', '.50', '.5', ',50', ',5']).map((fraction) => `number ${whole}${fraction}`),
  )
  .filter((form) => !form.startsWith('number 1,234,'));

export function whyNoForm(form: string): string | undefined {
  if (Object.hasOwn(PLAIN_FORMS, form) || NUMBER_SAMPLE.test(form) || /^date .*[YMD]/.test(form)) return undefined;
  const known = `${Object.keys(PLAIN_FORMS).join(', ')}, "date DD.MM.YYYY" or "number 1,234.50"`;
  return `"${form}" is no form of a value. Use ${known}.`;
}

/** Undefined if the value is no such date or number, or has more decimals than the form. */
export function inForm(value: string, form: string): string | undefined {
  if (form.startsWith('date ')) return asDate(value, form.slice('date '.length));
  return form.startsWith('number ') ? asNumber(value, form) : PLAIN_FORMS[form]!(value);
}

/** The forms that a value could be meant in, the likeliest first. */
export function formsOf(value: string): { form: string; text: string }[] {
  const forms = ISO_DATE.test(value) ? DATE_FORMS : NUMBER.test(value) ? NUMBER_FORMS : Object.keys(PLAIN_FORMS);
  return forms.map((form) => ({ form, text: inForm(value, form) ?? '' })).filter(({ text }) => text && text !== value);
}

/** Forms that give one text today and differ here mean different things, as DD/MM and MM/DD do. */
export const areRivals = (a: string, b: string): boolean =>
  a.startsWith('date ') && inForm('2001-11-23', a) !== inForm('2001-11-23', b);

function asDate(value: string, pattern: string): string | undefined {
  const [, year, month = '', day = ''] = ISO_DATE.exec(value) ?? [];
  if (!year) return undefined;
  const name = MONTHS[Number(month) - 1]!;
  const parts = {
    YYYY: year,
    YY: year.slice(2),
    MMMM: name,
    MMM: name.slice(0, 3),
    MM: month,
    M: `${+month}`,
    DD: day,
    D: `${+day}`,
  };
  return pattern.replace(DATE_PARTS, (part) => parts[part as keyof typeof parts]);
}

function asNumber(value: string, form: string): string | undefined {
  const [, sign, whole, fraction = ''] = NUMBER.exec(value) ?? [];
  const [, grouping = '', point = '', sample = ''] = NUMBER_SAMPLE.exec(form)!;
  const decimals = fraction.replace(/0+$/, '');
  if (!whole || decimals.length > sample.length) return undefined;
  return sign + whole.replace(/\B(?=(\d{3})+$)/g, grouping) + point + decimals.padEnd(sample.length, '0');
}
