import { appOf, SHELL } from './shell.ts';

interface Kind {
  /** `Screen` stands for the component's name, and `thing` for its subject. */
  component: string;
  specs: Record<string, string>;
}

const click = (name: string) => `await page.getByRole('button', { name: '${name}' }).click();`;
const fill = (label: string, text: string) => `await page.getByLabel('${label}').fill('${text}');`;
const says = (text: string, page = 'page') => `await expect(${page}.getByRole('status')).toHaveText('${text}');`;

const KINDS: Record<string, Kind> = {
  List: {
    component: `import { plural } from '../lib/format.ts';
import { useRows } from '../lib/rows.ts';
import { Field } from '../parts/Field.tsx';

const FIRST_QUERY = '';

export function Screen() {
  const rows = useRows('thing');
  const [query, setQuery] = useState(FIRST_QUERY);
  const [isSorted, setSorted] = useState(false);
  const shown = rows.filter((row) => row.name.includes(query));
  if (isSorted) shown.sort((a, b) => a.cents - b.cents);
  return (
    <section>
      <Field label="Search" value={query} onChange={setQuery} />
      <button onClick={() => setSorted(true)}>Cheapest first</button>
      <Status text={\`\${plural(shown.length, 'thing')}, from \${shown[0]?.name}\`} />
    </section>
  );
}`,
    specs: {
      search: fill('Search', 'Beta') + says('1 thing, from Beta thing'),
      sort: click('Cheapest first') + says('3 things, from Gamma thing'),
    },
  },
  Form: {
    component: `import { titled } from '../lib/format.ts';
import { Field } from '../parts/Field.tsx';

const SHORTEST = 3;

function complaint(name: string) {
  return \`"\${name}" is too short\`;
}

export function Screen() {
  const [name, setName] = useState('');
  const [note, setNote] = useState('');
  async function submit() {
    if (name.length < SHORTEST) return setNote(complaint(name));
    await fetch('/api/thing', { method: 'POST' });
    setNote(\`\${titled(name)} is saved\`);
  }
  return (
    <section>
      <Field label="Name" value={name} onChange={setName} />
      <button onClick={submit}>Save</button>
      <Status text={note} />
    </section>
  );
}`,
    specs: {
      save: fill('Name', 'north') + click('Save') + says('North is saved'),
      refuse: fill('Name', 'n') + click('Save') + says('"n" is too short'),
    },
  },
  Quote: {
    component: `import { money } from '../lib/format.ts';
import { withTax } from '../lib/tax.js';

const PRICE = 500;
const discounted = (cents: number) => cents * 0.8;

export function Screen() {
  const [cents, setCents] = useState(PRICE);
  return (
    <section>
      <button onClick={() => setCents((now) => now + PRICE)}>One more thing</button>
      <button onClick={() => setCents(discounted(cents))}>Use coupon</button>
      <button onClick={() => setCents(0)}>Clear</button>
      <Status text={money(withTax(cents))} />
    </section>
  );
}`,
    specs: { add: click('One more') + says('$11.00'), coupon: click('Use coupon') + says('$4.40') },
  },
  Notes: {
    component: `import { load, save } from '../lib/storage.js';
import { Field } from '../parts/Field.tsx';

const KEY = 'thing';

export function Screen() {
  const [text, setText] = useState(() => load(KEY));
  function keepOnLeaving() {
    addEventListener('pagehide', () => save(KEY, text));
  }
  return (
    <section>
      <Field label="Note" value={text} onChange={setText} />
      <button onClick={keepOnLeaving}>Keep</button>
      <button onClick={() => setText('')}>Discard</button>
      <Status text={text || 'No note'} />
    </section>
  );
}`,
    specs: {
      keep: `${fill('Note', 'Call back') + click('Keep')}await page.reload();${says('Call back')}`,
      discard: fill('Note', 'Call back') + click('Discard') + says('No note'),
    },
  },
  Report: {
    component: `import { money } from '../lib/format.ts';
import { Ledger, useRows } from '../lib/rows.ts';

const LABEL = 'Total';

export function Screen() {
  const rows = useRows('thing');
  const [isOpen, setOpen] = useState(false);
  const describe = () => rows.map((row) => money(row.cents)).join(' + ');
  return (
    <section>
      <button onClick={() => setOpen(!isOpen)}>Details</button>
      <Status text={isOpen ? describe() : \`\${LABEL} \${money(new Ledger(rows).total)}\`} />
    </section>
  );
}`,
    specs: { total: says('Total $66.00'), details: click('Details') + says('$33.00 + $22.00 + $11.00') },
  },
};

const COMMON = "import { useState } from 'react';\nimport { Status } from '../parts/Status.tsx';\n";
const screens = ['Order', 'Crate', 'Route', 'Driver'].flatMap((subject) =>
  Object.entries(KINDS).map(([kind, { component, specs }]) => {
    const name = subject + kind;
    const own = (text: string) => text.replace('Screen', name).replaceAll('thing', subject.toLowerCase());
    return { name, component: own(component), specs: Object.entries(specs).map(([flow, steps]) => [flow, own(steps)]) };
  }),
);

/** The text of each of the 40 specs, by its slug. */
export const SPECS: Record<string, string> = Object.fromEntries(
  screens.flatMap(({ name, specs }) =>
    specs.map(([flow, steps]) => [
      `${name.toLowerCase()}-${flow}`,
      `import { expect, test } from '@playwright/test';
test('${flow}', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('link', { name: '${name}' }).click();
  ${steps}
});
`,
    ]),
  ),
);

/** A React app of 20 screens. */
export const APP: Record<string, string> = {
  ...SHELL,
  'src/App.tsx': appOf(screens.map(({ name }) => name)),
  ...Object.fromEntries(screens.map(({ name, component }) => [`src/screens/${name}.tsx`, `${COMMON + component}\n`])),
};
