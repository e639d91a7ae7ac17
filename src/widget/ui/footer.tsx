import { link, sendPrompt, startPicking, startRecording, stopRecording } from '../actions.ts';
import { state, update } from '../state.ts';
import { isSubmitKey } from './fix.tsx';
import { Icon } from './icons.tsx';
import { SaveMenu } from './save.tsx';
import { CheckButtons } from './steps.tsx';

function RecordingFooter() {
  return (
    <div class="footer recording">
      {link.inHoverBrowser ? (
        <div class="row checks">
          <span>Add a check</span>
          <CheckButtons />
        </div>
      ) : (
        <p class="elsewhere">Use the app in the window that Hoverweave opened.</p>
      )}
      <div class="row">
        <span class="live">Recording</span>
        <SaveMenu />
        <button type="button" class="btn primary" onClick={stopRecording}>
          <Icon name="stop" /> Stop recording
        </button>
      </div>
    </div>
  );
}

export function Footer() {
  const { draft, isRunning, isUp, sessionId, modes, flow, isStartingToRecord } = state;
  if (flow.recording) return <RecordingFooter />;
  const onKeyDown = (event: KeyboardEvent) => {
    if (!isSubmitKey(event)) return;
    event.preventDefault();
    sendPrompt();
  };
  return (
    <div class="footer composer">
      <textarea
        rows={2}
        aria-label="Prompt"
        placeholder={sessionId ? 'Ask a follow-up…' : 'Describe a flow to test…'}
        value={draft}
        onInput={(event) => update({ draft: event.currentTarget.value })}
        onKeyDown={onKeyDown}
      />
      <div class="row">
        {modes.current === null && (
          <>
            <button
              type="button"
              class="btn record-btn"
              title="Record a new flow from this page, in a clean window of Hoverweave's browser"
              disabled={!isUp || isRunning || isStartingToRecord}
              onClick={() => startRecording(true)}
            >
              <Icon name="record" /> Record
            </button>
            <button
              type="button"
              class="btn fix-btn"
              title="Pick an element and copy a prompt about it"
              onClick={() => startPicking('fix')}
            >
              <Icon name="pick" /> Fix
            </button>
          </>
        )}
        <SaveMenu />
        <button
          type="button"
          class="btn primary send"
          disabled={!isUp || (!isRunning && !draft.trim())}
          onClick={() => (isRunning ? link.send({ type: 'cancel' }) : sendPrompt())}
        >
          {isRunning ? 'Stop' : 'Send'} <Icon name={isRunning ? 'stop' : 'send'} />
        </button>
      </div>
    </div>
  );
}
