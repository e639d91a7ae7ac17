export function asksForPassword(body: unknown): boolean {
  return typeof body === 'string' && /<input\b[^<>]*\btype=["']?password/i.test(body);
}

/** Whether an answer says no: by its status, by an error in place of data, or by leading to a sign-in. */
export function isRefusal(answer: { status: number; location?: string | undefined; body: unknown }): boolean {
  const { status, location = '', body } = answer;
  if (status >= 400 || /log.?[io]n|sign.?in|auth|sessions?\/new|denied|forbidden/i.test(location)) return true;
  if (typeof body === 'string') {
    const heading = /<h1\b[^<>]*>([^<]*)/i.exec(body)?.[1] ?? (body.length < 200 ? body : '');
    const saysNo =
      /^\W*(\d{3}\W*)?(forbidden|unauthori[sz]ed|(access|permission) denied|not (found|allowed|authori[sz]ed))/i;
    return saysNo.test(heading) || (asksForPassword(body) && /log.?[io]n|sign.?in/i.test(heading || body));
  }
  if (Array.isArray(body))
    return body.length > 0 && body.every((item) => item?.errors?.length > 0 && isRefusal({ status, body: item }));
  if (typeof body !== 'object' || body === null) return false;
  const { ok, success, error, errors, data, result, code, status: word } = body as Record<string, unknown>;
  const isFilled = (value: unknown) =>
    typeof value === 'object' && value !== null ? Object.values(value).some((item) => item !== null) : Boolean(value);
  // A record may have an `error` or a `status` of its own, but then it has an id too.
  if (isFilled(data) || isFilled(result) || 'id' in body) return false;
  const isFailure = [code, word].some((value) =>
    /^(40[134]|error|fail(ure)?|forbidden|unauthori[sz]ed)$/i.test(`${value}`),
  );
  return ok === false || success === false || isFilled(error) || isFilled(errors) || isFailure;
}

/** The runs of text in an HTML page and the values of its visible fields, as its source spells them. */
export function textsOfPage(html: string): string[] {
  const texts: string[] = [];
  let skipping = '';
  for (const piece of html.split('<')) {
    const tag = /^\/?[a-z]*/i.exec(piece)?.[0].toLowerCase() ?? '';
    if (skipping && tag !== skipping) continue;
    skipping = tag === 'script' || tag === 'style' ? `/${tag}` : '';
    if (skipping) continue;
    const end = piece.indexOf('>');
    const isField = tag === 'input' && !/\btype=["']?(hidden|password)/i.test(piece.slice(0, end));
    texts.push((isField && /\bvalue="([^"]*)"/.exec(piece.slice(0, end))?.[1]) || '', piece.slice(end + 1));
  }
  return texts.map((text) => text.trim().replace(/\s+/g, ' ')).filter(Boolean);
}
