/** What the panel holds: the conversation, the steps and the forms. */
export const CONTENT = `
.empty { display: grid; gap: 6px; margin: auto 0; padding: 0 12px; text-align: center }
.emblem { display: grid; place-items: center; width: 40px; height: 40px; margin: 0 auto 6px; border-radius: 12px; background: var(--tint); color: var(--accent) }
.emblem .icon { width: 20px; height: 20px }
.empty h2 { font-size: 16px; letter-spacing: -.015em }
.empty p { margin-bottom: 10px; color: var(--text-dim); text-wrap: balance }
.example { padding: 7px 12px; border: 1px solid var(--line); border-radius: 9px; transition: background .12s, border-color .12s }
.example:hover { border-color: var(--accent); background: var(--tint) }
.log { display: flex; flex-direction: column; gap: 10px }
.asked, .said, .note { white-space: pre-wrap; overflow-wrap: anywhere }
.said, .lines { display: grid; gap: 6px; min-width: 0 }
.said h2 { margin-top: 4px; font-size: 13px }
.item { display: flex; align-items: baseline; gap: 5px; padding-left: 2px }
.item small { flex: none }
.item.inner { padding-left: 16px }
.asked { align-self: flex-end; max-width: 88%; padding: 7px 12px; border-radius: 14px 14px 4px; background: var(--tint) }
.call + .call { margin-top: -8px }
.call summary { display: flex; gap: 8px; margin: 0 -6px; padding: 3px 6px; border-radius: 6px; color: var(--text-dim); font-size: 12.5px; list-style: none; overflow-wrap: anywhere }
summary { cursor: pointer }
.call summary:hover { background: var(--bg-2) }
.call-status { display: flex; margin-top: 1px }
.done .call-status { color: var(--good) }
.failed .call-status { color: var(--bad) }
.call.running summary { color: var(--text) }
:is(details, .said) pre { max-height: 180px; margin-top: 4px; padding: 8px 10px; overflow: auto; border-radius: 8px; background: var(--bg-2); color: var(--text-dim) }
.selectable { user-select: all }
.ending { display: flex; align-items: center; gap: 10px; color: var(--text-dim); font-size: 11.5px; font-variant-numeric: tabular-nums }
.ending::before, .ending::after { content: ""; flex: 1; border-top: 1px solid var(--line) }
.note { display: flex; gap: 4px; padding: 9px 12px; border-radius: 9px; background: var(--bg-2); color: var(--text-dim); font-size: 12.5px; white-space: pre-line }
.note > :is(.icon, .spinner) { margin-right: 5px; translate: 0 1px }
.note.bad { background: color-mix(in srgb, var(--bad) 10%, transparent); color: var(--text) }
.note.bad > .icon { color: var(--bad) }
.steps { margin: -6px -8px; list-style: none }
.steps li { position: relative; display: flex; align-items: flex-start; gap: 10px; padding: 2px 2px 2px 8px; border-radius: 8px }
.steps li:is(:hover, :focus-within) { background: var(--bg-2) }
.steps li:not(:last-child)::after { content: ""; position: absolute; left: 17.5px; top: 28px; bottom: -4px; border-left: 1px solid var(--line) }
.steps li:not(:hover, :focus-within) .icon-btn { opacity: 0 }
.steps .icon-btn:enabled:hover { color: var(--bad) }
.step-number { flex: none; min-width: 20px; margin-top: 4px; border-radius: 10px; background: var(--bg-3); color: var(--text-dim); font-size: 11px; font-weight: 600; line-height: 20px; text-align: center }
.check .step-number { background: color-mix(in srgb, var(--good) 14%, transparent); color: var(--good) }
.step-text { flex: 1; min-width: 0; padding: 4px 0; color: var(--text-dim); overflow-wrap: anywhere }
.step-text b { color: var(--text); font-weight: 500 }
.typing { animation: hover-pulse 1.8s infinite }
.more { align-self: flex-start; margin-left: -5px; gap: 13px }
.card { display: grid; gap: 8px; padding: 10px 12px; border: 1px solid var(--line); border-radius: 10px }
.saved > b { display: flex; align-items: center; gap: 6px; overflow-wrap: anywhere }
.saved .icon { color: var(--good) }
.unproven .icon { color: var(--bad) }
.saved small { overflow-wrap: anywhere }
.asserted { display: flex; align-items: flex-start; gap: 8px; margin: -4px 0; font-size: 12.5px }
.facts { display: grid; grid-template-columns: auto 1fr; gap: 5px 14px; align-items: baseline; padding: 10px 12px; border: 1px solid var(--line); border-radius: 10px }
.facts dt, .form summary { color: var(--text-dim); font-size: 12px }
.facts dd { font: 11.5px/1.5 var(--mono); overflow-wrap: anywhere }
`;
