import { SPEC_ENTRY, save } from '../actions.ts';
import { saveEntryFor, shown } from '../plugins/host.ts';
import type { FieldSpec, SaveEntrySpec } from '../plugins/spec.ts';
import { type Saving, state, update } from '../state.ts';
import { Icon, PluginIcon, Spinner } from './icons.tsx';
import { Menu } from './menu.tsx';
import { Problem } from './report.tsx';
import { Sheet } from './sheet.tsx';

const NAME_ONLY: FieldSpec[] = [{ id: 'name', label: 'Name', required: true }];

const fieldsOf = ({ fields }: SaveEntrySpec) => fields ?? NAME_ONLY;

/** A handler on the server is offered even where its plugin has no widget module to describe it. */
function pluginEntries(): SaveEntrySpec[] {
  const described = shown.plugin?.saveEntries ?? [];
  const others = state.modes.saves.filter(({ type }) => !described.some((entry) => entry.type === type));
  return [
    ...described,
    ...others.map(
      ({ type, label, description, pluginName }) => saveEntryFor(pluginName, type) ?? { type, label, sub: description },
    ),
  ];
}

export function SaveMenu() {
  const isEmpty = state.flow.steps.length === 0;
  const items = [SPEC_ENTRY, ...pluginEntries()].map((entry) => ({
    label: entry.label,
    sub: entry === SPEC_ENTRY && isEmpty ? 'Record a flow or send a prompt first' : entry.sub,
    icon: entry.icon ? <PluginIcon icon={entry.icon} /> : <Icon name="file" />,
    isDisabled: entry === SPEC_ENTRY && isEmpty,
    choose: () => update({ saving: { entry, values: Object.fromEntries(fieldsOf(entry).map(({ id }) => [id, ''])) } }),
  }));
  return (
    <Menu label="Save as" buttonClass="btn save-btn" items={items} disabled={!state.isUp || state.isRunning}>
      <Icon name="save" /> Save
    </Menu>
  );
}

export function SaveDialog({ saving }: { saving: Saving }) {
  const { entry, values, isBusy, problem, existing, accept = [] } = saving;
  const isSpec = entry === SPEC_ENTRY;
  // The refusal is worded for an agent, and names the argument that would overrule it.
  const [, overruling] = (isSpec && /accept: \["(errors|unproven)"\]/.exec(problem ?? '')) || [];
  const reason = problem ?? (existing && `${existing} exists already.\nChoose another name, or replace it.`);
  const isComplete = fieldsOf(entry).every(({ id, required }) => !required || values[id]?.trim());
  const change = (id: string, value: string) =>
    update({ saving: { entry, values: { ...state.saving?.values, [id]: value } } });
  const submit = (event: Event) => {
    event.preventDefault();
    if (isComplete && !isBusy) save(existing ? { overwrite: true } : {});
  };
  return (
    <Sheet title={entry.title ?? entry.label} onClose={() => update({ saving: undefined })}>
      <form class="form" onSubmit={submit}>
        <div class="form-body">
          {fieldsOf(entry).map(({ id, label, placeholder, required }) => (
            <label key={id}>
              <span>
                {label} {!required && <small>optional</small>}
              </span>
              <input
                name={id}
                placeholder={placeholder}
                required={required}
                readOnly={isBusy}
                autocomplete="off"
                value={values[id]}
                onInput={(event) => change(id, event.currentTarget.value)}
              />
            </label>
          ))}
          {isBusy && isSpec && (
            <p class="note" role="status">
              <Spinner /> Replaying the steps in a clean browser, then running the spec with Playwright…
            </p>
          )}
          {reason && <Problem text={reason} />}
        </div>
        <div class="form-foot">
          {overruling && (
            <button
              type="button"
              class="btn outlined"
              onClick={() => save({ accept: [...accept, overruling as 'errors'] })}
            >
              {overruling === 'errors' ? 'Save with these errors' : 'Save as unproven'}
            </button>
          )}
          <button type="submit" class="btn primary" disabled={!isComplete || isBusy}>
            {existing ? 'Replace' : (entry.confirmLabel ?? 'Save')}
          </button>
        </div>
      </form>
    </Sheet>
  );
}
