// A query marks a part of a file, or the file as text. Routers' own, which ask for the module, are let through.
const SOURCE_FILE = /^([^?\0]+\.(?:[jt]sx|vue|svelte))(?:\?(?!(?:.*&)?(?:raw|url|vue|svelte)\b).*)?$/;

/** The Vite plugin that stamps JSX, Vue and Svelte elements with `data-hover-source`, before any compiler sees them. */
export function stampSources() {
  let root = '';
  return {
    name: 'hoverweave:stamp',
    enforce: 'pre' as const,
    configResolved(config: { root: string }) {
      root = config.root;
    },
    transform: {
      order: 'pre' as const,
      async handler(code: string, id: string) {
        const [, file] = SOURCE_FILE.exec(id) ?? [];
        if (!file || file.includes('/node_modules/')) return undefined;
        return (await import('./stamp-code.ts')).stampCode(code, file, root);
      },
    },
  };
}
