/** A synthetic report with voices, repetition, vocalizations, captions and pitch. */
import type { TimelineEvent } from "../src/model/timeline.ts";
import type { Measure, ReportData } from "../src/report/data.ts";
import { DURATION, reportWith, utterance } from "./fixtures.ts";

const ROLES: Record<string, [label: string, score: number, hz: number]> = {
  Mother: ["adult", 1, 210],
  "voice-2": ["child", 0.91, 330],
  "voice-3": ["unknown", 0.55, 130],
};

function said(id: string, who: string, start: number, text: string): TimelineEvent {
  const [label, score] = ROLES[who] ?? [];
  return { ...utterance(start, text, 0.4), id, who, label, score };
}

function take(label: string, start: number, source: string, number: number): TimelineEvent {
  const attributes = { take: String(number), delay_seconds: "0.8", evidence: "sound and words" };
  const [who, text] = ["voice-2", "red car"];
  return { start, end: start + 0.8, label, who, text, score: 0.8, refers_to: source, attributes };
}

export function measure(
  name: string,
  title: string,
  unit: string,
  value: number | null = null,
): Measure {
  return { name, title, unit, value, description: `The meaning of ${name}.` };
}

export function conversationReport(): ReportData {
  const speech = [
    said("s1", "Mother", 2, "Look, here is the red car."),
    said("s2", "voice-2", 6, "Red car, red car, red car."),
    said("s3", "Mother", 10, "Yes! Where does it go?"),
    said("s4", "voice-3", 22, "Lunch is ready."),
    { ...said("s5", "voice-2", 30, "Go go go go"), attributes: { cut_short: "true" } },
    said("s6", "Mother", 52, "Time for a book."),
  ];
  const attributes = { db_over_room: "24", pitch_hz: "520", pitch_range_semitones: "7" };
  const scream = "A loud, high voice without words for 3.0 s, 24 dB over the room.";
  const vocalization = [
    { id: "v1", start: 14, end: 17, label: "voice", who: "voice-2", text: scream, attributes },
    { id: "v2", start: 42, end: 43, label: "voice", text: "A quiet voice without words for 1 s." },
  ];
  const sound = [
    ...speech.map(({ start, end }) => ({ start, end, label: "speech", text: "Someone speaks." })),
    ...vocalization.map(({ start, end, text }) => ({ start, end, label: "voice", text })),
    { start: 34, end: 39, label: "noise", text: "A steady noise for 5.0 s, 12 dB over the room." },
  ];
  const repetition = [
    take("echo", 6, "s1", 2),
    take("repeat", 6.8, "s2", 2),
    take("repeat", 7.6, "s2", 3),
  ];
  const pitch = Array.from({ length: DURATION * 20 }, (_, step) => {
    const time = step / 20;
    const heard = [...speech, ...vocalization].find(
      ({ start, end }) => start <= time && time < end,
    );
    const hz = heard?.label === "voice" ? 520 : ROLES[heard?.who ?? ""]?.[2];
    return hz && step % 8 !== 7 ? Math.round(hz * 2 ** (Math.sin(3 * time) / 4)) : null;
  });

  const report = reportWith({ speech });
  report.timeline.tracks.push(
    { name: "repetition", origin: "machine", events: repetition },
    { name: "vocalization", origin: "machine", events: vocalization },
    { name: "sound", origin: "machine", events: sound },
    { name: "pitch", origin: "machine", step: 0.05, unit: "Hz", values: pitch },
  );
  report.speakers = {
    measures: [
      measure("replies", "Replies", "count"),
      measure("replies_unknown_share", "Replies", "unknown_share"),
      measure("prompts", "Prompts", "count"),
    ],
    voices: Object.entries(ROLES).map(([who, [role, score]]) => ({
      who,
      role,
      role_score: score,
      values: {
        replies: 4,
        replies_unknown_share: { adult: 0.25, child: 0 }[role] ?? 1,
        prompts: role === "adult" ? 0 : null,
      },
    })),
    unknown_shares: [
      measure("unknown_talk_share", "talk time", "share", 0.11),
      measure("unknown_turn_share", "turns", "share", 0.25),
      measure("unknown_reply_share", "replies", "share", 0),
    ],
    command: "./run analyze visit.mp4 -o results --only speech",
  };
  return report;
}
