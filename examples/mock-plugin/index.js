import { definePlugin } from '@weavetab/sdk';

export default definePlugin({
  name: 'mock-requests',
  defaultConfig: { contentType: 'application/json' },

  onLoad(ctx) {
    // Each agent's session has its own mocks, by path.
    const mocksOf = new WeakMap();

    async function answer(session, { requestId, request }) {
      const { pathname } = new URL(request.url);
      const mock = mocksOf.get(session).get(pathname);
      if (!mock) return session.Fetch.continueRequest({ requestId });
      await session.Fetch.fulfillRequest({
        requestId,
        responseCode: mock.status,
        responseHeaders: [{ name: 'content-type', value: ctx.config.contentType }],
        body: Buffer.from(mock.body).toString('base64'),
      });
      await ctx.extension.showThought(session, `Answered ${request.method} ${pathname} with ${mock.status}`);
    }

    ctx.mcp.registerTool({
      name: 'mock_request',
      description: 'Answer requests to a path with a fixed status and body. For exploring: saved specs are not mocked.',
      schema: {
        type: 'object',
        properties: { path: { type: 'string' }, status: { type: 'integer' }, body: { type: 'string' } },
        required: ['path'],
      },
      async handler({ path, status = 200, body = '' }, session) {
        if (!mocksOf.has(session)) {
          mocksOf.set(session, new Map());
          session.on('Fetch.requestPaused', (event) => answer(session, event));
        }
        const mocks = mocksOf.get(session).set(path, { status, body });
        await session.Fetch.enable({ patterns: [...mocks.keys()].map((key) => ({ urlPattern: `*${key}*` })) });
        await ctx.extension.setHudState(session, {
          action: 'Mocking',
          badge: `${mocks.size} on`,
          badgeColor: 'orange',
        });
        return `${path} now answers ${status}.`;
      },
    });

    ctx.mcp.registerTool({
      name: 'clear_mocks',
      description: 'Let all requests reach the server again.',
      async handler(_args, session) {
        mocksOf.get(session)?.clear();
        await session.Fetch.disable();
        await ctx.extension.setHudState(session, {});
        return 'No request is mocked.';
      },
    });
  },
});
