import type { Interval } from "../model/timeline.ts";
import type { Tone } from "../model/voices.ts";
import type { Surface } from "./Canvas.tsx";
import { hatch, type Box } from "./draw-shapes.ts";
import type { SeriesContent } from "./lanes.ts";
import { columnsOf, type Column, type Scale } from "./series.ts";

const HEADROOM = 4;

/** Solid up to each column's lowest value and pale up to its highest. Zero keeps a thin line. */
export function drawColumns(surface: Surface, columns: Column[], scale: Scale, tone: Tone): void {
  const { context, height } = surface;
  const { low, high } = scale;
  const rise = (value: number): number =>
    1 + Math.min(Math.max((value - low) / (high - low), 0), 1) * (height - HEADROOM - 1);
  context.fillStyle = surface.color(tone);
  for (const extreme of ["max", "min"] as const) {
    context.globalAlpha = extreme === "max" ? 0.5 : 0.7;
    columns.forEach((column, x) => {
      if (typeof column === "object") context.fillRect(x, height, 1, -rise(column[extreme]));
    });
  }
  context.globalAlpha = 1;
}

/** The same, with hatching where it has no values. */
export function drawSeries(
  surface: Surface,
  view: Interval,
  series: SeriesContent,
  tone: Tone,
): void {
  const columns = columnsOf(series, view, surface.width);
  const gaps: Box[] = [];
  columns.forEach((column, x) => {
    if (column !== "unobserved") return;
    const last = gaps.at(-1);
    if (last && last.x + last.width === x) last.width++;
    else gaps.push({ x, y: 0, width: 1, height: surface.height });
  });
  hatch(surface, gaps);
  drawColumns(surface, columns, series.scale, tone);
}
