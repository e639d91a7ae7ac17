import { useLayoutEffect, useRef } from 'preact/hooks';
import { focus, link, setLook, setOpen } from '../actions.ts';
import { shown } from '../plugins/host.ts';
import { state, update } from '../state.ts';
import { Chat } from './chat.tsx';
import { Fix } from './fix.tsx';
import { Footer } from './footer.tsx';
import { Icon, IconButton, Spinner } from './icons.tsx';
import { startDrag } from './move.ts';
import { ModeBar, Overlay, ToolbarButtons } from './plugin.tsx';
import { SaveDialog } from './save.tsx';
import { Steps } from './steps.tsx';

const NEXT_THEME = { system: 'light', light: 'dark', dark: 'system' } as const;
const NEAR_END = 40;

function Header() {
  const { theme, events, isRunning } = state;
  return (
    <div class="header" onPointerDown={startDrag}>
      <span class="mark">
        <Icon name="logo" />
      </span>
      <b class="title">Hoverweave</b>
      {shown.plugin && <ToolbarButtons plugin={shown.plugin} />}
      {!link.inHoverBrowser && (
        <IconButton
          icon="window"
          label="Open this page in Hoverweave's browser"
          disabled={isRunning || state.flow.recording}
          onClick={() => link.send({ type: 'open-in-hover', payload: { url: location.href } })}
        />
      )}
      {events.length > 0 && (
        <IconButton
          icon="plus"
          label="New conversation"
          disabled={isRunning}
          onClick={() => link.send({ type: 'clear' })}
        />
      )}
      <IconButton
        icon={theme}
        label={`Theme: ${theme}`}
        onClick={() => setLook({ theme: NEXT_THEME[theme] ?? 'system' })}
      />
      <IconButton icon="minimise" label="Minimise" onClick={() => setOpen(false)} />
    </div>
  );
}

function Tabs() {
  const { view, flow } = state;
  const onKeyDown = ({ key }: KeyboardEvent) => {
    if (key !== 'ArrowLeft' && key !== 'ArrowRight') return;
    update({ view: view === 'chat' ? 'steps' : 'chat' });
    focus('[aria-selected=true]');
  };
  const tab = (name: typeof view) =>
    ({
      role: 'tab',
      'aria-selected': view === name,
      tabIndex: view === name ? 0 : -1,
      onClick: () => update({ view: name }),
      onKeyDown,
    }) as const;
  return (
    <div class="tabs" role="tablist">
      <button type="button" {...tab('chat')}>
        Agent
      </button>
      <button type="button" {...tab('steps')}>
        Steps {flow.steps.length > 0 && <span class="count">{flow.steps.length}</span>}
      </button>
    </div>
  );
}

/** Follows what is added, unless the person has scrolled back to read. */
function Body() {
  const body = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (isAtEnd.current) body.current?.scrollTo(0, body.current.scrollHeight);
  });
  const onScroll = ({ currentTarget: { scrollHeight, scrollTop, clientHeight } }: { currentTarget: Element }) => {
    isAtEnd.current = scrollHeight - scrollTop - clientHeight < NEAR_END;
  };
  return (
    <div
      class="body"
      role="tabpanel"
      aria-label={state.view === 'chat' ? 'Agent' : 'Steps'}
      ref={body}
      onScroll={onScroll}
    >
      {state.view === 'chat' ? <Chat /> : <Steps />}
    </div>
  );
}

function Content() {
  const { saving, fixing, view } = state;
  const { plugin, overlayId } = shown;
  const overlay = plugin?.overlays?.find(({ id }) => id === overlayId);
  if (saving) return <SaveDialog saving={saving} />;
  if (fixing) return <Fix {...fixing} />;
  if (plugin && overlay) return <Overlay key={overlay.id} plugin={plugin} overlay={overlay} />;
  return (
    <>
      <Tabs />
      <Body key={view} />
      <Footer />
    </>
  );
}

export function Panel() {
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== 'Escape' && !(event.altKey && event.shiftKey && event.code === 'KeyH')) return;
    event.preventDefault();
    setOpen(false);
  };
  return (
    <section class="panel surface" aria-label="Hoverweave" tabIndex={-1} hidden={!state.isOpen} onKeyDown={onKeyDown}>
      <ModeBar />
      <Header />
      {state.isUp === false && (
        <p class="offline" role="status">
          <Spinner /> Waiting for the dev server…
        </p>
      )}
      <Content />
    </section>
  );
}
