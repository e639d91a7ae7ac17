import type { SavedSpec } from '../../flow/widget-protocol.ts';
import { Icon } from './icons.tsx';
import { Prose, StepText } from './prose.tsx';

/** A proof's replies are worded for an agent, and name its tools and their arguments. */
const REWORDINGS: [RegExp, string][] = [
  [/ To retry without driving again.*|, or pass accept.*/, ''],
  [/drop those/, 'or delete those'],
  [/an expect step/, 'a check'],
  [/call crystallize_spec again/, 'save again'],
  [/what browser_evaluate or a person did/, 'what was done unrecorded'],
];

const reworded = (text: string) => REWORDINGS.reduce((rest, [from, to]) => rest.replace(from, to), text);

/** The first line says what went wrong, and the others why and what to do. */
export function Problem({ text }: { text: string }) {
  const [first = '', ...others] = reworded(text).split('\n');
  return (
    <div class="note bad" role="alert">
      <Icon name="alert" />
      <div class="lines">
        <p>
          <Prose text={first} />
        </p>
        {others.map((line) => (
          <small key={line}>{line}</small>
        ))}
      </div>
    </div>
  );
}

export function SavedCard({ path, report }: SavedSpec) {
  const isProven = !report.startsWith(`Saved ${path} as`);
  const lines = reworded(report).replace(`Saved ${path}. `, '').replace(`Saved ${path} as`, 'It is').split('\n');
  return (
    <div class={isProven ? 'card saved' : 'card saved unproven'}>
      <b>
        <Icon name={isProven ? 'tick' : 'alert'} /> {path}
      </b>
      {lines.map((line) => {
        const [, number, assertion] = /^step (\d+): (.*)/.exec(line) ?? [];
        if (!assertion) return <small key={line}>{line}</small>;
        return (
          <p key={line} class="asserted check">
            <span class="step-number">{number}</span>
            <StepText text={assertion} />
          </p>
        );
      })}
    </div>
  );
}
