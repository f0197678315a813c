/** HTML that is known to be safe. Anything else that goes into `html` is escaped. */
export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | false | undefined | readonly Content[];

export function html(fixed: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(fixed.reduce((source, part, index) => source + render(contents[index - 1]) + part));
}

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === 'object') return content.map(render).join('');
  return content === false || content === undefined
    ? ''
    : String(content).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
