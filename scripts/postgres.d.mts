export const CONDA_PREFIX: string;
export function findPostgres(): string | undefined;
