const REPORT =
  /^(Unexpected websocket response from |Error in proxied WebSocket:|Response error:|Failed to handle (request|websocket):|Not forwarding invalid (header|trailer):)/;

/**
 * mockttp reports failed traffic on the console, and has no setting for that. Its lines have whole addresses, tokens
 * included, and some go to stdout, which is an MCP server's channel. The flow shows the failure instead.
 */
export function dropTrafficReports(): () => void {
  const undo = (['log', 'warn', 'error'] as const).map((level) => {
    const write = console[level];
    const filtered = (...parts: unknown[]) => {
      if (typeof parts[0] !== 'string' || !REPORT.test(parts[0])) write.apply(console, parts);
    };
    console[level] = filtered;
    return () => {
      if (console[level] === filtered) console[level] = write;
    };
  });
  return () => {
    for (const each of undo) each();
  };
}
