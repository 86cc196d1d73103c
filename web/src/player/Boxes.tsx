import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { EventIndex, SEEK_TOLERANCE } from "../model/event-index.ts";
import { boutRate, boxAt, isChild, personTitle, type Person } from "../model/people.ts";
import type { Place, TimelineEvent } from "../model/timeline.ts";
import { Icon } from "../ui/Icon.tsx";
import { useStore } from "../ui/store.ts";
import type { Playback } from "./playback.ts";
import "./boxes.css";

/** Above a box that starts higher than this share of the picture, its name has no room. */
const NAME_ROOM = 0.08;

interface Frame {
  time: number;
  aspect: number;
}

/**
 * The frame on the screen. The clock runs ahead of it during a seek, and between frames that are far
 * apart, so the clock serves only where the browser does not report frames.
 */
function useShownFrame(video: HTMLVideoElement, playback: Playback): Frame {
  const frameAt = (time: number): Frame => ({ time, aspect: video.videoWidth / video.videoHeight });
  const [frame, setFrame] = useState(() => frameAt(video.currentTime));
  useLayoutEffect(() => {
    if (!("requestVideoFrameCallback" in HTMLVideoElement.prototype)) {
      return playback.time.subscribe((time) => setFrame(frameAt(time)));
    }
    const onFrame: VideoFrameRequestCallback = (_, { mediaTime }) => {
      setFrame(frameAt(mediaTime));
      request = video.requestVideoFrameCallback(onFrame);
    };
    let request = video.requestVideoFrameCallback(onFrame);
    return () => video.cancelVideoFrameCallback(request);
  }, [video, playback]);
  return frame;
}

function percent(share: number): string {
  return `${100 * share}%`;
}

function PersonBox(props: { person: Person; box: Place; bout?: TimelineEvent }): JSX.Element {
  const { person, box, bout } = props;
  const classes = [
    "person-box",
    isChild(person) && "child",
    bout && "in-bout",
    box.y < NAME_ROOM && "at-top",
    box.x + box.width / 2 > 0.5 && "at-right",
  ];
  const [left, top, width, height] = [box.x, box.y, box.width, box.height].map(percent);
  return (
    <div class={classes.filter(Boolean).join(" ")} style={{ left, top, width, height }}>
      <div class="box-tags">
        <bdi class="box-name">{personTitle(person)}</bdi>
        {bout && (
          <span class="box-bout">
            <Icon name="rhythm" />
            {boutRate(bout)}
          </span>
        )}
      </div>
    </div>
  );
}

interface BoxesProps {
  /** Its metadata has loaded, and it fills the same positioned parent. */
  video: HTMLVideoElement;
  people: readonly Person[];
  playback: Playback;
}

/** A named box around each person in the frame. The lanes say the same to assistive technology. */
export function Boxes({ video, people, playback }: BoxesProps): JSX.Element | null {
  const { time, aspect } = useShownFrame(video, playback);
  const shown = useStore(playback.showsBoxes);
  const appearances = useMemo(
    () =>
      new EventIndex(
        people.flatMap((person) => {
          const bouts = new EventIndex(person.bouts);
          return person.appearances.map((event) => ({ ...event, person, bouts }));
        }),
      ),
    [people],
  );
  if (!shown) return null;
  // A browser rounds a frame's time its own way, and may put it just before an event's start or end.
  const now = time + SEEK_TOLERANCE;
  return (
    <div class="boxes" aria-hidden="true">
      <div class="boxes-picture" style={{ "--aspect": aspect }}>
        {appearances.touching(now, now).map((event) => {
          const box = boxAt(event, time);
          const { person, bouts } = event;
          return box && <PersonBox key={person.who} {...{ person, box }} bout={bouts.at(now)} />;
        })}
      </div>
    </div>
  );
}
