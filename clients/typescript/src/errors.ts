import type { Capability, ErrorCode, Problem } from './generated.js'

/** Whatever goes wrong in a call, apart from the caller's own abort. */
export class McpdError extends Error {
  override readonly name: string = 'McpdError'
  /** The HTTP status, or 0 if no answer came. */
  readonly status: number
  /** Absent when the answer was not mcpd's own, such as a proxy's. */
  readonly code?: ErrorCode
  /** The parameter or field at fault, under its name on the wire. */
  readonly field?: string
  /** The key of the capabilities reply that is false. */
  readonly capability?: Capability
  readonly plugin?: string

  constructor(status: number, problem: Partial<Problem>, options?: ErrorOptions) {
    super(problem.message, options)
    this.status = status
    this.code = problem.error
    this.field = problem.field
    this.capability = problem.capability
    this.plugin = problem.plugin
  }
}

/** 400: a parameter, a cursor or the body is wrong. */
export class BadRequestError extends McpdError {
  override readonly name = 'BadRequestError'
}

/** 401 or 403: the key is missing, unknown, or does not reach this far. */
export class AccessError extends McpdError {
  override readonly name = 'AccessError'
}

/** 404. */
export class NotFoundError extends McpdError {
  override readonly name = 'NotFoundError'
}

/** 501: this deployment lacks the capability. Trying again will not help. */
export class NotImplementedError extends McpdError {
  override readonly name = 'NotImplementedError'
}

/** The server could not be reached, or stayed busy through every retry. */
export class UnavailableError extends McpdError {
  override readonly name = 'UnavailableError'
}

const classes: Record<number, typeof McpdError> = {
  400: BadRequestError,
  401: AccessError,
  403: AccessError,
  404: NotFoundError,
  429: UnavailableError,
  501: NotImplementedError,
  502: UnavailableError,
  503: UnavailableError,
  504: UnavailableError,
}

export async function refusalOf(response: Response): Promise<McpdError> {
  const body: Partial<Problem> | null = await response.json().catch(() => null)
  const problem = body?.message
    ? body
    : { message: `${new URL(response.url).origin} answered ${response.status} ${response.statusText}` }
  return new (classes[response.status] ?? McpdError)(response.status, problem)
}
