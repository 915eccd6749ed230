/** A skin as data, with its code as text: what a setter writes, and a user reviews. */

import { z } from "zod";

const noun = z.string().regex(/^[a-z]+(?: [a-z]+){0,2}$/, "expected one to three plain words in lower case");
// One skin serves every instance, and its words must not add to the rules.
const prose = z
  .string()
  .trim()
  .min(1)
  .max(4000)
  .regex(/^\D*$/, "it may hold no digit, since each instance has other figures");
const code = z.string().min(1).max(10_000);
const key = z.string().regex(/^[a-z][a-z0-9_]{0,63}$/, "expected a name such as list_orders");

export interface Shape {
  type: "object" | "array" | "string" | "number" | "integer" | "boolean";
  description?: string;
  properties?: Record<string, Shape>;
  required?: string[];
  additionalProperties?: boolean | Shape;
  items?: Shape;
  enum?: (string | number)[];
  minimum?: number;
}

/** No pattern and no reference, which would be run outside the sandbox. */
const shape: z.ZodType<Shape> = z.lazy(() =>
  z.strictObject({
    type: z.enum(["object", "array", "string", "number", "integer", "boolean"]),
    description: z.string().max(1000).optional(),
    properties: z.record(key, shape).optional(),
    required: z.array(key).optional(),
    additionalProperties: z.union([z.boolean(), shape]).optional(),
    items: shape.optional(),
    enum: z
      .array(z.union([z.string(), z.number()]))
      .min(1)
      .optional(),
    minimum: z.number().optional(),
  }),
);

const ROLES = ["read", "probe", "decide", "pass", "finish"] as const;

const tool = z
  .strictObject({
    name: key,
    role: z.enum(ROLES),
    description: z.string().trim().min(1).max(1000),
    parameters: shape.refine(({ type }) => type === "object", "expected an object").optional(),
    example: code.optional(),
    action: code.optional(),
    result: code,
  })
  .refine(
    ({ role, action }) => (action !== undefined) === (role === "probe" || role === "decide"),
    'just the roles "probe" and "decide" have an action',
  );

export const dressSchema = z.strictObject({
  domain: z.string().trim().min(1).max(60),
  words: z.strictObject({ item: noun, good: noun, period: noun, money: noun, unit: noun }),
  scenario: prose,
  instructions: prose,
  names: z.record(key, key).default({}),
  tables: code,
  tools: z
    .array(tool)
    .min(10)
    .max(30)
    .refine((tools) => new Set(tools.map(({ name }) => name)).size === tools.length, "two tools share a name"),
  play: code,
});

export const skinFileSchema = z.strictObject({
  format: z.int().min(1),
  kind: z.literal("skin"),
  name: z.string().regex(/^[a-z0-9][a-z0-9-]{0,80}$/, "use small letters, digits and -"),
  family: z.string(),
  writtenBy: z.string().optional(),
  ...dressSchema.shape,
});

export type SkinFile = z.infer<typeof skinFileSchema>;
export type SkinTool = SkinFile["tools"][number];
