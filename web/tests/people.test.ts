import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { machineTrack } from "../src/model/timeline.ts";
import {
  describeInBrowser,
  laneBody,
  mediaTime,
  openPlayable,
  openReport,
  pointIn,
  texts,
} from "./browser.ts";
import { audioReport, MEDIA } from "./fixtures.ts";
import { crowdReport, peopleReport } from "./people.ts";

/** The child's box in hundredths of the picture, whose place is worked out from the video's size. */
function childBox(page: Page): Promise<number[] | undefined> {
  return page.locator("video").evaluate((video: HTMLVideoElement) => {
    const box = document.querySelector(".person-box.child")?.getBoundingClientRect();
    const screen = video.getBoundingClientRect();
    const scale = Math.min(screen.width / video.videoWidth, screen.height / video.videoHeight);
    const [width, height] = [scale * video.videoWidth, scale * video.videoHeight];
    const [x, y] = [screen.x + (screen.width - width) / 2, screen.y + (screen.height - height) / 2];
    const shares = box && [
      (box.x - x) / width,
      (box.y - y) / height,
      box.width / width,
      box.height / height,
    ];
    return shares?.map((share) => Math.round(100 * share) + 0);
  });
}

async function tooltipAt(page: Page, lane: string, seconds: number): Promise<string> {
  await page.mouse.move(...(await pointIn(page, laneBody(lane), seconds / 60)));
  return (await page.locator(".tooltip").textContent()) ?? "";
}

describeInBrowser("boxes", () => {
  test.for([MEDIA.video, MEDIA.portrait])("lie on the picture of %s at any size", async (name) => {
    const media = {
      src: `../${encodeURIComponent(name)}`,
      kind: "video",
      is_preview: true,
    } as const;
    const page = await openPlayable({ ...peopleReport(), media });
    await expect.poll(() => childBox(page)).toEqual([0, 25, 20, 50]);
    await page.keyboard.press("ArrowRight");
    for (const width of [1280, 900, 320]) {
      await page.setViewportSize({ width, height: 1000 });
      await expect.poll(() => childBox(page)).toEqual([35, 25, 20, 50]);
    }
  });

  test("follow the frame that is shown, and not the clock", async () => {
    const media = { src: `../${MEDIA.portrait}`, kind: "video", is_preview: false } as const;
    const page = await openPlayable({ ...peopleReport(), media });
    await page.locator("video").evaluate((video: HTMLVideoElement) => (video.currentTime = 2.9));
    await expect.poll(() => childBox(page)).toEqual([14, 25, 20, 50]);
  });

  test("name each person, mark a bout, and hide on a key or a click", async () => {
    const page = await openPlayable(peopleReport());
    await page.keyboard.press("1");
    await expect
      .poll(() => texts(page, ".person-box"))
      .toEqual(["person-2 · child?2.3 Hz", "person-1"]);
    await page.keyboard.press("b");
    await expect.poll(() => texts(page, ".person-box")).toEqual([]);
    await page.getByRole("button", { name: "Boxes around people", pressed: false }).click();
    await page.keyboard.press("ArrowRight");
    await expect.poll(() => texts(page, ".person-box")).toEqual(["person-2 · child?"]);
  });
});

