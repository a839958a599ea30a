// Writes ../builtin.json from Pydantic's genai-prices, at the version in package.json: `make prices`.
import { readFileSync, writeFileSync } from 'node:fs'
import { calcPrice, waitForUpdate } from '@pydantic/genai-prices'

// A maker's price holds wherever the host is not known. The first maker to have a name keeps it.
const makers = 'openai anthropic google mistral deepseek x-ai cohere moonshotai voyageai zhipuai minimax meta'.split(' ')
// Resellers charge the maker's price for what they do not list. Other hosts set their own.
const resellers = ['aws', 'azure', 'google', 'openrouter']
const hosts = 'groq together fireworks cerebras cloudflare databricks baseten novita ovhcloud perplexity'.split(' ')

const providerAliases = {
  aws: 'bedrock aws.bedrock aws_bedrock amazon amazon-bedrock amazon_bedrock bedrock_converse',
  azure: 'az.ai.openai az.ai.inference azure_openai azure-openai azure_ai azureopenai',
  google: 'gcp vertex vertex_ai vertexai google_vertexai google-vertex gemini',
  together: 'togetherai together_ai together-ai',
  fireworks: 'fireworks_ai fireworks-ai',
  ollama: 'ollama_chat',
  vllm: 'hosted_vllm',
  lmstudio: 'lm_studio lm-studio',
  llamacpp: 'llama.cpp llama_cpp llama-cpp',
}
const providerAddresses = {
  aws: 'amazonaws.com',
  azure: 'openai.azure.com cognitiveservices.azure.com services.ai.azure.com',
  openrouter: 'openrouter.ai',
  groq: 'api.groq.com',
  together: 'api.together.xyz api.together.ai',
  fireworks: 'api.fireworks.ai',
  cerebras: 'api.cerebras.ai',
  perplexity: 'api.perplexity.ai',
  ollama: ':11434',
}
const localProviders = ['ollama', 'vllm', 'lmstudio', 'llamacpp', 'llamafile', 'localai', 'gpt4all', 'mlx']

// What the source lacks, or still prices as an older model, as models.dev has it.
const supplement = JSON.parse(readFileSync(new URL('supplement.json', import.meta.url), 'utf8'))

const rateNames = {
  input_mtok: 'input',
  output_mtok: 'output',
  cache_read_mtok: 'cache_read',
  cache_write_mtok: 'cache_write',
  cache_write_1h_mtok: 'cache_write_1h',
  cache_audio_read_mtok: 'cache_audio',
  input_audio_mtok: 'audio_input',
  output_audio_mtok: 'audio_output',
  input_image_mtok: 'image_input',
  output_image_mtok: 'image_output',
  output_reasoning_mtok: 'reasoning',
}

/** The rates of a call whose input is above a size. */
function ratesAbove(prices, size) {
  const rates = {}
  for (const [theirs, ours] of Object.entries(rateNames)) {
    const price = prices[theirs]
    if (price === undefined) continue
    rates[ours] = price.tiers?.findLast((tier) => tier.start <= size)?.price ?? price.base ?? price
  }
  return rates
}

/** Rates with their tiers, from the source's prices and those that hold for part of the day. */
function schedule(prices, timed = []) {
  const sizes = new Set(Object.values(prices).flatMap((price) => price.tiers?.map((tier) => tier.start) ?? []))
  const tiers = [
    ...[...sizes].map((size) => ({ above_input_tokens: size, ...ratesAbove(prices, size) })),
    ...timed.map(({ constraint, prices }) => ({
      utc_from: constraint.start_time.slice(0, 5),
      utc_until: constraint.end_time.slice(0, 5),
      ...ratesAbove(prices, 0),
    })),
  ]
  return { ...ratesAbove(prices, 0), tiers: tiers.length ? tiers : undefined }
}

/** A model's entry, or nothing if tokens alone do not decide what a call costs. */
function entryOf(model) {
  const all = Array.isArray(model.prices) ? model.prices : [{ prices: model.prices }]
  const timed = all.filter((one) => one.constraint?.type === 'time_of_date')
  const dated = all.filter((one) => !timed.includes(one))
  const { prices } = dated.at(-1)
  if (model.id.endsWith(':free')) return { input: 0, output: 0 }
  if (dated.some((one) => one.prices.input_mtok === undefined) || prices.requests_kcount) return undefined

  const entry = schedule(model.id.includes('embed') ? { output_mtok: 0, ...prices } : prices, timed)
  for (const variant of model.price_variants ?? []) {
    const tier = variant.when.service_tier ?? variant.when.processing
    if (!tier || tier === 'default') continue
    entry.service_tiers = { ...entry.service_tiers, [tier]: schedule({ ...prices, ...variant.prices }) }
  }
  if (dated.length > 1) {
    entry.earlier = dated.slice(0, -1).map((one, i) => ({
      until: dated[i + 1].constraint.start_date,
      ...schedule(one.prices),
    }))
  }
  return entry
}

