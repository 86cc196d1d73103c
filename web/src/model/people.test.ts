import { expect, test } from "vitest";
import { boxAt, headCounts } from "./people.ts";

test("boxes are interpolated, and hold at the ends", () => {
  const boxes = [
    { time: 1, width: 0.25, height: 0.5 },
    { time: 3, x: 0.5, width: 0.75, height: 0.5 },
  ];
  const event = { start: 0, end: 9, boxes };
  expect(boxAt(event, 2)).toEqual({ x: 0.25, y: 0, width: 0.5, height: 0.5 });
  expect([boxAt(event, 0)?.x, boxAt(event, 8)?.x]).toEqual([0, 0.5]);
  expect(boxAt({ start: 0, end: 9 }, 2)).toBeUndefined();
});

test("the head count does not change when one leaves as another comes", () => {
  const spans = [
    [0, 4],
    [4, 6],
    [5, 7],
    [8, 9],
  ].map(([start = 0, end = 0]) => ({ start, end }));
  expect(headCounts(spans).map(({ start, end, count }) => `${start}-${end}: ${count}`)).toEqual([
    "0-5: 1",
    "5-6: 2",
    "6-7: 1",
    "8-9: 1",
  ]);
});