describeInBrowser("people", () => {
  test("have lanes, which alone lose the time with nobody in view", async () => {
    const page = await openPlayable(peopleReport());
    expect(await tooltipAt(page, "People in view", 8)).toContain("2 people");
    expect(await tooltipAt(page, "person-2 · child?", 16)).toContain(
      "2.3 Hz · 9 cycles · upper body",
    );
    expect(await tooltipAt(page, "person-1", 25)).toContain("Not in view");
    expect(await tooltipAt(page, "person-1", 35)).toMatch(/Not observed.*Nobody is in view/);
    expect(await tooltipAt(page, "Scene", 35)).toContain("Nothing marked here");
    expect(await tooltipAt(page, "Scene", 45)).toContain("damaged data");
  });

  test("have a table that says why the child is a guess, and how to set it", async () => {
    const page = await openPlayable(peopleReport());
    expect(await texts(page, ".people tbody th")).toEqual([
      "person-2Child (a guess)",
      "person-1Adult (a guess)",
    ]);
    expect(await texts(page, ".people tbody tr:first-child td")).toEqual([
      "30 s60%",
      "–No value",
      "1 bout",
    ]);
    expect(await page.locator(".child-verdict").textContent()).toContain(
      "is a guess: much shorter than the others",
    );
    expect(await texts(page, ".people pre")).toEqual([
      "./run analyze visit.mp4 -o results --only people --child person-2",
    ]);
    expect(await page.locator(".faces-note, .map-warning").count()).toBe(0);
    await page.getByRole("button", { name: "Show person-2 in the video" }).click();
    await expect.poll(() => mediaTime(page)).toBeCloseTo(15);
  });

  test("say when the child was set, faces were not looked for, or the camera moved", async () => {
    const report = peopleReport();
    const track = machineTrack(report.timeline, "people");
    delete track?.made_by;
    for (const event of track?.events ?? [])
      event.attributes = { role_from: "user", placed_seconds: "3" };
    const page = await openPlayable(report);
    expect(await texts(page, ".child-verdict")).toEqual(["You said that the child is person-2."]);
    expect(await page.locator(".faces-note").textContent()).toMatch(/missing.*kinlens models pull/);
    expect(await page.locator(".map-warning").textContent()).toContain("The camera moved in 90%");
  });

  test("have a map each, which is also told in words", async () => {
    const page = await openPlayable(peopleReport());
    expect(await page.locator(".map").getAttribute("aria-label")).toMatch(
      /^73% in the lower right/,
    );
    await page.getByRole("combobox", { name: "Whose map" }).selectOption("person-1");
    expect(await page.locator(".map").getAttribute("aria-label")).toMatch(
      /^100% in the lower left/,
    );
  });

  test("stay few on the page when there are 200", async () => {
    const page = await openReport(crowdReport());
    expect(await page.locator(".lane-title", { hasText: "person-" }).count()).toBe(6);
    expect(await texts(page, ".lane-caption")).toContain("194 people");
    expect(await page.locator(".people tbody tr").count()).toBe(8);
    await page.getByRole("button", { name: "Show all 200" }).click();
    expect(await page.locator(".people tbody tr").count()).toBe(200);
  });

  test("fit a narrow phone, and their names stay text", async () => {
    const name = `<b>${"long".repeat(30)}</b>`;
    const report = JSON.stringify(peopleReport()).replaceAll("person-2", name);
    const page = await openPlayable(JSON.parse(report) as ReturnType<typeof peopleReport>, {
      viewport: { width: 320, height: 640 },
    });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    expect(await page.locator("b, .people pre").count()).toBe(0);
  });
});

describeInBrowser("moments", () => {
  test("give their time, who and why, and seek on a click or their digit", async () => {
    const page = await openPlayable(peopleReport());
    expect(await page.locator(".moments .card-head").textContent()).toContain("2 of the 3");
    expect((await texts(page, ".moment"))[0]).toBe(
      "1 0:14 – 0:18 person-2 · child? and voice-2 · child Repetitive movement for 4.0 s. A loud, high voice.",
    );
    await page.locator(".moment").first().click();
    await expect.poll(() => mediaTime(page)).toBeCloseTo(14);
    await page.keyboard.press("2");
    await expect.poll(() => mediaTime(page)).toBeCloseTo(6);
    expect(await texts(page, '.moment[aria-current="true"] kbd')).toEqual(["2"]);
  });

  test("say when there are none, and what was not examined", async () => {
    const page = await openPlayable({ ...audioReport(), moments: { found: 0, listed: [] } });
    expect(await page.locator(".moments p").textContent()).toMatch(
      /^Nothing stood out.*Nobody was seen/,
    );
  });
});
