// Serves ClickHouse's engine, from chdb, behind the part of the HTTP interface that clickhouse-go uses.
// Usage: node front.js FOLDER [PORT] [ENGINE ARGUMENT]... It listens on loopback and prints its URL.
import { rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";

// chdb's wrapper would turn binary answers into text. Its addon leaves them as they are.
const engine = createRequire(import.meta.resolve("chdb"))("./dist/loader.js").loadNative();
const [path, port = "0", ...engineArguments] = process.argv.slice(2);
const folder = resolve(path);

// Each connection runs one statement at a time, on one of Node's four worker threads.
const idle = [0, 1, 2, 3].map((number) => {
  const handle = engine.CreateConnection(folder, engineArguments);
  return {
    run: async (sql, format = "TSV") => (await engine.QueryAsyncConnection(handle, sql, format, {})).bytes,
    settings: new Map(),
    file: join(folder, `insert-${number}.bin`),
  };
});
const waiting = [];
const take = () => idle.pop() ?? new Promise((give) => waiting.push(give));
const release = (connection) => (waiting.length > 0 ? waiting.shift()(connection) : idle.push(connection));

// The engine writes Native blocks only in their oldest form, so the client's greeting is answered
// with revision 0. That one answer must be in the newest form: a header, and a flag before each column.
const greeting = "SELECT displayName(), version(), revision(), timezone()";
const text = (value) => Buffer.concat([Buffer.of(value.length), Buffer.from(value)]);
const column = (type, value) => Buffer.concat([text("c"), text(type), Buffer.of(0), value]);
const greetingAnswer = Buffer.concat([
  Buffer.of(1, 0, 2, 255, 255, 255, 255, 0, 4, 1),
  column("String", text("chdb")),
  column("String", text(String(Buffer.from(await idle[0].run("SELECT version()"))).trim())),
  column("UInt32", Buffer.alloc(4)),
  column("String", text("UTC")),
]);

// These belong to one request, and a connection would keep them for all.
const ignored = new Set([
  "query",
  "query_id",
  "default_format",
  "client_protocol_version",
  "wait_end_of_query",
  "max_execution_time",
  "insert_deduplication_token",
]);

async function answer({ run, settings, file }, request, body) {
  const search = new URL(request.url, "http://localhost").searchParams;
  const changed = [...search].filter(([name, value]) => !ignored.has(name) && settings.get(name) !== value);
  if (changed.length > 0) await run(`SET ${changed.map(([name, value]) => `${name} = '${value}'`)}`);
  for (const [name, value] of changed) settings.set(name, value);
  if (!search.has("query")) {
    return String(body) === greeting ? greetingAnswer : run(String(body), search.get("default_format") ?? "TSV");
  }
  // The engine takes binary rows only from a file.
  writeFileSync(file, body);
  const token = search.get("insert_deduplication_token") ?? "";
  const source = ` FROM INFILE '${file}' SETTINGS insert_deduplication_token = '${token}' FORMAT `;
  return run(search.get("query").replace(" FORMAT ", source)).finally(() => rmSync(file));
}

const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
  const body = await request.toArray().then(Buffer.concat, () => null);
  if (body === null) return;
  const connection = await take();
  try {
    response.end(await answer(connection, request, body));
  } catch ({ message }) {
    console.error(message.slice(0, 2000));
    response.writeHead(500, { "X-ClickHouse-Exception-Code": /Code: (\d+)/.exec(message)?.[1] ?? "0" }).end(message);
  } finally {
    release(connection);
  }
});
server.listen(Number(port), "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
