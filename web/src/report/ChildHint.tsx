import type { JSX } from "preact";
import { isChild, type Person } from "../model/people.ts";
import type { PersonMeasures } from "./data.ts";

interface VerdictProps {
  /** At least one, in the order of `peopleOf`. */
  people: readonly Person[];
  rows: ReadonlyMap<string, PersonMeasures>;
}

/** Says who the child is, and on whose word. */
export function ChildVerdict({ people, rows }: VerdictProps): JSX.Element {
  const children = people.filter(isChild);
  const names = <bdi>{new Intl.ListFormat("en").format(children.map(({ who }) => who))}</bdi>;
  const [first] = people;
  if (!first?.guessed) {
    return (
      <strong>
        You said that{" "}
        {children.length > 0 ? <>the child is {names}</> : "nobody in view is the child"}.
      </strong>
    );
  }
  if (children.length === 0) {
    return (
      <>
        <strong>Nobody was guessed to be the child,</strong> so the child's measures are empty.
      </>
    );
  }
  const { role_reason: reason, role_score: score } = rows.get(first.who) ?? {};
  return (
    <>
      <strong>That {names} is the child is a guess</strong>
      {reason && `: ${reason}`}
      {typeof score === "number" && ` (score ${score.toFixed(2)})`}. The child's measures, moments
      and map all rest on it, so check the pictures.
    </>
  );
}

/** The command that sets the child. It can only name someone by their number. */
export function ChildCommand(props: { command: string; example: string }): JSX.Element | null {
  const { command, example } = props;
  if (!command || !/^person-\d+$/.test(example)) return null;
  return (
    <div class="naming">
      <p>
        <strong>To say who the child is,</strong> run this with their number, from the folder in
        which you ran the analysis. It takes a moment; then reload this page.
      </p>
      <pre>
        <code>{`${command} --child ${example}`}</code>
      </pre>
      <p class="quiet">
        If the child has several numbers, give them all with commas. If the child is not in view,
        write <code>none</code>.
      </p>
    </div>
  );
}
