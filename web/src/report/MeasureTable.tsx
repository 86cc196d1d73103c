/** What the tables of speakers and of people share. */
import type { JSX } from "preact";
import type { Measure } from "./data.ts";
import "./speakers.css";

export function NoValue(): JSX.Element {
  return (
    <td class="absent">
      <span aria-hidden="true">–</span>
      <span class="visually-hidden">No value</span>
    </td>
  );
}

export function Meanings(props: { measures: readonly Measure[]; open: boolean }): JSX.Element {
  return (
    <details class="meanings" open={props.open}>
      <summary>What these measures mean</summary>
      <dl>
        {props.measures.map(({ name, title, description }) => (
          <div key={name}>
            <dt>{title}.</dt> <dd>{description}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
