import type { AgentEvent } from '../../flow/widget-protocol.ts';
import { focus, link } from '../actions.ts';
import { state, update } from '../state.ts';
import { Icon, Spinner } from './icons.tsx';
import { Answer, Prose } from './prose.tsx';

type Of<Kind extends AgentEvent['kind']> = AgentEvent & { kind: Kind };

const EXAMPLES = ['Test the main flow on this page', 'Submit this form with bad input', 'Look for errors on this page'];

function ToolCall({ call, result, isLive }: { call: Of<'tool_use'>; result?: Of<'tool_result'>; isLive: boolean }) {
  const status = result ? (result.isError ? 'failed' : 'done') : isLive ? 'running' : 'stopped';
  return (
    <details class={`call ${status}`}>
      <summary>
        <span class="call-status" role="img" aria-label={status}>
          {status === 'running' ? <Spinner /> : <Icon name={status === 'done' ? 'tick' : 'close'} />}
        </span>
        <span>{call.summary}</span>
      </summary>
      <pre>{result?.text ?? call.tool}</pre>
    </details>
  );
}

function Ending({ end: { isError, cancelled, summary, costUsd, turns } }: { end: Of<'session_end'> }) {
  const facts = [
    cancelled ? 'Stopped' : isError ? 'Failed' : 'Done',
    turns && `${turns} ${turns === 1 ? 'turn' : 'turns'}`,
    costUsd !== undefined && `$${costUsd.toFixed(costUsd < 0.1 ? 3 : 2)}`,
  ];
  return (
    <>
      {summary && !cancelled && (
        <p class="note bad">
          <Icon name="alert" />{' '}
          <span>
            <Prose text={summary} />
          </span>
        </p>
      )}
      <p class="ending">{facts.filter(Boolean).join(' · ')}</p>
    </>
  );
}

function Welcome() {
  const tryOut = (draft: string) => {
    update({ draft });
    focus('.composer textarea');
  };
  return (
    <div class="empty">
      <h2>What should be tested?</h2>
      <p>{state.agent?.name ?? 'Your agent'} drives the app in a real browser. Keep any flow as a Playwright spec.</p>
      {state.agent?.available !== false &&
        EXAMPLES.map((example) => (
          <button key={example} type="button" class="example" onClick={() => tryOut(example)}>
            {example}
          </button>
        ))}
    </div>
  );
}

export function Chat() {
  const { events, isRunning, agent } = state;
  const results = new Map(
    events.flatMap((event) => (event.kind === 'tool_result' ? [[event.id, event] as const] : [])),
  );
  const runStart = events.findLastIndex(({ kind }) => kind === 'prompt');
  const entry = (event: AgentEvent, index: number) => {
    if (event.kind === 'prompt') return <p class="asked">{event.text}</p>;
    if (event.kind === 'text') return <Answer text={event.text} />;
    if (event.kind === 'notice') return <p class="note">{event.text}</p>;
    if (event.kind === 'session_end') return <Ending end={event} />;
    if (event.kind !== 'tool_use') return null;
    return <ToolCall call={event} result={results.get(event.id)} isLive={isRunning && index > runStart} />;
  };
  return (
    <>
      {events.length === 0 ? (
        <Welcome />
      ) : (
        <div class="log" role="log" aria-label="Conversation">
          {events.map(entry)}
          {isRunning && events.at(-1)?.kind !== 'tool_use' && <p class="working">Working…</p>}
        </div>
      )}
      {agent && !agent.available && (
        <p class="note bad" role="alert">
          <Icon name="alert" />
          <span>
            <Prose text={agent.problem ?? ''} />{' '}
            <button type="button" class="link" onClick={() => link.send({ type: 'check-agent' })}>
              Check again
            </button>
          </span>
        </p>
      )}
    </>
  );
}
