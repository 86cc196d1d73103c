import { expect, test } from "vitest";
import type { TimelineEvent } from "../model/timeline.ts";
import { areasOf, ninthsOf, placesOf } from "./places.ts";

function stay(start: number, end: number, x: number, height = 0.5, boxCount = 1): TimelineEvent {
  const box = { time: start, x, y: 0.25, width: 0.1, height };
  return { start, end, boxes: Array.from({ length: boxCount }, () => box) };
}

test("places are weighted by time, and not by the number of boxes", () => {
  const places = placesOf([stay(0, 90, 0.1), stay(90, 100, 0.8, 0.5, 50)], 16 / 9);
  expect(ninthsOf(places).map(([name, share]) => [name, share.toFixed(2)])).toEqual([
    ["lower left", "0.90"],
    ["lower right", "0.10"],
  ]);
  const areas = areasOf(places, [0.5, 0.95]);
  const row = Math.floor(0.75 * places.rows) * places.columns;
  const areaAt = (x: number): number | undefined => areas[row + Math.floor(x * places.columns)];
  expect([0.15, 0.85, 0.5].map(areaAt)).toEqual([0, 1, 2]);
});

test("feet that the picture cuts off give way to the body's middle", () => {
  const places = placesOf([stay(0, 9, 0.45, 0.75)], 9 / 16);
  expect([places.point, ninthsOf(places)[0]?.[0]]).toEqual(["middle", "center"]);
});

test("without boxes no area is drawn", () => {
  expect(new Set(areasOf(placesOf([{ start: 0, end: 9 }], 1), [0.5]))).toEqual(new Set([1]));
});
