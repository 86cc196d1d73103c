import type { JSX } from "preact";
import { capitalize, formatCount, formatReading } from "../model/format.ts";
import type { Track } from "../model/timeline.ts";
import { ORIGIN_NAMES, trackTitle } from "../timeline/lanes.ts";
import { isOfPeople } from "../timeline/people-lanes.ts";
import type { ReportData } from "./data.ts";

function sizeOf(track: Track): string {
  if (!track.values || !track.step) return formatCount(track.events?.length ?? 0, "event");
  return `${formatCount(track.values.length, "value")}, one every ${formatReading(track.step)} s`;
}

/** Each person's series come with the `people` track. */
function isListed(track: Track): boolean {
  return !isOfPeople(track) || !track.values;
}

function TrackEntry({ track }: { track: Track }): JSX.Element {
  const { model, ...settings } = track.made_by ?? {};
  return (
    <div>
      <dt>
        <bdi>{trackTitle(track)}</bdi>
      </dt>
      <dd>
        <p>
          {model ?? ORIGIN_NAMES[track.origin]} <span class="quiet">· {sizeOf(track)}</span>{" "}
          {track.validated === false && (
            <span class="badge suggestion">Suggestions, not validated</span>
          )}
        </p>
        {Object.entries(settings).map(([name, value]) => (
          <p class="quiet" key={name}>
            {capitalize(name.replaceAll("_", " "))}: {value}
          </p>
        ))}
      </dd>
    </div>
  );
}

/** What each measure means, and what made each track. */
export function Details({ data }: { data: ReportData }): JSX.Element {
  const { recording, tracks } = data.timeline;
  return (
    <div class="details">
      {data.measures.length > 0 && (
        <section class="card" aria-labelledby="measures-title">
          <div class="card-head">
            <h2 id="measures-title">What the measures mean</h2>
          </div>
          <dl>
            {data.measures.map((measure) => (
              <div key={measure.name}>
                <dt>{measure.title}</dt>
                <dd>{measure.description}</dd>
              </div>
            ))}
          </dl>
        </section>
      )}
      <section class="card" aria-labelledby="tracks-title">
        <div class="card-head">
          <h2 id="tracks-title">How the tracks were made</h2>
        </div>
        <dl>
          {tracks.filter(isListed).map((track, position) => (
            <TrackEntry key={position} track={track} />
          ))}
          <div>
            <dt>Recording</dt>
            <dd>
              <p>
                <bdi>{recording.name}</bdi>
                {recording.width !== undefined && (
                  <span class="quiet">
                    {" "}
                    · {recording.width} × {recording.height}
                  </span>
                )}
              </p>
              <p class="quiet">Fingerprint: {recording.fingerprint}</p>
              {data.media?.is_preview && (
                <p class="quiet">This page plays a preview copy. The original was analyzed.</p>
              )}
            </dd>
          </div>
        </dl>
      </section>
    </div>
  );
}
