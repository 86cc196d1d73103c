import type { JSX } from "preact";
import { isChild, type Person } from "../model/people.ts";
import type { PersonMeasures } from "./data.ts";

interface ChildHintProps {
  /** At least one, in the order of `peopleOf`. */
  people: readonly Person[];
  rows: ReadonlyMap<string, PersonMeasures>;
  command: string;
}

function Verdict({ people, rows }: ChildHintProps): JSX.Element {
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

/** Says who the child is and on whose word, with the command that sets it. */
export function ChildHint(props: ChildHintProps): JSX.Element {
  const { people, command } = props;
  const example = people[0]?.who ?? "";
  return (
    <>
      <p class="child-verdict">
        <Verdict {...props} />
      </p>
      {command && /^person-\d+$/.test(example) && (
        <div class="naming">
          <p>
            To say who the child is, run this with their number, from the folder in which you ran
            the analysis. It takes a moment; then reload this page.
          </p>
          <pre>
            <code>{`${command} --child ${example}`}</code>
          </pre>
        </div>
      )}
    </>
  );
}
