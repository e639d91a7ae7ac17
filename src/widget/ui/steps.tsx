import { useLayoutEffect } from 'preact/hooks';
import type { CheckKind } from '../../flow/widget-protocol.ts';
import { focus, link, startPicking, startRecording } from '../actions.ts';
import { state } from '../state.ts';
import { Icon, IconButton, type IconName, Spinner } from './icons.tsx';
import { StepText } from './prose.tsx';
import { SavedCard } from './report.tsx';

const CHECKS: [kind: CheckKind, icon: IconName, label: string][] = [
  ['visible', 'eye', 'Visible'],
  ['text', 'text', 'Text'],
  ['value', 'field', 'Value'],
];

export function CheckButtons({ isCompact = false }) {
  return (
    <>
      {CHECKS.map(([kind, icon, label]) =>
        isCompact ? (
          <IconButton key={kind} icon={icon} label={`Check ${kind}`} onClick={() => startPicking(kind)} />
        ) : (
          <button
            key={kind}
            type="button"
            class="btn outlined"
            aria-label={`Check ${kind}`}
            onClick={() => startPicking(kind)}
          >
            <Icon name={icon} /> {label}
          </button>
        ),
      )}
    </>
  );
}

function FileQuestion() {
  useLayoutEffect(() => {
    if (link.inHoverBrowser) focus('[name=path]');
  }, []);
  const submit = (event: Event) => {
    event.preventDefault();
    const path = new FormData(event.currentTarget as HTMLFormElement).get('path') as string;
    link.send({ type: 'record-upload', payload: { path: path.trim() || undefined } });
  };
  return (
    <form class="card" onSubmit={submit}>
      <label>
        Which file of the project should be uploaded?
        <input name="path" placeholder="tests/files/photo.png" autocomplete="off" />
      </label>
      <div class="row">
        <button type="button" class="btn" onClick={() => link.send({ type: 'record-upload', payload: {} })}>
          Skip
        </button>
        <button type="submit" class="btn primary">
          Upload
        </button>
      </div>
    </form>
  );
}

export function Steps() {
  const { flow, isStartingToRecord, isRunning } = state;
  const { saved } = flow;
  const remove = (number: number) => {
    link.send({ type: 'record-delete', payload: { number } });
    focus('.panel');
  };
  if (isStartingToRecord)
    return (
      <div class="empty" role="status">
        <span class="emblem">
          <Spinner />
        </span>
        <p>Opening this page in a clean window…</p>
      </div>
    );
  if (flow.steps.length === 0 && !flow.recording)
    return (
      <div class="empty">
        <span class="emblem">
          <Icon name="record" />
        </span>
        <h2>No steps yet</h2>
        <p>
          {state.modes.current === null ? 'Press Record and use the app, or send a prompt.' : 'Send a prompt.'} The
          steps show here, ready to be saved as a spec.
        </p>
      </div>
    );
  return (
    <>
      <ol class="steps" aria-label="Steps">
        {flow.steps.map(({ number, text, kind }) => (
          <li key={number} class={kind}>
            <span class="step-number">{number}</span>
            <StepText text={text} />
            {number > 1 && (
              <IconButton
                icon="trash"
                label={`Delete step ${number}`}
                disabled={isRunning}
                onClick={() => remove(number)}
              />
            )}
          </li>
        ))}
        {flow.typing && (
          <li class="typing">
            <span class="step-number">{flow.steps.length + 1}</span>
            <StepText text={`${flow.typing}…`} />
          </li>
        )}
      </ol>
      {flow.wantsFile && <FileQuestion />}
      {!flow.recording && !isRunning && (
        <button type="button" class="btn more" onClick={() => startRecording(false)}>
          <Icon name="plus" /> Record more steps
        </button>
      )}
      {saved && <SavedCard {...saved} />}
    </>
  );
}
