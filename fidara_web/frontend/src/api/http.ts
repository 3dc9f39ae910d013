import { words } from "../words";
import type { Method, Options, Path, Reply } from "./operations";
import { currentToken, expired, renewToken } from "./token";

/** A failed request. Its message is fit to show; `status` is 0 where no reply came. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly code = "",
  ) {
    super(message);
  }
}

export const problemOf = (error: unknown): string =>
  error instanceof ApiError ? error.message : words.problems.unexpected;

export const hasStatus = (error: unknown, status: number): boolean =>
  error instanceof ApiError && error.status === status;

interface Inputs {
  path?: Record<string, string>;
  query?: object;
  body?: object;
  signal?: AbortSignal;
}

function addressOf(template: string, { path = {}, query = {} }: Inputs): string {
  const filled = template.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(path[name] ?? ""));
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  return `api/fidara${filled}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

/** A refused token is renewed once. Sending again is safe, because nothing runs before the token is verified. */
export async function send<M extends Method, P extends Path<M>>(
  method: M,
  path: P,
  ...[options]: Options<M, P>
): Promise<Response> {
  const inputs = (options ?? {}) as Inputs;
  const { body, signal } = inputs;
  const json = body instanceof FormData ? undefined : body && JSON.stringify(body);
  const attempt = (token: string) =>
    fetch(addressOf(path, inputs), {
      method,
      signal,
      headers: { Authorization: `Bearer ${token}`, ...(json && { "Content-Type": "application/json" }) },
      body: json ?? (body as FormData | undefined),
    }).catch(() => {
      throw new ApiError(words.problems.unreachable, 0);
    });

  const token = currentToken();
  let response = await attempt(token);
  if (response.status === 401 && (await renewToken(token))) response = await attempt(currentToken());
  if (response.ok) {
    expired.value = false;
    return response;
  }
  if (response.status === 401) {
    expired.value = true;
    throw new ApiError(words.session.expiredTitle, 401);
  }
  // A proxy's error page is not JSON.
  const reply = await response.json().catch(() => null);
  throw new ApiError(
    reply?.error?.message ?? words.problems.unreachable,
    response.status,
    reply?.error?.code,
  );
}

export async function call<M extends Method, P extends Path<M>>(
  method: M,
  path: P,
  ...options: Options<M, P>
): Promise<Reply<M, P>> {
  const response = await send(method, path, ...options);
  return response.status === 204 ? (undefined as Reply<M, P>) : response.json();
}
