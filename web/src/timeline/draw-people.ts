import { boutRate } from "../model/people.ts";
import type { Interval } from "../model/timeline.ts";
import type { Tone } from "../model/voices.ts";
import type { Surface } from "./Canvas.tsx";
import { drawDensity } from "./draw-events.ts";
import { drawColumns } from "./draw-series.ts";
import { boxOf, type Band } from "./draw-shapes.ts";
import type { CountContent, PersonContent } from "./lanes.ts";
import { columnsOf } from "./series.ts";

export const COUNT_LANE_PIXELS = 36;
export const PERSON_LANE_PIXELS = 46;

const MARGIN = 3;
const BOUT_BAND: Band = { y: MARGIN, height: 15 };
/** A bout is what a reader looks for, so it stays visible at any zoom. */
const MIN_BOUT_PIXELS = 3;
/** Past this share of the lane, widened bouts would look like far more time than they are. */
const MAX_WIDENED_SHARE = 0.15;
const TEXT_PADDING = 4;

/** Writes `text` in the middle of a stretch of pixels, if all of it fits. */
function writeCentered(surface: Surface, text: string, x: number, width: number, y: number): void {
  if (width < 2 * TEXT_PADDING) return;
  const spare = width - surface.context.measureText(text).width;
  if (spare >= TEXT_PADDING) surface.context.fillText(text, x + spare / 2, y);
}

/** Steps as high as the number of people, with that number on each that has room. */
export function drawCounts(surface: Surface, view: Interval, content: CountContent): void {
  const { context, color, height } = surface;
  for (const part of content.counts.touching(view.start, view.end)) {
    const rise = ((height - MARGIN) * part.count) / Math.max(content.most, 2);
    const box = boxOf(surface, view, part, { y: height - rise, height: rise });
    const width = Math.max(box.width, 1);
    context.fillStyle = color("gray-wash");
    context.fillRect(box.x, box.y, width, box.height);
    context.fillStyle = color("gray");
    context.fillRect(box.x, box.y, width, 1.5);
    context.fillStyle = color("text");
    // On a low step, the number stands above it.
    const y = rise >= 14 ? height - 6.5 : box.y - 7;
    writeCentered(surface, String(part.count), box.x, box.width, y);
  }
}

/** A pale band while in view, the movement on it, and bouts as dark bars along the top. */
export function drawPerson(
  surface: Surface,
  view: Interval,
  content: PersonContent,
  tone: Tone,
): void {
  const { context, color, width, height } = surface;
  for (const event of content.appearances.touching(view.start, view.end)) {
    const box = boxOf(surface, view, event, { y: MARGIN, height: height - MARGIN });
    context.fillStyle = color(`${tone}-wash`);
    context.fillRect(box.x, box.y, Math.max(box.width, 1), box.height);
    context.fillStyle = color(tone);
    context.fillRect(box.x, box.y, Math.max(box.width, 1), 1);
  }
  if (content.movement) {
    drawColumns(surface, columnsOf(content.movement, view, width, 1), content.scale, tone);
  }
  const bouts = content.bouts.touching(view.start, view.end);
  if (bouts.length * MIN_BOUT_PIXELS > MAX_WIDENED_SHARE * width) {
    drawDensity(surface, view, bouts, BOUT_BAND, "text");
    return;
  }
  for (const bout of bouts) {
    const box = boxOf(surface, view, bout, BOUT_BAND);
    context.fillStyle = color("text");
    context.beginPath();
    context.roundRect(box.x, box.y, Math.max(box.width, MIN_BOUT_PIXELS), box.height, 3);
    context.fill();
    context.fillStyle = color("surface");
    writeCentered(surface, boutRate(bout), box.x, box.width, box.y + box.height / 2 + 0.5);
  }
}
