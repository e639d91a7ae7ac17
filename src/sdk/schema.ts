// biome-ignore lint/suspicious/noExplicitAny: what no schema describes is the plugin author's to type
export type Untyped = any;

/** A schema of Zod 3 or 4, or of any other Standard Schema library that can give JSON Schema. */
export type TypedSchema<Output = unknown> =
  { readonly '~standard': { readonly types?: { readonly output: Output } | undefined } } | { readonly _output: Output };

export interface JsonSchema {
  readonly type?: string | readonly string[];
  readonly [keyword: string]: unknown;
}

/** A Zod object, an object of Zod fields, or JSON Schema. */
export type ToolSchema = TypedSchema | Record<string, TypedSchema> | JsonSchema;

/** The arguments that a schema lets through. */
export type ArgsOf<Schema> = [Schema] extends [undefined]
  ? Record<string, Untyped>
  : Schema extends TypedSchema<infer Output>
    ? Output
    : Schema extends Record<string, TypedSchema>
      ? { -readonly [Key in keyof Schema]: ArgsOf<Schema[Key]> }
      : FromJsonSchema<Schema>;

interface Primitives {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
  null: null;
}

type FromJsonSchema<Schema> = Schema extends { enum: readonly (infer Choice)[] }
  ? Choice
  : Schema extends { type: infer Type extends keyof Primitives }
    ? Primitives[Type]
    : Schema extends { type: 'array'; items: infer Item }
      ? FromJsonSchema<Item>[]
      : Schema extends { properties: infer Fields }
        ? FromFields<Fields, Schema extends { required: readonly (infer Name)[] } ? Name : never>
        : Untyped;

type FromFields<Fields, Required> = {
  -readonly [Key in keyof Fields as Key extends Required ? Key : never]: FromJsonSchema<Fields[Key]>;
} & {
  -readonly [Key in keyof Fields as Key extends Required ? never : Key]?: FromJsonSchema<Fields[Key]>;
};
