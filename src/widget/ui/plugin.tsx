import { useLayoutEffect, useRef } from 'preact/hooks';
import { link } from '../actions.ts';
import { guarded, host, shown, stateOf } from '../plugins/host.ts';
import type { ActionSpec, OverlaySpec, WidgetPluginSpec } from '../plugins/spec.ts';
import { state } from '../state.ts';
import { PluginIcon, Spinner } from './icons.tsx';
import { Menu } from './menu.tsx';
import { Sheet } from './sheet.tsx';

export function ModeBar() {
  const { current, available, switching } = state.modes;
  const mode = available.find(({ id }) => id === current);
  const choices = [
    { id: null, label: 'Default', description: 'Send, record and fix', accent: undefined },
    ...available,
  ];
  const items = choices.map(({ id, label, description, accent }) => ({
    label,
    sub: description,
    icon: <span class="dot" style={{ color: accent ?? 'var(--text-dim)' }} />,
    isChosen: id === current,
    choose: () => id !== current && link.send({ type: 'set-mode', payload: { modeId: id } }),
  }));
  return (
    <div class={mode ? 'mode-bar engaged' : 'mode-bar'}>
      <Menu
        label="Modes"
        buttonClass="mode-btn"
        items={items}
        title={mode?.description ?? 'Choose a mode'}
        disabled={!state.isUp || state.isRunning}
      >
        {switching ? <Spinner /> : <span class="dot" />}
        <b>{mode?.label ?? 'Default mode'}</b>
        <span class="mode-hint">{switching ? 'Switching…' : mode?.engagedHint}</span>
      </Menu>
    </div>
  );
}

function PluginButton({
  action,
  id,
  where,
  badge,
}: {
  action: ActionSpec;
  id?: string;
  where: string;
  badge?: unknown;
}) {
  const label = action.tooltip ?? id ?? action.icon;
  const hasBadge = (typeof badge === 'string' || typeof badge === 'number') && !!badge;
  return (
    <button
      type="button"
      class="icon-btn plugin-btn"
      data-plugin-button={id}
      title={label}
      aria-label={label}
      onClick={() => guarded(shown.plugin?.name, where, () => action.onClick?.(host))}
    >
      <PluginIcon icon={action.icon ?? label?.slice(0, 1) ?? '•'} />
      {hasBadge && <span class="badge">{badge}</span>}
    </button>
  );
}

export function ToolbarButtons({ plugin }: { plugin: WidgetPluginSpec }) {
  return (
    <>
      {plugin.toolbarButtons?.map((button) => (
        <PluginButton
          key={button.id}
          id={button.id}
          action={button}
          where="toolbarButton.onClick"
          badge={guarded(plugin.name, 'toolbarButton.badge', () => button.badge?.(host))}
        />
      ))}
    </>
  );
}

export function Overlay({ plugin, overlay }: { plugin: WidgetPluginSpec; overlay: OverlaySpec }) {
  const container = useRef<HTMLDivElement>(null);
  const slot = stateOf(plugin);
  useLayoutEffect(() => {
    const body = container.current as HTMLElement;
    const { scrollTop } = body;
    body.replaceChildren();
    guarded(plugin.name, 'overlay.render', () => overlay.render?.(body, slot));
    body.scrollTop = scrollTop;
  }, [plugin, overlay, slot]);
  const actions = overlay.actions?.map((action) => (
    <PluginButton key={action} action={action} where="overlay.action" />
  ));
  return (
    <Sheet title={overlay.title ?? overlay.id} actions={actions} onClose={() => host.closeOverlay(overlay.id)}>
      <div class="overlay-body" data-plugin-overlay={overlay.id} ref={container} />
    </Sheet>
  );
}
