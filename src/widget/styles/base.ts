/** Colours, type and controls. Sizes are in pixels, since the app sets what a rem is. Plugins may use the colours. */
export const BASE = `
:host { all: initial !important; display: contents !important }
:host([hidden]) .hover, [hidden] { display: none !important }
*, ::before, ::after { box-sizing: border-box }
:where(h2, p, pre, ol, dl, dd) { margin: 0; padding: 0 }
.hover {
  color-scheme: light dark;
  --bg: light-dark(#fff, #16161a); --bg-2: light-dark(#f6f6f8, #202026); --bg-3: light-dark(#ebebef, #2c2c34);
  --line: light-dark(#00000017, #ffffff1a); --text: light-dark(#18181d, #ededf2); --text-dim: light-dark(#62626e, #a0a0ad);
  --accent: light-dark(#5b4bea, #9d92ff); --good: light-dark(#14793f, #56d38a); --bad: light-dark(#cb2431, #ff8585);
  --on-accent: oklch(from var(--accent) clamp(.16, (.64 - l) * 1000, 1) 0 0);
  --tint: color-mix(in srgb, var(--accent) 12%, transparent);
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
  position: fixed; inset: 0; width: auto; height: auto; margin: 0; padding: 0; border: 0; overflow: visible;
  background: none; color: var(--text); pointer-events: none; direction: ltr;
  font: 400 13px/1.5 Inter, ui-sans-serif, system-ui, -apple-system, "Segoe UI", sans-serif;
  -webkit-font-smoothing: antialiased; scrollbar-color: var(--bg-3) transparent;
}
.hover::backdrop { display: none }
.hover[data-theme=light] { color-scheme: light }
.hover[data-theme=dark] { color-scheme: dark }
.hover[inert] { opacity: .25 }
@media print { .hover { display: none } }
.surface { background: var(--bg); box-shadow: 0 0 0 1px var(--line), 0 2px 4px #0000000f, 0 12px 32px -6px #00000038; pointer-events: auto }
b, h2 { font-weight: 600 }
small { font-size: 12px; font-weight: 400; color: var(--text-dim) }
code, pre, kbd { font: 11.5px/1.55 var(--mono) }
code, kbd { padding: 1px 5px; border-radius: 5px; background: var(--bg-3) }
pre { white-space: pre-wrap; overflow-wrap: anywhere }
:where(button, input, textarea) { font: inherit; color: inherit; letter-spacing: inherit }
:where(button) { padding: 0; border: 0; background: none; cursor: pointer; text-align: left }
button:disabled { cursor: default; opacity: .45 }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px }
.panel:focus-visible, .sheet:focus-visible, .glass:focus-visible { outline: 0 }
::placeholder { color: var(--text-dim); opacity: .85 }
label { display: grid; gap: 6px; font-weight: 500 }
label > input, label > textarea {
  width: 100%; padding: 7px 10px; border: 1px solid var(--line); border-radius: 8px; background: var(--bg-2); font-weight: 400; resize: none;
}
label > :focus-visible, .composer:has(textarea:focus) { outline: 3px solid var(--tint); outline-offset: 0; border-color: var(--accent) }
.icon { flex: none; width: 16px; height: 16px; fill: none; stroke: currentColor; stroke-width: 1.5; stroke-linecap: round; stroke-linejoin: round }
.glyph { flex: none; display: grid; place-items: center; min-width: 16px; height: 16px; font-size: 14px; line-height: 1 }
.glyph > svg { width: 16px; height: 16px }
.btn, .icon-btn {
  flex: none; position: relative; display: inline-flex; align-items: center; justify-content: center; gap: 5px; height: 28px;
  border-radius: 7px; color: var(--text-dim); font-weight: 500; white-space: nowrap; transition: background .12s, color .12s;
}
.btn { padding: 0 8px }
.btn .icon { width: 14px; height: 14px }
.icon-btn { min-width: 28px }
:is(.btn, .icon-btn):is(:enabled:hover, [aria-expanded=true]) { background: var(--bg-3); color: var(--text) }
.btn.outlined { box-shadow: inset 0 0 0 1px var(--line); background: var(--bg); color: var(--text) }
.btn.primary, .btn.primary:enabled:hover { padding: 0 11px; background: var(--accent); color: var(--on-accent) }
.btn.primary:enabled:hover { filter: brightness(1.1) }
.btn.primary:disabled { background: var(--bg-3); color: var(--text-dim); opacity: 1 }
.link { font-weight: 600; text-decoration: underline; text-underline-offset: 2px }
.row { display: flex; align-items: center; justify-content: flex-end; gap: 6px }
.dot { flex: none; width: 8px; height: 8px; margin: 4px; border-radius: 50%; background: currentColor }
.spinner {
  flex: none; display: inline-block; width: 12px; height: 12px; margin: 2px; border: 1.5px solid color-mix(in srgb, var(--accent) 30%, transparent);
  border-top-color: var(--accent); border-radius: 50%; animation: hover-spin .7s linear infinite;
}
.live { display: inline-flex; align-items: center; gap: 7px; color: var(--bad); font-weight: 600; font-variant-numeric: tabular-nums }
.live::before { content: ""; width: 8px; height: 8px; border-radius: 50%; background: currentColor; animation: hover-pulse 1.4s infinite }
.working { color: var(--text-dim); animation: hover-pulse 1.8s infinite }
@keyframes hover-spin { to { rotate: 1turn } }
@keyframes hover-pulse { 50% { opacity: .6 } }
@keyframes hover-enter { from { opacity: 0; scale: .97 } }
@media (prefers-reduced-motion) { *, ::before { animation: none !important; transition: none !important } }
@media (forced-colors) { .surface, .btn { border: 1px solid } }
`;
