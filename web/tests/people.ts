/** Synthetic reports with people, their movement, and moments to review. */
import type { TimelineEvent, Track } from "../src/model/timeline.ts";
import type { ReportData } from "../src/report/data.ts";
import { conversationReport, measure } from "./conversation.ts";
import { DURATION, longReport } from "./fixtures.ts";

export const PICTURE = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="4" fill="tan"/></svg>',
)}`;

/** Someone whose box, 0.2 wide and 0.5 high, has its left side at these times and places. */
function seen(who: string, label: string, path: [time: number, x: number][]): TimelineEvent {
  const [start = 0, end = 0] = [path[0]?.[0], path.at(-1)?.[0]];
  const boxes = path.map(([time, x]) => ({ time, x, y: 0.25, width: 0.2, height: 0.5 }));
  const attributes = { role_from: "guess", placed_seconds: String(end - start) };
  return { start, end, who, label, score: 0.8, boxes, attributes };
}

function bout(who: string, start: number, end: number): TimelineEvent {
  const attributes = { hz: "2.25", cycles: "9", region: "upper body" };
  return { start, end, who, label: "repetitive movement", score: 0.9, attributes };
}

function movement(who: string, events: TimelineEvent[], duration: number): Track {
  const values: (number | null)[] = Array.from({ length: 2 * duration }, () => null);
  for (const { start, end } of events.filter((event) => event.who === who)) {
    for (let i = 2 * start; i < 2 * end; i++) values[i] = (i % 7) / 10;
  }
  return { name: `movement/${who}`, origin: "machine", step: 0.5, values };
}

function addPeople(report: ReportData, events: TimelineEvent[], bouts: TimelineEvent[]): void {
  const roles = [...new Map(events.map(({ who = "", label = "" }) => [who, label]))];
  const { duration } = report.timeline.recording;
  report.timeline.tracks.push(
    { name: "people", origin: "machine", made_by: { faces: "yunet" }, events },
    { name: "repetitive-movement", origin: "machine", events: bouts },
    ...roles.slice(0, 6).map(([who]) => movement(who, events, duration)),
  );
  report.people = {
    measures: [
      measure("in_view_seconds", "In view", "seconds"),
      measure("in_view_share", "Share in view", "share"),
      measure("face_visible_share", "Face visible", "share"),
      measure("repetitive_bouts", "Repetitive movement", "bouts"),
    ],
    people: roles.map(([who, role]) => ({
      who,
      role,
      role_score: 0.8,
      role_reason: "much shorter than the others",
      picture: PICTURE,
      values: {
        in_view_seconds: 30,
        in_view_share: 0.6,
        repetitive_bouts: Number(role === "child"),
      },
    })),
    room: PICTURE,
    command: "./run analyze visit.mp4 -o results --only people",
  };
}

/** The child crosses the room in 10 s, stays until 30 s, and has a bout. Then it is empty. */
export function peopleReport(): ReportData {
  const report = conversationReport();
  const child = seen("person-2", "child", [
    [0, 0],
    [10, 0.7],
    [30, 0.7],
  ]);
  const adult = [
    [5, 15],
    [50, DURATION],
  ].map((times) =>
    seen(
      "person-1",
      "adult",
      times.map((time) => [time, 0.1]),
    ),
  );
  addPeople(report, [child, ...adult], [bout("person-2", 14, 18)]);
  const nobody = { start: 30, end: 40, label: "picture", text: "nobody is in view" };
  report.timeline.tracks.find(({ name }) => name === "unobserved")?.events?.unshift(nobody);
  const moved = {
    kind: "repetitive-movement",
    text: "Repetitive movement for 4.0 s.",
    who: "person-2",
  };
  const cried = { kind: "voice", text: "A loud, high voice.", who: "voice-2" };
  const echoed = { kind: "repetition", text: "An echo of “red car”.", who: "voice-2" };
  report.moments = {
    found: 3,
    listed: [
      { start: 14, end: 18, picture: PICTURE, reasons: [moved, cried] },
      { start: 6, end: 8.4, picture: "", reasons: [echoed] },
    ].map((moment) => ({
      ...moment,
      reasons: moment.reasons.map((reason) => ({ ...reason, role: "child" })),
    })),
  };
  return report;
}

/** Eight hours in which 199 others come and go beside the child. Each has a box for every second. */
export function crowdReport(): ReportData {
  const report = longReport();
  const duration = (report.timeline.recording.duration = 8 * 3600);
  const visit = (who: string, label: string, start: number, seconds: number): TimelineEvent =>
    seen(
      who,
      label,
      Array.from({ length: seconds + 1 }, (_, i) => [
        start + i,
        0.4 + 0.4 * Math.sin((start + i) / 90),
      ]),
    );
  const minutes = Array.from({ length: duration / 60 - 2 }, (_, i) => i);
  const events = minutes.flatMap((i) => [
    visit("person-1", "child", 60 * i, 55),
    visit(`person-${2 + (i % 199)}`, "adult", 60 * i + 20, 50 + (i % 60)),
  ]);
  addPeople(
    report,
    events,
    minutes.map((i) => bout("person-1", 60 * i, 60 * i + 4)),
  );
  return report;
}
