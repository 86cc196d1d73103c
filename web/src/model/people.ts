import { formatNumber } from "./format.ts";
import {
  machineTrack,
  type Interval,
  type Place,
  type Timeline,
  type TimelineEvent,
} from "./timeline.ts";
import { firstPosition } from "./event-index.ts";
import { roleText, type Tone } from "./voices.ts";

export const PEOPLE_TRACK = "people";
export const BOUTS_TRACK = "repetitive-movement";

export interface Person {
  who: string;
  /** `child`, `adult` or `unknown`. */
  role: string;
  guessed: boolean;
  /** Each unbroken time in view, in order. */
  appearances: TimelineEvent[];
  bouts: TimelineEvent[];
  seconds: number;
}

/** The child first, and then by their time in view. */
export function peopleOf(timeline: Timeline): Person[] {
  const people = new Map<string, Person>();
  const events = machineTrack(timeline, PEOPLE_TRACK)?.events ?? [];
  for (const event of events.toSorted((a, b) => a.start - b.start)) {
    const { who = "", label: role = "unknown" } = event;
    const guessed = event.attributes?.role_from !== "user";
    const person = people.get(who) ?? {
      who,
      role,
      guessed,
      appearances: [],
      bouts: [],
      seconds: 0,
    };
    person.appearances.push(event);
    person.seconds += event.end - event.start;
    people.set(who, person);
  }
  for (const bout of machineTrack(timeline, BOUTS_TRACK)?.events ?? []) {
    people.get(bout.who ?? "")?.bouts.push(bout);
  }
  return [...people.values()].sort(
    (a, b) => Number(isChild(b)) - Number(isChild(a)) || b.seconds - a.seconds,
  );
}

export function isChild({ role }: Pick<Person, "role">): boolean {
  return role === "child";
}

/** People are not linked to voices, so they do not take the voices' colors. */
export function personTone(person: Pick<Person, "role">): Tone {
  return isChild(person) ? "orange" : "gray";
}

/** "child (a guess)", "adult" or "role unknown". */
export function personRole({ role, guessed }: Pick<Person, "role" | "guessed">): string {
  return guessed && role !== "unknown" ? `${role} (a guess)` : roleText(role);
}

/** "person-2 · child?" while that is a guess. Others go by their name alone. */
export function personTitle(person: Person): string {
  if (!isChild(person)) return person.who;
  return `${person.who} · ${person.guessed ? "child?" : "child"}`;
}

/** "2.3 Hz", or nothing if the bout has no frequency. */
export function boutRate({ attributes }: TimelineEvent): string {
  const hz = Number(attributes?.hz);
  return hz > 0 ? `${formatNumber(hz, 1)} Hz` : "";
}

/** Between the event's boxes, of which the first and the last hold. */
export function boxAt({ boxes = [] }: TimelineEvent, time: number): Place | undefined {
  const next = firstPosition(boxes.length, (i) => (boxes[i]?.time ?? Infinity) > time);
  const before = boxes[next - 1] ?? boxes[next];
  const after = boxes[next] ?? before;
  if (!before || !after) return undefined;
  const share = after.time > before.time ? (time - before.time) / (after.time - before.time) : 0;
  const between = (side: keyof Place): number =>
    (before[side] ?? 0) + share * ((after[side] ?? 0) - (before[side] ?? 0));
  return { x: between("x"), y: between("y"), width: between("width"), height: between("height") };
}

export interface HeadCount extends Interval {
  count: number;
}

/** The stretches with someone in view, cut wherever their number changes. */
export function headCounts(appearances: readonly Interval[]): HeadCount[] {
  const changes = new Map<number, number>();
  for (const { start, end } of appearances) {
    changes.set(start, (changes.get(start) ?? 0) + 1);
    changes.set(end, (changes.get(end) ?? 0) - 1);
  }
  const counts: HeadCount[] = [];
  let [start, count] = [0, 0];
  for (const [time, change] of [...changes].sort(([a], [b]) => a - b)) {
    if (change === 0) continue;
    if (count > 0) counts.push({ start, end: time, count });
    [start, count] = [time, count + change];
  }
  return counts;
}

/** The sum of a numeric attribute over the events that have it. */
export function sumOf(events: readonly TimelineEvent[], attribute: string): number {
  return events.reduce((sum, event) => sum + (Number(event.attributes?.[attribute]) || 0), 0);
}
