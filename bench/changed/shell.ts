/** The parts of the app that its screens share, and its server. */
export const SHELL: Record<string, string> = {
  '.gitignore': 'node_modules\ntest-results\n',
  'package.json': '{ "private": true, "type": "module" }\n',
  'index.html':
    '<!doctype html><title>Depot</title><div id="app"></div><script type="module" src="/src/main.tsx"></script>\n',
  'vite.config.js': `import { api } from './server/api.js';

export default {
  optimizeDeps: { include: ['react', 'react/jsx-dev-runtime', 'react-dom/client'] },
  plugins: [{ name: 'api', configureServer: (server) => void server.middlewares.use('/api', api) }],
};
`,
  'server/api.js': `import { withTax } from '../src/lib/tax.js';

function rowsOf(kind) {
  return ['Alpha', 'Beta', 'Gamma'].map((name, at) => ({ name: \`\${name} \${kind}\`, cents: withTax(3000 - at * 1000) }));
}

export function api(request, response) {
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify(rowsOf(request.url.slice(1))));
}
`,
  'src/style.css': 'body { font: 16px sans-serif }\nnav a { margin-right: 8px }\nbutton { padding: 4px 8px }\n',
  'src/main.tsx': `import { createRoot } from 'react-dom/client';
import { App } from './App.tsx';
import './style.css';

createRoot(document.querySelector('#app')!).render(<App />);
`,
  'src/lib/tax.js': `const RATE = 0.1;

export function withTax(cents) {
  return Math.round(cents * (1 + RATE));
}
`,
  'src/lib/format.ts': `const CURRENCY = '$';

export function money(cents: number): string {
  return CURRENCY + (cents / 100).toFixed(2);
}

export const plural = (count: number, noun: string) => \`\${count} \${noun}\${count === 1 ? '' : 's'}\`;

export function titled(text: string): string {
  return text.replace(/^./, (first) => first.toUpperCase());
}

export function initials(name: string): string {
  return name.split(' ').map((word) => word[0]).join('');
}
`,
  'src/lib/storage.js': `import { titled } from './format.ts';

export function load(key) {
  return localStorage.getItem(titled(key)) ?? '';
}

export function save(key, value) {
  localStorage.setItem(titled(key), value);
}
`,
  'src/lib/rows.ts': `import { useEffect, useState } from 'react';

export interface Row {
  name: string;
  cents: number;
}

export function useRows(kind: string): Row[] {
  const [rows, setRows] = useState<Row[]>([]);
  useEffect(() => {
    fetch(\`/api/\${kind}\`).then((response) => response.json()).then(setRows);
  }, [kind]);
  return rows;
}

export class Ledger {
  #rows: Row[];

  constructor(rows: Row[]) {
    this.#rows = rows;
  }

  get total(): number {
    return this.#rows.reduce((sum, row) => sum + row.cents, 0);
  }
}
`,
  'src/parts/Field.tsx': `export function Field({ label, value, onChange }: { label: string; value: string; onChange(value: string): void }) {
  return (
    <label>
      {label} <input value={value} onChange={(event) => onChange(event.target.value)} />
    </label>
  );
}
`,
  'src/parts/Status.tsx': `export const Status = ({ text }: { text: string }) => <p role="status">{text}</p>;
`,
};

/** Every screen is imported on every page, so knowing only which files a spec loads would skip nothing. */
export const appOf = (screens: string[]) => `import { useState } from 'react';
import { titled } from './lib/format.ts';
${screens.map((name) => `import { ${name} } from './screens/${name}.tsx';`).join('\n')}

const SCREENS = { ${screens.join(', ')} };
const TITLE = titled('depot');

export function App() {
  const [name, setName] = useState(location.pathname.slice(1));
  const Screen = SCREENS[name];
  function go(event, next: string) {
    event.preventDefault();
    history.pushState(null, '', \`/\${next}\`);
    setName(next);
  }
  return (
    <main>
      <h1>{TITLE}</h1>
      <nav>{Object.keys(SCREENS).map((each) => <a key={each} href={each} onClick={(event) => go(event, each)}>{each} </a>)}</nav>
      {Screen && <Screen />}
    </main>
  );
}
`;
