import { machineTrack, type Interval, type Timeline, type TimelineEvent } from "./timeline.ts";

/** The name of a color in base.css, which also has its `-wash`. */
export type Tone = "teal" | "rose" | "blue" | "olive" | "violet" | "orange" | "amber" | "gray";

/** Orange is for the child in view, amber for suggestions, and gray for what belongs to no voice. */
const VOICE_TONES: readonly Tone[] = ["teal", "rose", "blue", "olive", "violet"];

const SAMPLE_UTTERANCES = 3;
const SAMPLE_SECONDS_EACH = 4;

export interface Voice {
  who: string;
  /** `child`, `adult` or `unknown`. */
  role: string;
  tone: Tone;
  utterances: TimelineEvent[];
}

export type Voices = ReadonlyMap<string, Voice>;

/** By `who`, in the order in which they first speak. */
export function voicesOf(timeline: Timeline): Voices {
  const voices = new Map<string, Voice>();
  const speech = machineTrack(timeline, "speech")?.events ?? [];
  for (const event of speech.toSorted((a, b) => a.start - b.start)) {
    const { who, label: role = "unknown" } = event;
    if (!who) continue;
    const tone = VOICE_TONES[voices.size % VOICE_TONES.length] ?? "gray";
    const voice = voices.get(who) ?? { who, role, tone, utterances: [] };
    voice.utterances.push(event);
    voices.set(who, voice);
  }
  return voices;
}

export function toneOf(voices: Voices, who: string | undefined): Tone {
  return voices.get(who ?? "")?.tone ?? "gray";
}

export function roleText(role: string): string {
  return role === "unknown" ? "role unknown" : role;
}

/** "Mother · adult", or undefined while neither the voice nor the role is known. */
export function speakerOf({ who, label = "unknown" }: TimelineEvent): string | undefined {
  if (!who) return label === "unknown" ? undefined : label;
  return who.toLowerCase() === label ? who : `${who} · ${roleText(label)}`;
}

export function isAutomatic(who: string): boolean {
  return /^voice-\d+$/.test(who);
}

/** The longest utterance of each third of what the voice says: a mix-up then has a chance to show. */
export function sampleOf({ utterances }: Voice): Interval[] {
  const size = Math.ceil(utterances.length / SAMPLE_UTTERANCES);
  const sample: Interval[] = [];
  for (let first = 0; first < utterances.length; first += size) {
    const { start, end } = utterances
      .slice(first, first + size)
      .reduce((a, b) => (b.end - b.start > a.end - a.start ? b : a));
    sample.push({ start, end: Math.min(end, start + SAMPLE_SECONDS_EACH) });
  }
  return sample;
}
