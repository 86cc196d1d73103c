import { machineTrack, type Timeline, type TimelineEvent } from "./timeline.ts";

/** To observe people takes a picture with someone in it. */
export type Sense = "picture" | "sound" | "people";

/** The picture is usable, but shows no person. */
export function isEmptyRoom({ text }: TimelineEvent): boolean {
  return text === "nobody is in view";
}

/** Picture and sound often start or stop a few frames apart. */
const EDGE_SECONDS = 0.25;

/** The stretches in which `sense` could not be observed. Each has its reason in `text`. */
export function unobservedStretches(timeline: Timeline, sense: Sense): TimelineEvent[] {
  const events = machineTrack(timeline, "unobserved")?.events ?? [];
  const hides = (event: TimelineEvent): boolean =>
    sense === "people" ? event.label === "picture" : event.label === sense && !isEmptyRoom(event);
  return events.filter(hides).sort((a, b) => a.start - b.start);
}

/** Why `sense` was never observed, or undefined if some of it was. */
export function whyNeverObserved(timeline: Timeline, sense: Sense): string | undefined {
  const stretches = unobservedStretches(timeline, sense);
  let covered = 0;
  for (const stretch of stretches) {
    if (stretch.start > covered + EDGE_SECONDS) return undefined;
    covered = Math.max(covered, stretch.end);
  }
  if (covered === 0 || covered < timeline.recording.duration - EDGE_SECONDS) return undefined;
  return [...new Set(stretches.map((stretch) => stretch.text || `no ${sense}`))].join(", ");
}
