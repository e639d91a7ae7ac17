import { useState } from 'preact/hooks';
import { copy, focus, startPicking } from '../actions.ts';
import { fixPrompt, nameOf, recentErrors, sourcesOf } from '../page/fix-prompt.ts';
import { toast, update } from '../state.ts';
import { Icon, IconButton } from './icons.tsx';
import { Sheet } from './sheet.tsx';

export function Fix({ element, locator }: { element: Element; locator?: string }) {
  const [intent, setIntent] = useState('');
  const prompt = fixPrompt(element, intent, locator);
  const errors = recentErrors().length;
  const close = () => update({ fixing: undefined });
  const submit = async (event: Event) => {
    event.preventDefault();
    if (!intent.trim() || !(await copy(prompt))) return;
    close();
    focus('.fix-btn');
    toast('Prompt copied. Paste it to your coding agent.');
  };
  const facts = {
    Element: nameOf(element),
    Source: sourcesOf(element)[0],
    Locator: locator,
    Errors: errors > 0 ? `${errors} recent, included` : undefined,
  };
  return (
    <Sheet
      title="Fix an element"
      onClose={close}
      actions={<IconButton icon="pick" label="Pick another" onClick={() => startPicking('fix')} />}
    >
      <form class="form" onSubmit={submit}>
        <div class="form-body">
          <dl class="facts">
            {Object.entries(facts).map(
              ([name, value]) => value && [<dt key={name}>{name}</dt>, <dd key={value}>{value}</dd>],
            )}
          </dl>
          <label>
            What is wrong?
            <textarea
              rows={3}
              placeholder="It should be disabled while the cart is empty"
              value={intent}
              onInput={(event) => setIntent(event.currentTarget.value)}
              onKeyDown={(event) => isSubmitKey(event) && submit(event)}
            />
          </label>
          <details>
            <summary>Preview</summary>
            <pre class="selectable">{prompt.trim()}</pre>
          </details>
        </div>
        <div class="form-foot">
          <button type="submit" class="btn primary" disabled={!intent.trim()}>
            <Icon name="copy" /> Copy prompt
          </button>
        </div>
      </form>
    </Sheet>
  );
}

export function isSubmitKey({ key, shiftKey, isComposing }: KeyboardEvent): boolean {
  return key === 'Enter' && !shiftKey && !isComposing;
}
