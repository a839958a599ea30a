import { BadRequestError, McpdError, refusalOf, UnavailableError } from './errors.js'
import { camelCase, converter, parseJson, type Shape, type Shapes, stringifyJson } from './wire.js'

export interface ClientOptions {
  /** The default is MCPD_ENDPOINT, or else http://localhost:4317. */
  endpoint?: string | undefined
  /** The default is MCPD_API_KEY. */
  apiKey?: string | undefined
  /** The project of calls that name none. The default is MCPD_PROJECT, or else the server's. */
  project?: string | undefined
  /** How many more times to try a call that is safe to repeat. The default is 2. */
  retries?: number | undefined
}

export interface CallOptions {
  signal?: AbortSignal | undefined
}

export interface Call extends CallOptions {
  /** The values of the path's parameters, in order. */
  ids?: string[]
  params?: object
  body?: object
}

export interface Route {
  method: string
  path: string
  /** Parameter names on the wire. One that ends in a dot is a prefix for the keys of an object. */
  query: string[]
  body?: Shape
  reply?: Shape
}

const environment: Record<string, string | undefined> =
  (globalThis as { process?: { env: Record<string, string> } }).process?.env ?? {}

/** A write that carries one of these replaces itself when it is repeated. */
const writeIds = ['scoreId', 'feedbackId', 'ingestKey']

const longestPauseSeconds = 30

/** Turns calls into HTTP requests. */
export abstract class Transport<Operation extends string> {
  protected abstract readonly routes: Record<Operation, Route>
  protected abstract readonly shapes: Shapes
  /** Reads a reply. Outside payloads, a bigint or a boxed number that it gives becomes a number. */
  protected parse = parseJson
  protected stringify = stringifyJson

  readonly endpoint: string
  readonly project: string | undefined
  readonly #apiKey: string | undefined
  readonly #retries: number
  #fromWire?: ReturnType<typeof converter>
  #toWire?: ReturnType<typeof converter>

  constructor({ endpoint, apiKey, project, retries = 2 }: ClientOptions = {}) {
    const address = (endpoint || environment.MCPD_ENDPOINT || 'localhost:4317').trim().replace(/\/+$/, '')
    this.endpoint = address.includes('://') ? address : `http://${address}`
    this.#apiKey = (apiKey ?? environment.MCPD_API_KEY)?.trim()
    this.project = (project ?? environment.MCPD_PROJECT) || undefined
    this.#retries = retries
  }

  /** The URL that a call goes to. */
  url(operation: Operation, { ids = [], params = {} }: Call = {}): string {
    const { path, query } = this.routes[operation]
    const search = new URLSearchParams(this.project && query.includes('project') ? { project: this.project } : {})
    for (const [key, value] of Object.entries(params)) {
      if (value === undefined || value === null) continue
      // A name that the route lacks is sent as it is, for the server to refuse by name.
      const name = query.find((wire) => camelCase(wire) === key || wire === `${key}.`) ?? key
      if (!name.endsWith('.')) search.set(name, value instanceof Date ? value.toISOString() : String(value))
      else for (const [inner, item] of Object.entries(value)) search.set(name + inner, String(item))
    }
    const values = ids.values()
    const filled = path.replace(/\{(\w+)\}/g, (_, field: string) => {
      const id = values.next().value ?? ''
      // A URL drops these, so the call would go to another route.
      if (/^\.{0,2}$/.test(id)) throw new BadRequestError(0, { field, message: `${field} cannot be "${id}"` })
      return encodeURIComponent(id)
    })
    return this.endpoint + filled + (search.size ? `?${search}` : '')
  }

  /** Makes a call and returns the reply unread, for streams and for JSON exactly as it was sent. */
  request(operation: Operation, call: Call = {}): Promise<Response> {
    return this.#send(operation, call, async (response) => response)
  }

  protected async call<Reply>(operation: Operation, call: Call): Promise<Reply> {
    const text = await this.#send(operation, call, (response) => response.text())
    this.#fromWire ??= converter(this.shapes, 'fromWire')
    try {
      return this.#fromWire(this.parse(text), this.routes[operation].reply ?? '') as Reply
    } catch (cause) {
      throw new McpdError(
        200,
        { message: `the reply from ${this.endpoint} cannot be read as JSON: is that an mcpd server?` },
        { cause },
      )
    }
  }

  async #send<Read>(operation: Operation, call: Call, read: (response: Response) => Promise<Read>): Promise<Read> {
    const { method, body: shape = '' } = this.routes[operation]
    const { body, signal } = call
    this.#toWire ??= converter(this.shapes, 'toWire')
    const url = this.url(operation, call)
    const init = { method, signal, headers: this.#headers(call), body: body && this.stringify(this.#toWire(body, shape)) }
    const repeatable = method !== 'POST' || Object.entries(body ?? {}).some(([key, value]) => value && writeIds.includes(key))

    for (let attempt = 0; ; attempt++) {
      let failure: McpdError
      let seconds = 0.25 * 2 ** attempt * (1 + Math.random())
      try {
        const response = await fetch(url, init)
        if (response.ok) return await read(response)
        failure = await refusalOf(response)
        seconds = Number(response.headers.get('retry-after')) || seconds
      } catch (cause) {
        signal?.throwIfAborted()
        failure = new UnavailableError(0, { message: `cannot reach mcpd at ${this.endpoint}` }, { cause })
      }
      // A query that ran out of time would only do so again.
      const passing = failure instanceof UnavailableError && failure.code !== 'timeout'
      if (!passing || !repeatable || attempt >= this.#retries) throw failure
      await pause(Math.min(seconds, longestPauseSeconds), signal)
    }
  }

  #headers({ body }: Call): Headers {
    // A header takes bytes, one to a character.
    const bytes = (text: string) => String.fromCharCode(...new TextEncoder().encode(text))
    const headers = new Headers()
    if (this.#apiKey) headers.set('authorization', `Bearer ${bytes(this.#apiKey)}`)
    if (body) headers.set('content-type', 'application/json')
    if (body && this.project) headers.set('x-mcpd-project', bytes(this.project))
    return headers
  }
}

function pause(seconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted()
    const abort = () => {
      clearTimeout(timer)
      reject(signal?.reason)
    }
    const timer = setTimeout(() => {
      signal?.removeEventListener('abort', abort)
      resolve()
    }, seconds * 1000)
    signal?.addEventListener('abort', abort, { once: true })
  })
}
