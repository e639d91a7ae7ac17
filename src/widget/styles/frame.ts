/** The panel's frame, and all that floats: the bar, menus, toasts and the picker. */
export const FRAME = `
.dock {
  position: absolute; right: 16px; bottom: 16px; display: flex; flex-direction: column; align-items: flex-end; gap: 8px;
  max-width: calc(100% - 32px); max-height: calc(100% - 32px); --origin-x: right; --origin-y: bottom;
}
.dock[data-corner$=left] { right: auto; left: 16px; align-items: flex-start; --origin-x: left }
.dock[data-corner^=top] { bottom: auto; top: 16px; flex-direction: column-reverse; --origin-y: top }
.bar, .panel, .toast { transform-origin: var(--origin-x) var(--origin-y); animation: hover-enter .16s ease-out }
.bar { flex: none; display: flex; align-items: center; gap: 2px; max-width: 100%; padding: 4px; border-radius: 20px }
.bar .icon-btn { border-radius: 50% }
.bar .live { margin-left: 8px }
.launcher, .mark {
  flex: none; display: grid; place-items: center; color: var(--on-accent);
  background: linear-gradient(140deg, oklch(from var(--accent) calc(l + .07) c calc(h + 18)), var(--accent) 70%);
}
.launcher { width: 32px; height: 32px; border-radius: 50%; touch-action: none; transition: scale .15s }
.launcher:hover { scale: 1.07 }
.launcher.down { filter: grayscale(1); opacity: .6 }
.launcher .icon { width: 20px; height: 20px }
.activity { width: 200px; color: var(--text); margin: 0 8px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.panel { display: flex; flex-direction: column; width: 384px; max-width: 100%; height: 520px; min-height: 0; border-radius: 16px; overflow: clip }
.header { flex: none; display: flex; align-items: center; gap: 2px; padding: 10px 10px 6px 14px; cursor: grab; user-select: none; touch-action: none }
.mark { width: 22px; height: 22px; border-radius: 7px }
.title { flex: 1; margin-left: 7px; font-size: 14px; letter-spacing: -.01em }
.badge {
  position: absolute; top: -4px; left: 15px; min-width: 14px; max-width: 32px; padding: 0 3px; overflow: hidden; border-radius: 8px;
  background: var(--accent); color: var(--on-accent); font-size: 9px; font-weight: 600; line-height: 14px; text-align: center;
}
.mode-bar { flex: none; display: none; border-bottom: 1px solid var(--line); background: var(--bg-2); font-size: 12px }
.mode-bar.engaged { background: var(--tint) }
.mode-btn { display: flex; align-items: center; gap: 8px; width: 100%; height: 32px; padding: 0 16px 0 17px; border-radius: 16px 16px 0 0; color: var(--text-dim); outline-offset: -2px }
.mode-btn b { font-weight: 500; white-space: nowrap }
.mode-btn:enabled:hover, .engaged .mode-btn b { color: var(--text) }
.engaged .mode-btn .dot { color: var(--accent) }
.mode-hint { flex: 1; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.offline { display: flex; align-items: center; gap: 8px; padding: 6px 17px; background: var(--bg-2); color: var(--text-dim); font-size: 12px }
.tabs { flex: none; display: flex; gap: 18px; padding: 0 16px; border-bottom: 1px solid var(--line) }
.tabs button { display: flex; align-items: center; gap: 6px; height: 34px; margin-bottom: -1px; border-bottom: 2px solid transparent; color: var(--text-dim); font-weight: 500 }
.tabs :is(button:hover, [aria-selected=true]) { color: var(--text) }
.tabs [aria-selected=true] { border-color: var(--accent) }
.count { min-width: 18px; padding: 0 5px; border-radius: 9px; background: var(--bg-3); font-size: 11px; line-height: 18px; text-align: center }
.body, .form-body, .overlay-body { flex: 1; min-height: 0; padding: 14px 16px; overflow: auto; overscroll-behavior: contain; scrollbar-width: thin }
.body, .form-body { display: flex; flex-direction: column; gap: 12px }
:is(.body, .form-body) > * { flex: none }
.footer { flex: none; position: relative; margin: 0 10px 10px; padding: 6px; border: 1px solid var(--line); border-radius: 12px; background: var(--bg-2) }
.composer textarea { display: block; width: 100%; min-height: 48px; max-height: 140px; padding: 5px 8px; border: 0; outline: 0; background: none; resize: none; field-sizing: content }
.composer .row { gap: 0 }
.send { margin-left: auto }
.recording { display: grid; gap: 6px }
.recording :is(.live, .checks > span, .elsewhere) { margin: 0 auto 0 8px }
.checks, .elsewhere { color: var(--text-dim) }
.checks { padding-bottom: 6px; border-bottom: 1px solid var(--line) }
.elsewhere { padding: 4px 0 }
.menu {
  position: absolute; z-index: 1; left: 6px; right: 6px; max-height: 300px; padding: 4px; overflow: auto; border-radius: 11px; font-size: 13px;
  background: light-dark(#fff, #24242b); box-shadow: 0 0 0 1px var(--line), 0 8px 24px -4px #00000047; animation: hover-enter .12s ease-out;
}
.mode-bar .menu-anchor { position: relative }
.mode-bar .menu { top: calc(100% + 4px) }
.footer .menu { bottom: 42px }
.menu button { display: flex; align-items: center; gap: 10px; width: 100%; padding: 7px 10px; border-radius: 7px; outline-offset: -2px }
.menu button:enabled:is(:hover, :focus) { background: var(--tint) }
.menu-text { flex: 1; display: grid; min-width: 0; font-weight: 500; line-height: 1.35; overflow-wrap: anywhere }
.sheet, .form { flex: 1; display: flex; flex-direction: column; min-height: 0 }
.sheet-head { flex: none; display: flex; align-items: center; gap: 4px; height: 35px; padding: 0 10px 3px; border-bottom: 1px solid var(--line) }
.sheet-head h2 { flex: 1; margin-left: 2px; overflow: hidden; font-size: 13px; text-overflow: ellipsis; white-space: nowrap }
.form-foot { display: flex; justify-content: flex-end; gap: 8px; padding: 10px 16px; border-top: 1px solid var(--line); background: var(--bg-2) }
.form-foot .btn { height: 32px; padding: 0 12px }
.toasts { flex: none; display: grid; gap: 8px; max-width: 100% }
.toasts:empty { position: absolute }
.toast { display: flex; align-items: flex-start; gap: 8px; width: 384px; max-width: 100%; padding: 6px 6px 6px 14px; border-radius: 12px }
.toast > span { flex: 1; max-height: 120px; padding: 4px 0; overflow: auto; overflow-wrap: anywhere; white-space: pre-wrap }
.toast > .icon { margin-top: 6px; color: var(--bad) }
.glass { position: absolute; inset: 0; cursor: crosshair; pointer-events: auto }
.outline { position: absolute; border-radius: 3px; outline: 2px solid var(--accent); background: var(--tint); pointer-events: none }
.glass .outline { transition: all .07s ease-out }
.outline-label { position: absolute; left: -2px; bottom: calc(100% + 6px); padding: 2px 7px; border-radius: 6px; background: var(--accent); color: var(--on-accent); font: 11px/1.6 var(--mono); white-space: nowrap }
.outline-label.below { bottom: auto; top: min(100% + 6px, 80px) }
.outline-label.leftward { left: auto; right: -2px }
.pick-hint { position: absolute; left: 50%; bottom: 20px; display: flex; gap: 16px; padding: 9px 16px; border-radius: 20px; translate: -50%; font-weight: 500; white-space: nowrap; pointer-events: none }
.pick-hint span { color: var(--text-dim); font-size: 12px; font-weight: 400 }
.pick-hint kbd { margin-left: 6px }
@media (width < 520px) { .pick-hint span { display: none } }
`;
