import { createHash } from 'node:crypto';
import { z } from '@hono/zod-openapi';
import type { Context } from 'hono';
import type { HeldRequest } from '../controls/approvals';
import { Refusal } from '../store/request';
import type { UnitOfWork } from '../store/unit-of-work';
import type { Service } from '../transfer/service';
import { type Access, authorize, identify } from './access';
import { audited } from './audited';
import { holdForApproval, resultBehind } from './held-requests';
import { idempotencyKeyOf, once } from './idempotency';
import { parseJson, readBytes, readQuery, validated } from './input';
import type { ApiKey } from './keys';
import { Problem } from './problem';
import { DryRun, dryRunQuery } from './schemas/dry-run';
import { Id } from './schemas/fields';

export interface ApiOptions {
  /** Lets webhooks go to this machine, for a local stack. */
  readonly allowLoopbackWebhooks: boolean;
  /** The stack is held for a recovery, and serves only operators. */
  readonly isHeld?: boolean;
}

export interface ApiEnvironment {
  /** `calledUrl` is the URL as the caller wrote it, with any stage or base path. */
  Bindings: { calledUrl?: string; requestId?: string } | undefined;
  Variables: { keyId?: string };
}

export type ApiContext = Context<ApiEnvironment>;

/** What both the router and the OpenAPI document know of a route. */
export interface RouteSpec {
  readonly method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  /** With parameters in braces, such as `/v1/accounts/{id}`. */
  readonly path: string;
  readonly operationId: string;
  readonly summary: string;
  /** Absent if the request carries a partner's proof in place of a key. */
  readonly access?: Access;
  readonly query?: z.ZodObject;
  readonly body?: z.ZodType;
  /** A file as the body, in place of JSON. */
  readonly upload?: { readonly mediaType: string; readonly maxBytes: number };
  readonly idempotencyKey?: 'required' | 'optional';
  /** @default 200 */
  readonly status?: 200 | 201 | 202;
  readonly response: z.ZodType;
  /** Present if the route takes `?dryRun=true`, which answers 200 with this response. */
  readonly dryRun?: { readonly response: z.ZodType };
  /** Puts clients' requests in the audit log too, where operators' always are. @default false */
  readonly auditsClients?: boolean;
  /** Further fields of the body for the audit log to keep. None may describe a customer. */
  readonly auditedFields?: readonly string[];
}

export interface Route extends RouteSpec {
  serve(context: ApiContext, service: Service, options: ApiOptions): Promise<Response>;
  /** Runs a request that was held for approval, and commits the verdict with its effect. */
  carryOut?(sender: Sender, request: HeldRequest, verdict: UnitOfWork): Promise<unknown>;
}

type Sender = Pick<Call, 'service' | 'options' | 'caller' | 'approvedBy'>;

/** `request` is as it was sent, before any schema tidied it. */
export interface Admitted {
  readonly call: Call;
  readonly request: HeldRequest;
}

type ParameterNames<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | ParameterNames<Rest>
  : never;

/** A request that is authorized and valid. */
export interface Call<Path = string, Who = Access, Query = unknown, Body = unknown> {
  readonly service: Service;
  readonly options: ApiOptions;
  readonly caller: ApiKey;
  /** `undefined` for an operator, who sees every tenant. */
  readonly tenant: Who extends 'client' ? string : string | undefined;
  readonly actor: string;
  /** The second person, when they have approved this request. */
  readonly approvedBy?: string;
  readonly params: Readonly<Record<ParameterNames<Path>, string>>;
  readonly query: z.output<Query>;
  readonly body: z.output<Body>;
  readonly bytes: Uint8Array;
}

type DeepReadonly<T> = T extends object ? { readonly [Name in keyof T]: DeepReadonly<T[Name]> } : T;

/** What a handler returns for a response schema. */
export type Shown<Schema> = DeepReadonly<z.output<Schema>>;

interface TypedSpec<Path, Who, Query, Body, Result> {
  readonly path: Path;
  readonly access: Who;
  readonly query?: Query;
  readonly body?: Body;
  readonly response: Result;
}

const NOTHING = z.strictObject({});

/** A route that is safe to repeat as it is: a GET, PUT, PATCH or DELETE. */
export function route<
  Path extends string,
  Who extends Access,
  Query extends z.ZodObject,
  Body extends z.ZodType,
  Result extends z.ZodType,
>(
  spec: Omit<RouteSpec, 'idempotencyKey' | 'dryRun' | keyof TypedSpec<0, 0, 0, 0, 0>> &
    TypedSpec<Path, Who, Query, Body, Result> & {
      handle(call: Call<Path, Who, Query, Body>, work: UnitOfWork): Promise<Shown<Result>>;
    },
): Route {
  return {
    ...spec,
    async serve(context, service, options) {
      const admitted = await admit(spec, context, service, options);
      const work = spec.method === 'get' ? {} : audited(spec, admitted);
      const result = await spec
        .handle(admitted.call as Call<Path, Who, Query, Body>, work)
        .catch(async (error: unknown) =>
          resultBehind(service, spec, await holdForApproval(error, spec, admitted, work)),
        );
      return Response.json(result, { status: spec.status });
    },
    carryOut: (sender, request, verdict) =>
      spec.handle(callOf(spec, sender, request) as Call<Path, Who, Query, Body>, verdict),
  };
}

