import { type ComponentChildren, h, type VNode } from 'preact';

const PATHS = {
  logo: 'M2 6c3-4 5-1 6 2s3 6 6 2M2 10c1.6 2.1 2.9 2.3 3.9 1.5M14 6c-1.6-2.1-2.9-2.3-3.9-1.5',
  close: 'M4 4l8 8M12 4l-8 8',
  minimise: 'M4 8h8',
  back: 'M10 3.5 5.5 8l4.5 4.5',
  down: 'M4.5 6.5 8 10l3.5-3.5',
  plus: 'M8 3v10M3 8h10',
  send: 'M8 13V3M3.5 7.5 8 3l4.5 4.5',
  stop: 'M5 5h6v6H5zM6.5 6.5h3v3h-3zM8 7v2',
  record: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3M8 7.5v1',
  pick: 'M7 7l7 2.5-3 1.5-1.5 3zM13 6V4a1.5 1.5 0 0 0-1.5-1.5h-7.5A1.5 1.5 0 0 0 2.5 4v7.5A1.5 1.5 0 0 0 4 13h2',
  save: 'M8 2.5V10M5 7.2l3 3 3-3M3 13.5h10',
  tick: 'M3.5 8.5l3 3 6-7',
  alert: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3.5M8 11v.01',
  trash: 'M3 4.5h10M6.5 2.5h3M4.5 4.5l.5 9h6l.5-9',
  eye: 'M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8M8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3',
  text: 'M3.5 5V3.5h9V5M8 3.5v9M6 12.5h4',
  field: 'M2 4.5h12v7H2zM5 7v2',
  file: 'M4 2h5l3.5 3.5V14H4zM9 2v3.5h3.5',
  window: 'M9.5 2.5h4v4M13.5 2.5l-6 6M11.5 9.5v4h-9v-9h4',
  copy: 'M6 6h7.5v7.5H6zM3.5 10h-1V2.5H10v1',
  system: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11v11M8 5.5h4.5M8 8h5.5M8 10.5h4.5',
  light:
    'M8 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7',
  dark: 'M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function Spinner() {
  return <span class="spinner" aria-hidden="true" />;
}

export function IconButton(props: { icon: IconName; label: string; onClick(): void; disabled?: boolean }) {
  const { icon, label, ...rest } = props;
  return (
    <button type="button" class="icon-btn" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

const SHAPES =
  /^(svg|g|path|circle|ellipse|rect|line|polyline|polygon|text|tspan|defs|clipPath|mask|stop|\w+Gradient)$/;
const TOKEN = /<(\/?)([\w:-]+)((?:"[^"]*"|'[^']*'|[^"'>])*)>|<[^>]*>|([^<]+)/g;
const ATTRIBUTE = /([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g;

/** Shapes and their looks, and nothing that runs or fetches. Trusted Types closes every parser that the browser has. */
function shapesIn(markup: string): ComponentChildren[] {
  const top: ComponentChildren[] = [];
  const open = [top];
  for (const [, closing, tag, written = '', text] of markup.matchAll(TOKEN)) {
    if (text) open.at(-1)?.push(text);
    else if (closing && open.length > 1) open.pop();
    else if (tag && !closing) {
      const attributes = [...written.matchAll(ATTRIBUTE)]
        .filter(([, name = '']) => !/^(on|ref$|key$)|href|html/i.test(name))
        .map(([, name, double, single]) => [name, double ?? single]);
      const children: ComponentChildren[] = [];
      if (SHAPES.test(tag)) open.at(-1)?.push(h(tag, Object.fromEntries(attributes), children) as VNode);
      if (!written.endsWith('/')) open.push(children);
    }
  }
  return top;
}

export function PluginIcon({ icon }: { icon: string }) {
  return (
    <span class="glyph" aria-hidden="true">
      {/^\s*<(svg|\?xml)/.test(icon) ? shapesIn(icon.trim()) : icon}
    </span>
  );
}
