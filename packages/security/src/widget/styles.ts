export const STYLES = `
.overlay-body:has(> .sec) { padding: 0; scroll-padding-top: 84px }
.sec-head { position: sticky; top: 0; z-index: 1; display: grid; gap: 8px; padding: 10px 12px 8px; background: var(--bg) }
.sec-tabs { display: grid; grid-template-columns: 1fr 1fr; padding: 2px; border-radius: 9px; background: var(--bg-3) }
.sec-tab { height: 26px; border-radius: 7px; color: var(--text-dim); font-weight: 500; text-align: center }
.sec-tab[aria-pressed=true] { background: var(--bg); color: var(--text); box-shadow: 0 1px 2px #0002 }
.sec-tab .sec-tag { margin-left: 6px }
.sec-filter { width: 100%; height: 30px; padding: 0 10px; border: 1px solid var(--line); border-radius: 8px; background: var(--bg-2) }
.sec-filter:focus-visible { outline: 3px solid var(--tint); outline-offset: 0; border-color: var(--accent) }
.sec-body { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; padding: 0 12px 12px }
.sec h3 { margin: 8px 0 0; color: var(--text-dim); font-size: 12px; font-weight: 600 }
.sec-flows { margin: 0 -6px }
.sec-flow { display: flex; align-items: center; gap: 8px; width: 100%; height: 28px; padding: 0 6px; border-radius: 6px }
.sec-flow:hover { background: var(--bg-2) }
.sec-row:hover { box-shadow: 0 0 0 2px var(--bg-3) }
.sec-flow:focus-visible { outline-offset: -2px }
.sec-id, .sec-method, .sec-path, .sec-status, .sec-call { font: 11.5px/1.55 var(--mono) }
.sec-id { flex: none; min-width: 16px; color: var(--text-dim); text-align: right }
.sec-method { flex: none; min-width: 30px; font-weight: 600 }
.sec-path { flex: 1; min-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.sec-status { flex: none; color: var(--text-dim) }
.sec .is-good { color: var(--good) }
.sec .is-bad { color: var(--bad) }
.sec-tag { flex: none; padding: 0 7px; border-radius: 9px; background: var(--bg-3); color: var(--text-dim); font-size: 11px; font-weight: 600; line-height: 18px }
.sec-tag.is-leak { background: var(--bad); color: var(--bg) }
.sec-tag.is-review, .sec-tag.is-unclear { background: var(--tint); color: var(--accent) }
.sec-tag.is-protected { background: color-mix(in srgb, var(--good) 12%, transparent); color: var(--good) }
.sec-empty { display: grid; justify-items: center; gap: 8px; padding: 44px 20px 20px; color: var(--text-dim); text-align: center }
.sec-empty b { color: var(--text) }
.sec-empty .btn { margin-top: 6px }
.sec-note { color: var(--text-dim); font-size: 12px }
.sec-alert { padding: 8px 10px; border-radius: 8px; background: color-mix(in srgb, var(--bad) 10%, transparent); color: var(--bad); overflow-wrap: anywhere; white-space: pre-wrap }
.sec-summary, .sec-skipped, .sec-row-head { display: flex; align-items: center; justify-content: space-between; gap: 8px }
.sec-summary { padding: 2px 0 4px 2px }
.sec-row { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; padding: 8px 10px; border: 1px solid var(--line); border-radius: 9px }
.sec-row.is-leak { border-color: color-mix(in srgb, var(--bad) 55%, transparent) }
.sec-reason { font-size: 12px; overflow-wrap: anywhere }
.sec-cells { display: grid; grid-template-columns: repeat(auto-fit, minmax(96px, 1fr)); gap: 4px }
.sec-cell { display: grid; padding: 3px 7px; border-radius: 6px; background: var(--bg-2); color: var(--text-dim); font-size: 11px; line-height: 1.45 }
.sec-cell b { overflow: hidden; color: var(--text); font-weight: 500; text-overflow: ellipsis; white-space: nowrap }
.sec-cell.is-leak { background: color-mix(in srgb, var(--bad) 12%, transparent) }
.sec-cell.is-leak, .sec-cell.is-leak b { color: var(--bad) }
.sec-cell.is-review { background: var(--tint); color: var(--accent) }
.sec-detail { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; padding-top: 10px }
.sec-back { justify-self: start; margin-left: -4px; padding: 0 4px; border-radius: 4px; color: var(--accent); font-weight: 500 }
.sec-call { font-size: 12.5px; font-weight: 600; overflow-wrap: anywhere }
.sec-facts { display: flex; align-items: baseline; gap: 8px; color: var(--text-dim); font-size: 12px }
.sec summary { width: fit-content; border-radius: 4px; color: var(--text-dim); font-size: 12px; cursor: pointer }
.sec dl { display: grid; grid-template-columns: fit-content(42%) minmax(0, 1fr); gap: 1px 10px; margin-top: 4px; font: 11px/1.5 var(--mono); overflow-wrap: anywhere }
.sec dt { color: var(--text-dim) }
.sec pre { padding: 8px 10px; border-radius: 8px; background: var(--bg-2) }
`;
