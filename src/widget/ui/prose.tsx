import { type ComponentChild, h } from 'preact';

/** Splits a text at a pattern with one group, and draws what matched. Nothing in it becomes markup, a link or an image. */
function marked(text: string, pattern: RegExp, draw: (match: string) => [tag: string, text: string]) {
  return text.split(pattern).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const [tag, shown] = draw(piece);
    return h(tag, null, shown);
  });
}

export function Prose({ text }: { text: string }) {
  const pieces = marked(text.trim(), /(`[^`\n]+`|\*\*[^*\n]+\*\*)/, (match) =>
    match.startsWith('`') ? ['code', match.slice(1, -1)] : ['b', match.slice(2, -2)],
  );
  return <>{pieces}</>;
}

function Line({ text }: { text: string }) {
  const [, heading] = /^#{1,6} (.*)/.exec(text) ?? [];
  const [, indent = '', marker, item] = /^( *)([-*] |\d+\. )(.*)/.exec(text) ?? [];
  if (item === undefined) return h(heading ? 'h2' : 'p', null, <Prose text={heading ?? text} />);
  return (
    <p class={indent ? 'item inner' : 'item'}>
      <small>{marker?.replace(/[-*]/, '•')}</small>
      <span>
        <Prose text={item} />
      </span>
    </p>
  );
}

/** The Markdown that agents answer in: headings, lists and fenced code. */
export function Answer({ text }: { text: string }) {
  const blocks = text.split(/^ *```.*$/m).flatMap((part, index): ComponentChild => {
    if (index % 2 === 1) return h('pre', null, part.replace(/^\n|\n$/g, ''));
    return part.split('\n').flatMap((line) => (line.trim() ? h(Line, { text: line }) : []));
  });
  return <div class="said">{blocks}</div>;
}

/** The names in a step stand out from the words around them, and a secret shows by its name. */
export function StepText({ text }: { text: string }) {
  const pieces = marked(text, /("(?:[^"\\]|\\.)*")/, (match) => {
    const [, secret] = /^"\{\{env:(\w+)\}\}"$/.exec(match) ?? [];
    return secret ? ['code', secret] : ['b', match];
  });
  return <span class="step-text">{pieces}</span>;
}
