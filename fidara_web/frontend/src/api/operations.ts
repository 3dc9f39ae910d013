// What each route takes and gives, so that `tsc` checks every request against the OpenAPI document.
import type { paths } from "../../generated/api";

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** The paths that have this method. */
export type Path<M extends Method> = {
  [P in keyof paths]: paths[P][Lowercase<M>] extends { responses: object } ? P : never;
}[keyof paths];

type Operation<M extends Method, P extends keyof paths> = paths[P][Lowercase<M>];
type Json<Shape> = { content: { "application/json": Shape } };

type Body<O> = O extends { requestBody: { content: { "multipart/form-data": object } } }
  ? { body: FormData }
  : O extends { requestBody: Json<infer Shape> }
    ? { body: Shape }
    : O extends { requestBody?: Json<infer Shape> }
      ? { body?: unknown extends Shape ? never : Shape }
      : never;

type Inputs<O> = O extends { parameters: infer Parameters } ? Parameters & Body<O> : never;

/** The fields of the `path`, the `query` and the `body`. They may be left out where none is required. */
export type Options<M extends Method, P extends Path<M>> =
  object extends Inputs<Operation<M, P>>
    ? [options?: Inputs<Operation<M, P>> & { signal?: AbortSignal }]
    : [options: Inputs<Operation<M, P>> & { signal?: AbortSignal }];

export type Reply<M extends Method, P extends Path<M>> =
  Operation<M, P> extends { responses: { 200: Json<infer Shape> } } ? Shape : undefined;
