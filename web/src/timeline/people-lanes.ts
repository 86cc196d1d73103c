import { EventIndex } from "../model/event-index.ts";
import { formatCount, formatReading } from "../model/format.ts";
import {
  BOUTS_TRACK,
  headCounts,
  PEOPLE_TRACK,
  personRole,
  personTitle,
  personTone,
  type Person,
} from "../model/people.ts";
import { machineTrack, type Timeline, type Track } from "../model/timeline.ts";
import { unobservedStretches } from "../model/unobserved.ts";
import type { CountContent, Lane, PersonContent } from "./lanes.ts";
import { robustScale, type Scale, type Series } from "./series.ts";

/** The rest share one more lane. */
const MAX_PERSON_LANES = 6;
/** In body heights a second. Without a floor, someone who sits still would fill the lane. */
const MOVEMENT_FLOOR = 0.5;

/** Whether the people's lanes stand for this track. */
export function isOfPeople({ name, origin }: Track): boolean {
  const isSeries = name.startsWith("movement/") || name.startsWith("distance/");
  return origin === "machine" && (isSeries || name === PEOPLE_TRACK || name === BOUTS_TRACK);
}

function seriesOf(timeline: Timeline, name: string): Series | undefined {
  const { step, values } = machineTrack(timeline, name) ?? {};
  return step && values ? { step, values } : undefined;
}

function countContent(people: readonly Person[]): CountContent {
  const counts = headCounts(people.flatMap(({ appearances }) => appearances));
  const most = counts.reduce((most, { count }) => Math.max(most, count), 0);
  const all = new EventIndex(
    counts.map((part) => ({ ...part, label: formatCount(part.count, "person", "people") })),
  );
  return { kind: "count", all, rows: [all], counts: all, most };
}

function personContent(people: readonly Person[], scale: Scale): PersonContent {
  const appearances = new EventIndex(people.flatMap((person) => person.appearances));
  const bouts = new EventIndex(people.flatMap((person) => person.bouts));
  const all = new EventIndex([...appearances.events, ...bouts.events]);
  return { kind: "person", all, rows: [all], appearances, bouts, scale };
}

/** The head count, a lane for the child and for each of those seen most, and one for the rest. */
export function peopleLanes(timeline: Timeline, people: readonly Person[]): Lane[] {
  if (!machineTrack(timeline, PEOPLE_TRACK)) return [];
  const unobserved = new EventIndex(unobservedStretches(timeline, "people"));
  const common = { tone: "gray", suggested: false, unobserved } as const;
  const counts = countContent(people);
  const caption = counts.most > 0 ? `Up to ${counts.most} at once` : "";
  const lanes: Lane[] = [{ ...common, title: "People in view", caption, content: counts }];

  const fits = people.length <= MAX_PERSON_LANES + 1;
  const own = fits ? people : people.slice(0, MAX_PERSON_LANES);
  const movements = own.map(({ who }) => seriesOf(timeline, `movement/${who}`));
  // One scale for all, so that the lanes can be compared.
  const tops = movements.map((series) => robustScale(series?.values ?? [0], MOVEMENT_FLOOR).high);
  const scale = { low: 0, high: Math.max(MOVEMENT_FLOOR, ...tops) };
  own.forEach((person, position) => {
    const movement = movements[position];
    const distance = seriesOf(timeline, `distance/${person.who}`);
    lanes.push({
      ...common,
      title: personTitle(person),
      caption: movement ? `0 to ${formatReading(scale.high)} heights/s` : personRole(person),
      tone: personTone(person),
      content: { ...personContent([person], scale), movement, distance },
    });
  });
  const rest = people.slice(own.length);
  if (rest.length > 0) {
    const caption = formatCount(rest.length, "person", "people");
    lanes.push({ ...common, title: "Other people", caption, content: personContent(rest, scale) });
  }
  return lanes;
}
