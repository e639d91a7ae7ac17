import { link, setOpen, stopRecording } from '../actions.ts';
import { shown } from '../plugins/host.ts';
import { dismiss, state } from '../state.ts';
import { Icon, IconButton } from './icons.tsx';
import { moveByKey, startDrag, unlessDragged } from './move.ts';
import { Panel } from './panel.tsx';
import { Outline, Picker } from './picker.tsx';
import { CheckButtons } from './steps.tsx';

/** All that shows while the panel is closed: a button, which grows into a bar while something is under way. */
function Bar() {
  const { flow, isRunning, isOpen, isUp, events } = state;
  const lastCall = events.findLast(({ kind }) => kind === 'tool_use' || kind === 'prompt');
  const activity = flow.recording
    ? (flow.typing ?? flow.steps.at(-1)?.text ?? 'Recording')
    : isRunning && (lastCall?.kind === 'tool_use' ? lastCall.summary : 'Working…');
  return (
    <div class="bar surface" hidden={isOpen}>
      <button
        type="button"
        class={isUp === false ? 'launcher down' : 'launcher'}
        aria-label="Open Hoverweave"
        aria-keyshortcuts="Alt+Shift+H"
        title="Hoverweave (Alt+Shift+H). Drag it, or move it with the arrow keys."
        onPointerDown={startDrag}
        onKeyDown={moveByKey}
        onClick={() => unlessDragged(() => setOpen(true))}
      >
        <Icon name="logo" />
      </button>
      {activity && (
        <>
          {flow.recording && <span class="live">{flow.steps.length}</span>}
          <span class={flow.recording ? 'activity' : 'activity working'}>{activity}</span>
          {flow.recording && link.inHoverBrowser && <CheckButtons isCompact />}
          <IconButton
            icon="stop"
            label={flow.recording ? 'Stop recording' : 'Stop'}
            onClick={() => (flow.recording ? stopRecording() : link.send({ type: 'cancel' }))}
          />
        </>
      )}
    </div>
  );
}

function Toasts() {
  return (
    <div class="toasts" aria-live="polite">
      {state.toasts.map(({ id, text, isError }) => (
        <p key={id} class={isError ? 'toast surface bad' : 'toast surface'} role={isError ? 'alert' : 'status'}>
          {isError && <Icon name="alert" />}
          <span>{text}</span>
          <IconButton icon="close" label="Dismiss" onClick={() => dismiss(id)} />
        </p>
      ))}
    </div>
  );
}

export function Widget() {
  const { theme, corner, picking, fixing, isOpen, room } = state;
  return (
    <div
      class="hover"
      style={room && { maxWidth: `${room.width}px`, maxHeight: `${room.height}px` }}
      popover="manual"
      data-theme={theme}
      data-plugin-active={shown.plugin?.name}
    >
      {isOpen && fixing?.element.isConnected && <Outline element={fixing.element} />}
      <div class="dock" data-corner={corner} hidden={!!picking}>
        <Toasts />
        <Panel />
        <Bar />
      </div>
      {picking && <Picker purpose={picking} />}
    </div>
  );
}
