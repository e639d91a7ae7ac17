/** From this file's folder to the project's root. Hoverweave keeps it up to date. */
export const pathToRoot: string = '..';

/** The `reset` setting of hover.config. Hoverweave keeps it up to date. */
export const resetSetting: string = '';
