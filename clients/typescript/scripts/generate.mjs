// Prints src/generated.ts: the types, the route table and one method a route, from the OpenAPI document.
import { readFileSync } from 'node:fs'

const document = JSON.parse(readFileSync(new URL('../../../api/openapi.json', import.meta.url), 'utf8'))
const { schemas } = document.components
const json = 'application/json'

const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase())
const capital = (name) => name[0].toUpperCase() + name.slice(1)
const nameOf = (schema) => schema?.$ref?.split('/').at(-1)
const comment = (text, indent = '') => (text ? `${indent}/** ${text.replaceAll('*/', '*\\/').replace(/\s+/g, ' ')} */\n` : '')

function typeOf(schema) {
  if (schema.$ref) return nameOf(schema)
  if (schema.enum) return schema.enum.map((value) => `'${value}'`).join(' | ')
  if (schema.items) return schema.items.enum ? `(${typeOf(schema.items)})[]` : `${typeOf(schema.items)}[]`
  if (schema.type === 'object') return `Record<string, ${typeOf(schema.additionalProperties ?? {})}>`
  if (!schema.type) return 'unknown'
  return (schema.type === 'integer' ? 'number' : schema.type) + (schema.nullable ? ' | null' : '')
}

function declare(name, fields) {
  const lines = fields.map((f) => `${comment(f.description, '  ')}  ${camel(f.name)}${f.required ? ': ' : '?: '}${f.type}\n`)
  return `export interface ${name} {\n${lines.join('')}}\n`
}

function declareSchema([name, schema]) {
  if (schema.enum) {
    const values = `${name[0].toLowerCase()}${name.slice(1)}Values`
    return `export const ${values} = ['${schema.enum.join("', '")}'] as const\nexport type ${name} = (typeof ${values})[number]\n`
  }
  if (!schema.properties) return `${comment(schema.description)}export type ${name} = ${typeOf(schema)}\n`
  const fields = Object.entries(schema.properties).map(([field, property]) => ({
    name: field,
    description: property.description,
    required: schema.required?.includes(field),
    type: typeOf(property),
  }))
  return declare(name, fields)
}

/** See Shape in src/wire.ts. */
function shapeOf(schema = {}) {
  if (schema.items) return shapeOf(schema.items)
  if (schema.additionalProperties) return `*${shapeOf(schema.additionalProperties)}`
  const name = nameOf(schema)
  if (name && schemas[name].properties) return name
  return name === 'Payload' || schema.type === 'object' ? 'Payload' : ''
}

const shapes = Object.entries(schemas)
  .filter(([, schema]) => schema.properties)
  .map(([name, { properties }]) => {
    const fields = Object.entries(properties).map(([field, property]) => `${field}: '${shapeOf(property)}'`)
    return `  ${name}: { ${fields.join(', ')} },\n`
  })

// Sending traces is OpenTelemetry's job, and a route that never succeeds needs no method.
const isOffered = (operation) => operation.responses[200] && !operation.requestBody?.content['application/x-protobuf']

const operations = Object.entries(document.paths)
  .flatMap(([path, methods]) => Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })))
  .filter(isOffered)
  .map(({ operationId: id, parameters = [], ...operation }) => ({
    ...operation,
    id,
    inPath: parameters.filter((parameter) => parameter.in === 'path'),
    query: parameters.filter((parameter) => parameter.in === 'query'),
    body: operation.requestBody?.content[json]?.schema,
    reply: operation.responses[200].content[json]?.schema,
    paramsType: `${capital(id)}Params`,
  }))

function declareParams({ paramsType, query }) {
  const typeOfParameter = ({ name, schema }) => typeOf(schema) + (['from', 'to', 'since'].includes(name) ? ' | Date' : '')
  const fields = query.map((p) => ({ ...p, type: typeOfParameter(p) + (p.required ? '' : ' | undefined') }))
  return query.length ? declare(paramsType, fields) : []
}

function route({ id, method, path, query, body, reply }) {
  const names = query.map((parameter) => `'${parameter['x-prefix'] ?? parameter.name}'`).join(', ')
  const shapes = (body ? `, body: '${shapeOf(body)}'` : '') + (reply ? `, reply: '${shapeOf(reply)}'` : '')
  return `  ${id}: { method: '${method.toUpperCase()}', path: '${path}', query: [${names}]${shapes} },\n`
}

function methods({ id, summary, inPath, query, body, reply, paramsType }) {
  const params = `params: ${paramsType}${query.some((parameter) => parameter.required) ? '' : ' = {}'}`
  const ids = inPath.map(({ name }) => camel(name))
  const signature = [
    ...inPath.map(({ name, schema }) => `${camel(name)}: ${typeOf(schema)}`),
    body && `body: ${typeOf(body)}`,
    query.length && params,
    'options?: CallOptions',
  ]
  const call = [ids.length && `ids: [${ids.join(', ')}]`, body && 'body', query.length && 'params', '...options']
  const list = (items) => items.filter(Boolean).join(', ')
  const method = `${comment(`${summary}.`, '  ')}  ${id}(${list(signature)}): Promise<${reply ? typeOf(reply) : 'Response'}> {
    return this.${reply ? 'call' : 'request'}('${id}', { ${list(call)} })
  }\n`

  const { properties = {}, required = [] } = schemas[nameOf(reply)] ?? {}
  const rows = required.find((name) => properties[name].items?.$ref)
  if (!id.startsWith('list') || !properties.page || !query.some(({ name }) => name === 'cursor')) return method
  return `${method}\n  /** Every row of ${id}, page after page. */
  ${id.replace(/^list/, 'iterate')}(${list(signature)}): AsyncGenerator<${typeOf(properties[rows].items)}> {
    return rowsOf((cursor) => this.${id}(${list([...ids, '{ ...params, cursor }'])}, options), (reply) => reply.${camel(rows)}, params.cursor)
  }\n`
}

process.stdout.write(`// Generated from api/openapi.json by scripts/generate.mjs. Do not edit.
import { rowsOf } from './pages.js'
import { type CallOptions, type Route, Transport } from './transport.js'
import type { Shapes } from './wire.js'

${Object.entries(schemas).map(declareSchema).join('\n')}
${operations.flatMap(declareParams).join('\n')}
const shapes: Shapes = {
${shapes.join('')}}

export const routes = {
${operations.map(route).join('')}} satisfies Record<string, Route>

/** One method for each route. */
export class Operations extends Transport<keyof typeof routes> {
  protected readonly routes = routes
  protected readonly shapes = shapes

${operations.map(methods).join('\n')}}
`)
