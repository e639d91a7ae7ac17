/** A dark panel with a light hairline and green bubbles, which stand out on light and dark pages alike. */
export const STYLE = `
* { box-sizing: border-box; pointer-events: none; user-select: none; }
.stack {
  position: fixed; inset: auto auto 16px 16px; margin: 0; padding: 0; border: 0; overflow: visible;
  width: max-content; max-width: min(380px, 100vw - 32px); background: none; color: #4ade80; direction: ltr;
  font: 13px/18px system-ui, -apple-system, "Segoe UI", sans-serif; -webkit-font-smoothing: antialiased;
}
.hidden { visibility: hidden; }
.thoughts { display: flex; flex-direction: column; align-items: flex-start; gap: 8px; }
.thought {
  position: relative; max-width: 100%; padding: 9px 14px 10px; border-radius: 16px; color: #052e16;
  background: linear-gradient(160deg, #dcfce7, #a7f3c4);
  box-shadow: 0 0 0 1px #16a34a55, 0 8px 24px -8px #052e1673; transform-origin: 0 100%;
  animation: rise .22s cubic-bezier(.2, .9, .3, 1.15);
}
.thought:last-child { margin-bottom: 22px; }
.thought:last-child::before, .thought:last-child::after {
  content: ""; position: absolute; border-radius: 50%; background: #b5f5cd; box-shadow: 0 0 0 1px #16a34a55;
}
.thought::before { width: 9px; height: 9px; left: 20px; bottom: -12px; }
.thought::after { width: 5px; height: 5px; left: 15px; bottom: -18px; }
.words {
  display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 5; overflow: hidden;
  overflow-wrap: anywhere; white-space: pre-line; font-weight: 500; unicode-bidi: plaintext;
}
.owner, .text, .badge, .group { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.owner { font-size: 11px; line-height: 15px; color: #9aa4b2; }
.thought .owner { color: #166534; }
.panel {
  width: fit-content; max-width: 100%; min-width: 180px; border-radius: 14px; background: #1b2029;
  box-shadow: 0 0 0 1px #ffffff3d, 0 10px 30px -8px #000a;
}
.panel:empty { display: none; }
.row { display: flex; align-items: center; gap: 10px; padding: 8px 14px; }
.row + .row { border-top: 1px solid #ffffff14; }
.label { flex: 1; min-width: 0; }
.text { color: #f3f5f8; font-weight: 500; }
.dot {
  flex: none; width: 8px; height: 8px; border-radius: 50%; background: currentColor;
  box-shadow: 0 0 0 3px color-mix(in srgb, currentColor 22%, transparent);
}
.agent { color: #7cb8ff; }
.agent .dot { animation: pulse 1.2s ease-in-out infinite; }
.group { flex: none; max-width: 90px; font-size: 11px; color: #9aa4b2; }
.badge {
  flex: none; max-width: 130px; padding: 1px 8px; border-radius: 99px; font-size: 11px; font-weight: 600;
  color: color-mix(in srgb, currentColor 45%, white); background: color-mix(in srgb, currentColor 14%, transparent);
  box-shadow: inset 0 0 0 1px color-mix(in srgb, currentColor 35%, transparent);
}
@keyframes rise { from { opacity: 0; transform: translateY(8px) scale(.94); } }
@keyframes pulse { 50% { opacity: .4; } }
@media (prefers-reduced-motion) { .thought, .agent .dot { animation: none; } }
@media print { .stack { display: none; } }
`;
