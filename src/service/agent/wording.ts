import { clip, collapse } from '../../flow/text.ts';
import { isRecord } from '../../project/files.ts';
import { CLOSE, OPEN } from '../../tools/reply.ts';

const LABELS = new Map([
  ['browser_navigate', 'Open'],
  ['browser_snapshot', 'Read the page'],
  ['browser_screenshot', 'Take a screenshot'],
  ['browser_evaluate', 'Run a script'],
  ['browser_inspect', 'Look at the'],
  ['crystallize_spec', 'Prove and save'],
]);

/** A tool's reply without the marks that are there for a model. */
export function forPeople(content: unknown): string {
  const parts = Array.isArray(content) ? content.map((part) => part?.text ?? '') : [String(content ?? '')];
  return parts.join('\n').replaceAll(`${OPEN}\n`, '').replaceAll(`\n${CLOSE}`, '').trim();
}

/** One line for a tool call. What is typed is left out, since it may be a password that is not known as one yet. */
export function describeCall(tool: string, input: unknown): string {
  const args = isRecord(input) ? input : {};
  const words =
    tool === 'browser_act' && Array.isArray(args.steps)
      ? args.steps.filter(isRecord).map(describeStep).join(', ')
      : [LABELS.get(tool) ?? tool.replaceAll('_', ' '), args.url ?? args.what ?? args.name ?? args.slug ?? ''].join(
          ' ',
        );
  return clip(collapse(words), 300).replace(/^./, (first) => first.toUpperCase());
}

function describeStep(step: Record<string, unknown>): string {
  const value = /^(fill|type|dialog)$/.test(String(step.do)) || step.is === 'value' ? '' : step.value;
  return [step.do, step.on, step.in && `in ${step.in}`, step.to && `to ${step.to}`, step.is, value]
    .filter(Boolean)
    .join(' ');
}
