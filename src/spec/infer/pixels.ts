import type { Box, Shot } from '../../browser/probes/shot.ts';
import { elementsOf } from '../../browser/tree/page-tree.ts';
import type { PageNode } from '../../flow/page-node.ts';

/** In the sum of the channels. Smoothing and gradients differ by less. */
const VISIBLE_CHANGE = 24;
const FEWEST_PIXELS = 4;
/** Less of a container's own area is the shadow or the outline of something else. */
const CONTAINER_SHARE = 0.25;
const PICTURES = /^(img|canvas|svg|video|iframe|object|embed)$/;

interface Picture {
  width: number;
  height: number;
  data: Buffer;
  /** For each pixel, the place in `boxes` of the smallest element there. */
  owners: Int32Array;
  boxes: Box[];
}

async function pictureOf({ png, boxes: all }: Shot): Promise<Picture> {
  const { PNG } = await import('pngjs');
  const { width, height, data } = PNG.sync.read(png);
  const boxes = all.toSorted((a, b) => b.width * b.height - a.width * a.height);
  const owners = new Int32Array(width * height).fill(-1);
  for (const [place, box] of boxes.entries()) {
    const [left, right] = [Math.max(0, Math.floor(box.x)), Math.min(width, Math.ceil(box.x + box.width))];
    const bottom = left < right && box.height > 0 ? Math.min(height, Math.ceil(box.y + box.height)) : 0;
    for (let y = Math.max(0, Math.floor(box.y)); y < bottom; y++)
      owners.fill(place, y * width + left, y * width + right);
  }
  return { width, height, data, owners, boxes };
}

/**
 * The outermost elements that two runs drew differently. Each is compared with its twin wherever that stands,
 * so that an element which a longer text pushed aside does not count.
 */
export async function differingPixels(
  replayed: Shot,
  recorded: Shot,
  twins: ReadonlyMap<number, PageNode>,
  changed: ReadonlySet<number>,
): Promise<PageNode[]> {
  if (replayed.png.equals(recorded.png)) return [];
  const { tree } = replayed;
  const [here, there] = await Promise.all([pictureOf(replayed), pictureOf(recorded)]);
  const places = new Map(there.boxes.map(({ id }, place) => [id, place]));
  const comparisons = here.boxes.map((box) => {
    const node = tree.get(box.id);
    const place = places.get(twins.get(box.id)?.id ?? -1) ?? -1;
    const other = there.boxes[place];
    if (!node || !other || changed.has(box.id)) return undefined;
    const [dx, dy] = [other.x - box.x, other.y - box.y];
    const isSameSize = Math.abs(other.width - box.width) + Math.abs(other.height - box.height) < 0.01;
    // Text that has moved by part of a pixel is drawn another way.
    const isOnGrid = Math.abs(dx - Math.round(dx)) + Math.abs(dy - Math.round(dy)) < 0.01;
    if (!(isSameSize && isOnGrid) && !PICTURES.test(node.tag)) return undefined;
    return { node, place, dx: Math.round(dx), dy: Math.round(dy), count: 0, compared: 0 };
  });

  for (let pixel = 0; pixel < here.owners.length; pixel++) {
    const comparison = comparisons[here.owners[pixel] as number];
    if (!comparison) continue;
    const x = (pixel % here.width) + comparison.dx;
    const twin = (Math.floor(pixel / here.width) + comparison.dy) * there.width + x;
    if (x < 0 || x >= there.width || there.owners[twin] !== comparison.place) continue;
    let change = 0;
    for (let channel = 0; channel < 3; channel++)
      change += Math.abs((here.data[pixel * 4 + channel] as number) - (there.data[twin * 4 + channel] as number));
    comparison.compared++;
    if (change > VISIBLE_CHANGE) comparison.count++;
  }

  const differing = comparisons.flatMap((it) => {
    if (!it) return [];
    const isContainer = elementsOf(it.node).length > 0 && !PICTURES.test(it.node.tag);
    return it.count >= Math.max(FEWEST_PIXELS, isContainer ? it.compared * CONTAINER_SHARE : 0) ? it.node : [];
  });
  return outermost(tree, differing);
}

/** The elements that a script has moved or resized between two shots of one run. */
export function movingIn({ tree, boxes, subject }: Shot, later: Shot): PageNode[] {
  const laterBoxes = new Map(later.boxes.map((box) => [box.id, box]));
  const whole = tree.get(subject) ?? tree.root;
  const moving = boxes.flatMap((box) => {
    const [node, other] = [tree.get(box.id), laterBoxes.get(box.id)];
    if (!node || !other || other.attributes === box.attributes || node === whole || !tree.contains(whole, node))
      return [];
    return (['x', 'y', 'width', 'height'] as const).some((side) => other[side] !== box[side]) ? node : [];
  });
  return outermost(tree, moving);
}

/** The next run may draw other shapes anywhere in a chart. */
function outermost(tree: Shot['tree'], nodes: PageNode[]): PageNode[] {
  const whole = new Set(nodes.map((node) => tree.closest(node, ({ tag }) => tag === 'svg') ?? node));
  return [...whole].filter((node) => !tree.ancestorsOf(node).some((above) => whole.has(above)));
}
