import { durationParts, formatNumber, formatReading, type Quantity } from "../model/format.ts";
import { TIMELINE_FORMAT, type Interval, type Timeline } from "../model/timeline.ts";
import type { Media } from "../player/media.ts";

export interface Measure {
  name: string;
  title: string;
  /** Null when it was not measured. A share is from 0 to 1. */
  value: number | null;
  unit: string;
  description: string;
}

export interface VoiceMeasures {
  /** Empty for all that was given to no voice. */
  who: string;
  role: string;
  role_score: number | null;
  /** By the measures' names. */
  values: Record<string, number | null>;
}

export interface SpeakerData {
  /** What each voice has a value for. One of the unit `unknown_share` qualifies its namesake. */
  measures: Measure[];
  voices: VoiceMeasures[];
  unknown_shares: Measure[];
  /** Analyzes this recording's speech again, in a shell. */
  command: string;
}

export interface PersonMeasures extends VoiceMeasures {
  /** Why the role was guessed, or empty. */
  role_reason: string;
  /** A `data:` address, or empty. So are the other pictures. */
  picture: string;
}

export interface PeopleData {
  /** What each person has a value for. */
  measures: Measure[];
  people: PersonMeasures[];
  room: string;
  /** Analyzes this recording's people again, in a shell. */
  command: string;
}

export interface Moment extends Interval {
  /** The strongest first. `who` may be empty. */
  reasons: { kind: string; text: string; who: string; role: string }[];
  picture: string;
}

export interface MomentData {
  /** With those that are not listed. */
  found: number;
  listed: Moment[];
}

/** What the program writes into the page. */
export interface ReportData {
  version: string;
  media: Media | null;
  measures: Measure[];
  speakers?: SpeakerData;
  people?: PeopleData;
  moments?: MomentData;
  timeline: Timeline;
}

/** Throws an error whose message is meant for the reader. */
export function parseReportData(json: string): ReportData {
  let data: { timeline?: Partial<Timeline> } | null;
  try {
    data = JSON.parse(json) as typeof data;
  } catch {
    throw new Error("Its data is missing or incomplete.");
  }
  const timeline = data?.timeline;
  if (timeline?.format !== TIMELINE_FORMAT) {
    throw new Error(`Its timeline is not in the format ${TIMELINE_FORMAT}.`);
  }
  if (!Number.isFinite(timeline.recording?.duration) || !Array.isArray(timeline.tracks)) {
    throw new Error("Its timeline has no duration or no list of tracks.");
  }
  return { version: "", media: null, measures: [], ...data, timeline: timeline as Timeline };
}

export function measureParts(value: number, unit: string): Quantity[] {
  switch (unit) {
    case "seconds":
      return durationParts(value);
    case "count":
      return [{ amount: formatNumber(value), unit: "" }];
    case "share":
      return [
        { amount: formatNumber(100 * value, value < 0.1 || value > 0.99 ? 1 : 0), unit: "%" },
      ];
    case "per_minute":
      return [{ amount: formatNumber(value, 1), unit: "per min" }];
    case "per_hour":
      return [{ amount: formatNumber(value, value < 10 ? 1 : 0), unit: "per hour" }];
    case "minutes":
      return durationParts(60 * value);
    case "bouts":
      return [{ amount: formatNumber(value), unit: value === 1 ? "bout" : "bouts" }];
    case "cycles_per_second":
      return [{ amount: formatNumber(value, 1), unit: "Hz" }];
    case "pause_seconds":
      return [{ amount: formatNumber(value, 2), unit: "s" }];
    case "Hz":
    case "dBFS":
      return [{ amount: formatNumber(value), unit }];
    case "heights_per_second":
      return [{ amount: formatReading(value), unit: "heights/s" }];
    default:
      return [{ amount: formatReading(value), unit: unit.replaceAll("_", " ") }];
  }
}

export function measureText(value: number, unit: string): string {
  return measureParts(value, unit)
    .map((part) => [part.amount, part.unit].join(part.unit === "%" ? "" : " "))
    .join(" ")
    .trim();
}
