// The public `hoverweave/plugin-kit`: how Hoverweave spots credentials and prints code, for plugins that do the same.
export { CLOSE, OPEN, quotable } from './flow/quotation.ts';
export { clip } from './flow/text.ts';
export { messageOf } from './project/errors.ts';
export { printComment, printKey, printString, printTemplate } from './spec/print/literals.ts';
export { signInFunctionName } from './spec/slug.ts';
export { asksForPassword, isRefusal, textsOfPage } from './support/answers.ts';
export { credentialCookie, credentialHeader, credentialKey, hiddenValue, hiderOf } from './support/credentials.ts';
export { ACCESS_LABEL } from './verdict/checks.ts';
