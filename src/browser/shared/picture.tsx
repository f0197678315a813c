import { createContext, type JSX, type CSSProperties } from 'preact';
import { useContext } from 'preact/hooks';
import type { Point, Region, Size } from '../../core/geometry.ts';
import type { Marks, PictureView } from '../../report/view/types.ts';

const MARK_SHARES = { ring: 1 / 45, margin: 1 / 130 }; // Of the screen's width, so that a mark stays clear of its text at any size.
const USUAL_SIZE = { width: 1280, height: 800 }; // For a picture whose size the results do not give.

/** Gives what an image loads for the address of a picture. The report holds most of its pictures itself. */
export const PictureSource = createContext((address: string): string => address);

/** For an element of the class "picture", which keeps this shape and fits the space that it is given. */
export function shapeOf({ width = USUAL_SIZE.width, height = USUAL_SIZE.height }: Partial<Size>): CSSProperties {
  return { '--ratio': width / height, '--actual-width': `${width}px` };
}

export function Image({ address, alt, style }: { address: string; alt: string; style?: CSSProperties }): JSX.Element {
  return <img src={useContext(PictureSource)(address)} alt={alt} style={style} draggable={false} />;
}

export function Picture({ picture, alt, marks }: { picture: PictureView; alt: string; marks?: Marks }): JSX.Element {
  return (
    <div class="picture" style={shapeOf(picture)}>
      <Image address={picture.address} alt={alt} />
      {marks && <MarksOn screen={picture} marks={marks} />}
    </div>
  );
}

export function MarksOn({
  screen: { width, height },
  marks,
}: {
  screen: Partial<Size>;
  marks: Marks;
}): JSX.Element | null {
  if (!width) return null;
  const { clicks = [], differences = [], evidence = [], rivals = [] } = marks;
  const radius = Math.round(width * MARK_SHARES.ring);
  const margin = Math.round(width * MARK_SHARES.margin);
  const ring = ({ x, y }: Point): JSX.Element => <circle cx={x} cy={y} r={radius} />;
  const box = (kind: string, region: Region): JSX.Element => (
    <rect
      class={kind}
      x={region.x - margin}
      y={region.y - margin}
      width={region.width + 2 * margin}
      height={region.height + 2 * margin}
      rx={margin / 2}
    />
  );
  return (
    <svg class="marks" viewBox={`0 0 ${width} ${height}`}>
      {clicks.map(ring)}
      {rivals.map((point, at) => (
        <g class="rival">
          {ring(point)}
          <text x={point.x + radius} y={point.y - radius / 2} font-size={radius}>
            {at + 1}
          </text>
        </g>
      ))}
      {differences.map((region) => box('difference', region))}
      {evidence.map((region) => box('evidence', region))}
    </svg>
  );
}