function literalsOf(match) {
  return Object.entries(match).flatMap(([how, value]) => {
    if (how === 'regex') return []
    return Array.isArray(value) ? value.flatMap(literalsOf) : [value]
  })
}

/** The source matches ids loosely, and mcpd only whole. These are the whole ids that it gives to the model. */
function namesOf(provider, model) {
  const written = [model.id, ...literalsOf(model.match)].map((name) => name.toLowerCase().replace(/^[-.]|[-@.]$/g, ''))
  const guessed = { google: [`${model.id}-preview`], mistral: [`${model.id}-latest`] }[provider.id] ?? []
  const isOwn = (name) => {
    const found = calcPrice({ input_tokens: 1 }, name, { providerId: provider.id })
    return found?.provider.id === provider.id && found.model.id === model.id
  }
  const names = [...written, ...guessed].filter(isOwn)
  // OpenRouter answers as claude-4.5-sonnet for claude-sonnet-4-5.
  const turned = names.map((name) => name.replace(/^claude-([a-z]+)-(\d(?:-\d)?)$/, 'claude-$2-$1'))
  const undated = provider.id === 'aws' ? names.map((name) => name.replace(/-20\d{6}$/, '')) : []
  // A Bedrock id that names no region gets the base rate, which is the global one.
  const regionless = provider.id === 'aws' ? [...names, ...undated].map((name) => name.replace(/^global\./, '')) : []
  return [...new Set([...names, ...turned, ...undated, ...regionless])]
}

function addTo(table, provider, isWanted = () => true) {
  const taken = new Set(Object.entries(table).flatMap(([name, entry]) => [name, ...(entry.also ?? [])]))
  for (const model of provider.models) {
    const entry = entryOf(model)
    const names = namesOf(provider, model).filter((name) => isWanted(name) && !taken.has(name))
    if (!entry || !names.length) continue
    for (const name of names) taken.add(name)
    table[names[0]] = { ...entry, also: names.length > 1 ? names.slice(1) : undefined }
  }
  return table
}

const inverted = (lists) =>
  Object.fromEntries(Object.entries(lists).flatMap(([to, names]) => names.split(' ').map((name) => [name, to])))

/** One model a line, so that a change of price is a line of the diff. */
function lines(table, indent) {
  const rows = Object.entries(table).map(([name, entry]) => `${indent}  "${name}": ${JSON.stringify(entry)}`)
  return `{\n${rows.join(',\n')}\n${indent}}`
}

const providers = Object.fromEntries((await waitForUpdate()).map((provider) => [provider.id, provider]))
const models = { ...supplement }
for (const maker of makers) addTo(models, providers[maker], (name) => maker !== 'google' || !name.includes('claude'))
// These ids say by their form who hosts them.
addTo(models, providers.aws, (name) => /^[a-z-]+\.[a-z]/.test(name))
addTo(models, providers.groq, (name) => /-(versatile|instant)$/.test(name))

const tables = [...resellers, ...hosts].map((id) => `    "${id}": ${lines(addTo({}, providers[id]), '    ')}`)
const { devDependencies } = JSON.parse(readFileSync(new URL('package.json', import.meta.url), 'utf8'))
const heading = {
  id: 'builtin',
  source: `Generated from genai-prices ${devDependencies['@pydantic/genai-prices']} by Pydantic Services Inc., under the MIT licence in generate/LICENSE.genai-prices, and generate/supplement.json, whose prices are from models.dev (MIT).`,
  service_tier_multipliers: { batch: 0.5, flex: 0.5 },
  provider_aliases: inverted(providerAliases),
  provider_addresses: inverted(providerAddresses),
  local_providers: localProviders,
  independent_providers: hosts,
}
const members = [
  ...Object.entries(heading).map(([key, value]) => `  "${key}": ${JSON.stringify(value)}`),
  `  "models": ${lines(models, '  ')}`,
  `  "providers": {\n${tables.join(',\n')}\n  }`,
]
writeFileSync(new URL('../builtin.json', import.meta.url), `{\n${members.join(',\n')}\n}\n`)
