import { boxAt } from "../model/people.ts";
import type { Place, TimelineEvent } from "../model/timeline.ts";

/** Seconds in each cell of a grid over the picture, row by row. */
export interface Places {
  columns: number;
  rows: number;
  seconds: Float64Array;
  /** The feet mark a place in the room, but are of no use where the picture cuts them off. */
  point: "feet" | "middle";
}

const CELLS_ALONG = 240;
/** A long recording is sampled more thinly, and a short one up to about once a frame. */
const MOST_SAMPLES = 60_000;
const SHORTEST_STEP_SECONDS = 0.04;
/** A box that ends below this share of the height is taken to be cut off. */
const BOTTOM_EDGE = 0.98;
const MOST_CUT_OFF_SHARE = 0.3;
const BLUR_CELLS = 4;
const BLUR_PASSES = 3;

function samplesOf(appearances: readonly TimelineEvent[]): [box: Place, seconds: number][] {
  const total = appearances.reduce((sum, { start, end }) => sum + end - start, 0);
  const longestStep = Math.max(total / MOST_SAMPLES, SHORTEST_STEP_SECONDS);
  const samples: [Place, number][] = [];
  for (const event of appearances) {
    const count = Math.ceil((event.end - event.start) / longestStep);
    const step = (event.end - event.start) / count;
    for (let i = 0; i < count; i++) {
      const box = boxAt(event, event.start + (i + 0.5) * step);
      if (box) samples.push([box, step]);
    }
  }
  return samples;
}

function cellOf(share: number, cells: number): number {
  return Math.min(Math.max(Math.floor(share * cells), 0), cells - 1);
}

/** Weighted by time, and not by boxes, of which someone who sits still has few. */
export function placesOf(appearances: readonly TimelineEvent[], aspect: number): Places {
  const columns = Math.ceil(CELLS_ALONG * Math.min(aspect, 1));
  const rows = Math.ceil(CELLS_ALONG / Math.max(aspect, 1));
  const samples = samplesOf(appearances);
  const cutOff = samples.filter(([box]) => box.y + box.height > BOTTOM_EDGE).length;
  const point = cutOff > MOST_CUT_OFF_SHARE * samples.length ? "middle" : "feet";
  const seconds = new Float64Array(columns * rows);
  for (const [box, step] of samples) {
    const y = box.y + box.height * (point === "feet" ? 1 : 0.5);
    const cell = cellOf(y, rows) * columns + cellOf(box.x + box.width / 2, columns);
    seconds[cell] = (seconds[cell] ?? 0) + step;
  }
  return { columns, rows, seconds, point };
}

/** Shares each cell's value among its neighbors along one axis, and loses none at the edges. */
function spread(values: Float64Array, length: number, stride: number): Float64Array {
  const result = new Float64Array(values.length);
  values.forEach((value, cell) => {
    if (value === 0) return;
    const place = Math.floor(cell / stride) % length;
    const [from, to] = [Math.max(-BLUR_CELLS, -place), Math.min(BLUR_CELLS, length - 1 - place)];
    for (let i = cell + from * stride; i <= cell + to * stride; i += stride) {
      result[i] = (result[i] ?? 0) + value / (to - from + 1);
    }
  });
  return result;
}

/**
 * For each cell of the smoothed grid, the first of the rising `shares` of the time whose smallest
 * area includes it, or else the number of shares.
 */
export function areasOf({ columns, rows, seconds }: Places, shares: readonly number[]): Uint8Array {
  let smooth = seconds;
  for (let pass = 0; pass < BLUR_PASSES; pass++) {
    smooth = spread(spread(smooth, columns, 1), rows, columns);
  }
  const falling = smooth.toSorted().reverse();
  const total = falling.reduce((sum, value) => sum + value, 0);
  const limits = shares.map((share) => {
    let left = share * total;
    return falling.find((value) => (left -= value) <= 0) ?? 0;
  });
  return Uint8Array.from(
    smooth,
    (value) => limits.filter((limit) => value === 0 || value < limit).length,
  );
}

const NINTHS = [
  ["upper left", "upper middle", "upper right"],
  ["middle left", "center", "middle right"],
  ["lower left", "lower middle", "lower right"],
];

/** The share of the time in each ninth of the picture that has any, the largest first. */
export function ninthsOf({ columns, rows, seconds }: Places): [name: string, share: number][] {
  const total = seconds.reduce((sum, value) => sum + value, 0);
  const shares = new Map<string, number>();
  seconds.forEach((value, cell) => {
    if (value === 0) return;
    const row = NINTHS[cellOf(Math.floor(cell / columns) / rows, 3)];
    const name = row?.[cellOf((cell % columns) / columns, 3)] ?? "";
    shares.set(name, (shares.get(name) ?? 0) + value / total);
  });
  return [...shares].sort(([, a], [, b]) => b - a);
}
