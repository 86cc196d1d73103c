import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { formatDuration, formatNumber } from "../model/format.ts";
import { isChild, sumOf, type Person } from "../model/people.ts";
import type { Recording } from "../model/timeline.ts";
import { areasOf, ninthsOf, placesOf, type Places } from "./places.ts";
import "./place-map.css";

/** They lie on a dimmed picture in either theme, and differ in lightness, which also prints. */
const AREAS = [
  { share: 0.5, text: "Half of the time", color: [255, 233, 140, 240] },
  { share: 0.8, text: "80%", color: [245, 150, 70, 215] },
  { share: 0.95, text: "95%", color: [190, 85, 120, 180] },
] as const;

/** With a steady camera for less of the time, the map is not one of the room. */
const STEADY_SHARE = 0.8;
const MOST_NINTHS_TOLD = 3;
const LEAST_SHARE_TOLD = 0.05;

function Areas({ places }: { places: Places }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const image = new ImageData(places.columns, places.rows);
    const shares = AREAS.map(({ share }) => share);
    areasOf(places, shares).forEach((area, cell) =>
      image.data.set(AREAS[area]?.color ?? [], 4 * cell),
    );
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [places]);
  return <canvas ref={canvas} width={places.columns} height={places.rows} />;
}

function inWords(places: Places): string {
  const parts = ninthsOf(places)
    .slice(0, MOST_NINTHS_TOLD)
    .filter(([, share]) => share >= LEAST_SHARE_TOLD)
    .map(([name, share]) => `${formatNumber(100 * share)}% in the ${name}`);
  if (parts.length === 0) return "No place is known.";
  return `${new Intl.ListFormat("en").format(parts)} of the picture.`;
}

interface PlaceMapProps {
  /** At least one, in the order of `peopleOf`. */
  people: readonly Person[];
  recording: Recording;
  /** The address of a still, or empty. */
  room: string;
}

/** Where in the picture the child spent time, or anyone else who is chosen. */
export function PlaceMap({ people, recording, room }: PlaceMapProps): JSX.Element {
  const choices = useMemo(() => {
    const children = people.filter(isChild).flatMap(({ appearances }) => appearances);
    const others = people.filter((person) => !isChild(person));
    return children.length > 0 ? [{ who: "the child", appearances: children }, ...others] : others;
  }, [people]);
  const [chosen, setChosen] = useState(0);
  const { who, appearances } = choices[chosen] ?? { who: "", appearances: [] };
  const aspect = (recording.width ?? 16) / (recording.height ?? 9);
  const places = useMemo(() => placesOf(appearances, aspect), [appearances, aspect]);
  const seconds = appearances.reduce((sum, { start, end }) => sum + end - start, 0);
  const steady = sumOf(appearances, "placed_seconds") / seconds;

  return (
    <section class="place-map" aria-labelledby="map-title">
      <div class="place-map-head">
        <h3 id="map-title">
          Where <bdi>{who}</bdi> spent time
        </h3>
        {choices.length > 1 && (
          <select
            class="button"
            aria-label="Whose map"
            value={chosen}
            onChange={(event) => setChosen(Number(event.currentTarget.value))}
          >
            {choices.map((choice, position) => (
              <option key={position} value={position}>
                {choice.who}
              </option>
            ))}
          </select>
        )}
      </div>
      <div class="map" role="img" aria-label={inWords(places)} style={{ "--aspect": aspect }}>
        {room && <img src={room} alt="" />}
        <Areas places={places} />
      </div>
      <ul class="map-legend" aria-label="The smallest areas that hold this much of the time">
        {AREAS.map(({ text, color: [red, green, blue] }) => (
          <li key={text} style={{ "--area": `rgb(${red} ${green} ${blue})` }}>
            {text}
          </li>
        ))}
      </ul>
      <p class="quiet">
        {places.point === "feet"
          ? "The places of the feet"
          : "The feet are often out of the picture, so these are the places of the body's middle"}
        , over {formatDuration(seconds)} in view: {inWords(places)}
      </p>
      {steady < STEADY_SHARE && (
        <p class="map-warning">
          <strong>The camera moved</strong> in {formatNumber(100 * (1 - steady))}% of that time, so
          this shows places in the picture, and not in the room.
        </p>
      )}
    </section>
  );
}
