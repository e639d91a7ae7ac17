import { h } from 'preact';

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

/** The names in a step stand out from the words around them, and a secret shows by its name. */
export function StepText({ text }: { text: string }) {
  const pieces = marked(text, /("(?:[^"\\]|\\.)*")/, (match) => {
    const [, secret] = /^"\{\{env:(\w+)\}\}"$/.exec(match) ?? [];
    return secret ? ['code', secret] : ['b', match];
  });
  return <span class="step-text">{pieces}</span>;
}