/** A POST, carried out once for each Idempotency-Key. */
export function command<
  Path extends string,
  Who extends Access,
  Query extends z.ZodObject,
  Body extends z.ZodType,
  Result extends z.ZodType,
>(
  spec: Omit<RouteSpec, 'method' | 'dryRun' | keyof TypedSpec<0, 0, 0, 0, 0>> &
    TypedSpec<Path, Who, Query, Body, Result> & {
      readonly idempotencyKey: 'required' | 'optional';
      /** Commits `work` in the same transaction as the effect. */
      run(call: Call<Path, Who, Query, Body>, work: UnitOfWork): Promise<Shown<Result>>;
      /** The result of an earlier run, by the id that it claimed. */
      replay(call: Call<Path, Who, Query, Body>, resultId: string, work: UnitOfWork): Promise<Shown<Result>>;
      /** Whether `run` has no effect but its one commit. That saves reading a key that is new. @default never */
      runsFirst?(service: Service): boolean;
      /** Says what `run` would do, and writes nothing. */
      dryRun?(call: Call<Path, Who, Query, Body>): Promise<Shown<typeof DryRun>>;
    },
): Route {
  const query = spec.dryRun ? (spec.query ?? NOTHING).extend(dryRunQuery) : spec.query;
  return {
    ...spec,
    method: 'post',
    query,
    dryRun: spec.dryRun && { response: DryRun },
    async serve(context, service, options) {
      const admitted = await admit({ ...spec, method: 'post', query }, context, service, options);
      const { request } = admitted;
      const call = admitted.call as Call<Path, Who, Query, Body>;
      // It needs no Idempotency-Key, and leaves one that is sent unused.
      if (spec.dryRun && request.query.dryRun === 'true') return Response.json(await spec.dryRun(call));
      const key = idempotencyKeyOf(context.req.header('idempotency-key'), spec.idempotencyKey === 'required');
      const audit = audited(spec, admitted);
      const replay = async (id: string): Promise<Shown<Result>> =>
        spec.replay(call, await resultBehind(service, spec, id), audit);
      const run = (claimed?: UnitOfWork): Promise<Shown<Result>> => {
        const work = { ...audit, ...claimed };
        return spec
          .run(call, work)
          .catch(async (error: unknown) => replay(await holdForApproval(error, spec, admitted, work)));
      };
      const { result, isReplay } =
        key === undefined
          ? { result: await run(), isReplay: false }
          : await once(service.state, {
              tenant: call.tenant,
              key,
              content: ['POST', spec.path, request.params, request.query, request.body],
              run,
              replay,
              runsFirst: spec.runsFirst?.(service),
            });
      return Response.json(result, {
        status: spec.status,
        headers: isReplay ? { 'idempotent-replayed': 'true' } : {},
      });
    },
    carryOut: (sender, request, verdict) =>
      spec.run(callOf({ ...spec, query }, sender, request) as Call<Path, Who, Query, Body>, verdict),
  };
}

async function admit(
  spec: Pick<RouteSpec, 'method' | 'path' | 'query' | 'body' | 'upload'> & { readonly access: Access },
  context: ApiContext,
  service: Service,
  options: ApiOptions,
): Promise<Admitted> {
  const caller = await identify(service, context.req.header('authorization'));
  context.set('keyId', caller.id);
  authorize(caller, spec.access);
  // Reads too: a client who saw an earlier state might send a transfer again.
  if (options.isHeld && caller.role === 'client')
    throw new Refusal(
      'unavailable',
      'stack_held',
      'The service is held for maintenance. Send the same request later.',
    );
  const params = context.req.param() as Record<string, string>;
  // The schema trims before it measures, so its verdict alone would pass an id padded to any length.
  if (!Object.values(params).every((id) => Id.safeParse(id).data === id))
    throw new Problem(404, 'not_found', 'Nothing has such an id. Check the path.');
  const bytes = await readBytes(context.req, spec.upload?.maxBytes);
  const request = {
    method: spec.method.toUpperCase(),
    path: spec.path.replace(/\{(\w+)\}/g, (_, name: string) => params[name] ?? ''),
    params,
    query: readQuery(context.req),
    body: spec.upload ? createHash('sha256').update(bytes).digest('hex') : parseJson(bytes),
  };
  return { call: callOf(spec, { service, options, caller }, request, bytes), request };
}

function callOf(
  spec: Pick<RouteSpec, 'query' | 'body' | 'upload'>,
  sender: Sender,
  request: HeldRequest,
  bytes: Uint8Array = new Uint8Array(),
): Call {
  return {
    ...sender,
    tenant: sender.caller.tenant ?? undefined,
    actor: sender.caller.name,
    params: request.params,
    query: validated(spec.query ?? NOTHING, request.query),
    body: spec.upload ? undefined : validated(spec.body ?? NOTHING, request.body),
    bytes,
  };
}
