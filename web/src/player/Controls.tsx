import type { JSX } from "preact";
import type { EventIndex } from "../model/event-index.ts";
import { formatClock } from "../model/format.ts";
import type { TimelineEvent } from "../model/timeline.ts";
import { IconButton } from "../ui/Icon.tsx";
import { useSelection, useStore } from "../ui/store.ts";
import type { Playback } from "./playback.ts";
import { stepToEvent } from "./step.ts";

const SPEEDS = [0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 4];

export interface PlayerSettings {
  speed: number;
  muted: boolean;
}

interface ControlsProps {
  playback: Playback;
  utterances: EventIndex<TimelineEvent>;
  settings: PlayerSettings;
  onSettings: (settings: PlayerSettings) => void;
  hasBoxes: boolean;
  /** Absent when there is no picture to enlarge. */
  onFullScreen: (() => void) | undefined;
}

function Clock({ playback }: { playback: Playback }): JSX.Element {
  const now = useSelection(playback.time, (time) => formatClock(time, 1));
  return (
    <span class="clock">
      <span class="clock-now">{now}</span>
      <span class="quiet"> / {formatClock(playback.duration)}</span>
    </span>
  );
}

export function Controls(props: ControlsProps): JSX.Element {
  const { playback, utterances, settings, onSettings, onFullScreen } = props;
  const playing = useStore(playback.playing);
  const playable = useStore(playback.playable);
  const showsBoxes = useStore(playback.showsBoxes);
  const noSpeech = utterances.events.length === 0;
  return (
    <div class="controls">
      <IconButton
        primary
        icon={playing ? "pause" : "play"}
        label={playing ? "Pause" : "Play"}
        disabled={!playable}
        onClick={() => playback.toggle()}
      />
      <IconButton
        icon="previous"
        label="Previous utterance"
        disabled={noSpeech}
        onClick={() => stepToEvent(playback, utterances, -1)}
      />
      <IconButton
        icon="next"
        label="Next utterance"
        disabled={noSpeech}
        onClick={() => stepToEvent(playback, utterances, 1)}
      />
      <Clock playback={playback} />
      <select
        class="button"
        aria-label="Speed"
        value={settings.speed}
        disabled={!playable}
        onChange={(event) => onSettings({ ...settings, speed: Number(event.currentTarget.value) })}
      >
        {SPEEDS.map((speed) => (
          <option key={speed} value={speed}>
            {speed}×
          </option>
        ))}
      </select>
      <IconButton
        icon={settings.muted ? "muted" : "sound"}
        label={settings.muted ? "Unmute" : "Mute"}
        disabled={!playable}
        onClick={() => onSettings({ ...settings, muted: !settings.muted })}
      />
      {props.hasBoxes && (
        <IconButton
          icon="boxes"
          label="Boxes around people"
          pressed={showsBoxes}
          onClick={() => playback.toggleBoxes()}
        />
      )}
      {onFullScreen && <IconButton icon="expand" label="Full screen" onClick={onFullScreen} />}
    </div>
  );
}
