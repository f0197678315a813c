import { existsSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { grow, type Point, type Region } from '../../core/geometry.ts';
import type { Screenshot } from '../../engine/trace/record.ts';
import { html, type Markup } from '../markup.ts';

/** Of base64. Pictures beyond it are shown from the files beside the page. */
const MAX_BYTES = 18_000_000;
const MARK_SHARES = { ring: 1 / 45, margin: 1 / 130 }; // Of the screen's width, so that a mark stays clear of its text at any size.
const OWN_PICTURE = /^[a-z0-9-]+\/(frames\/)?[\w-]+\.(png|webp)$/;

export interface Marks {
  clicks?: Point[];
  differences?: Region[];
  evidence?: Region[];
  /** The matches of a target that was ambiguous. */
  rivals?: Point[];
}

/** The pictures of a page. Each is held in it once, in the order of asking, so failures come first. */
export class Gallery {
  private readonly ids = new Map<string, string | undefined>();
  private readonly sources = new Map<string, string>();
  private bytes = 0;

  /** With `addressOf`, it holds none, because the page can fetch them. */
  constructor(
    private readonly out: string,
    private readonly addressOf?: (file: string) => string,
  ) {}

  figure(
    caption: string,
    { file, width, height }: Pick<Screenshot, 'file'> & Partial<Screenshot>,
    { clicks = [], differences = [], evidence = [], rivals = [] }: Marks = {},
  ): Markup | false {
    const radius = Math.round((width ?? 0) * MARK_SHARES.ring);
    const ring = ({ x, y }: Point): Markup => html`<circle cx="${x}" cy="${y}" r="${radius}"/>`;
    const box =
      (kind: string) =>
      (region: Region): Markup => {
        const grown = grow(region, Math.round((width ?? 0) * MARK_SHARES.margin));
        return html`<rect class="${kind}" x="${grown.x}" y="${grown.y}" width="${grown.width}" height="${grown.height}"/>`;
      };
    const shapes = [
      ...clicks.map(ring),
      ...rivals.map(
        (point, at) =>
          html`<g class="rival">${ring(point)}<text x="${point.x + radius}" y="${point.y - radius / 2}" font-size="${radius}">${at + 1}</text></g>`,
      ),
      ...differences.map(box('difference')),
      ...evidence.map(box('evidence')),
    ];
    if (!this.addressOf && !OWN_PICTURE.test(file)) return false;
    const id = this.addressOf ? undefined : this.hold(file);
    return html`<figure tabindex="0"><figcaption>${caption}</figcaption><div class="picture"><img src="${this.addressOf?.(file) ?? file}" ${id && html`data-picture="${id}"`} ${width && html`width="${width}" height="${height}"`} alt="${caption}" loading="lazy">${shapes.length > 0 && html`<svg viewBox="0 0 ${width} ${height}">${shapes}</svg>`}</div></figure>`;
  }

  get data(): Markup[] {
    return [...this.sources].map(([source, id]) => html`<script type="text/plain" id="${id}">${source}</script>`);
  }

  private hold(file: string): string | undefined {
    if (this.ids.has(file)) return this.ids.get(file);
    const path = join(this.out, file);
    const source =
      this.bytes < MAX_BYTES &&
      existsSync(path) &&
      `data:image/${extname(file).slice(1)};base64,${readFileSync(path, 'base64')}`;
    if (source && !this.sources.has(source) && (this.bytes += source.length) < MAX_BYTES)
      this.sources.set(source, `p${this.sources.size}`);
    return this.ids.set(file, source ? this.sources.get(source) : undefined).get(file);
  }
}
