// Serves ClickHouse's engine, from chdb, behind the part of the HTTP interface that clickhouse-go uses.
// Usage: node front.js FOLDER [PORT] [ENGINE ARGUMENT]... It listens on loopback and prints its URL.
import { rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";

// chdb's wrapper would turn binary answers into text. Its addon leaves them as they are.
const engine = createRequire(import.meta.resolve("chdb"))("./dist/loader.js").loadNative();
const [path, port = "0", ...engineArguments] = process.argv.slice(2);
const folder = resolve(path);
const connection = engine.CreateConnection(folder, engineArguments);
const run = async (sql, format = "TSV") => (await engine.QueryAsyncConnection(connection, sql, format, {})).bytes;

// The engine writes Native blocks only in their oldest form, so the client's greeting is answered
// with revision 0. That one answer must be in the newest form: a header, and a flag before each column.
const greeting = "SELECT displayName(), version(), revision(), timezone()";
const text = (value) => Buffer.concat([Buffer.of(value.length), Buffer.from(value)]);
const column = (type, value) => Buffer.concat([text("c"), text(type), Buffer.of(0), value]);
const greetingAnswer = Buffer.concat([
  Buffer.of(1, 0, 2, 255, 255, 255, 255, 0, 4, 1),
  column("String", text("chdb")),
  column("String", text(String(Buffer.from(await run("SELECT version()"))).trim())),
  column("UInt32", Buffer.alloc(4)),
  column("String", text("UTC")),
]);

// These belong to one request, and the one connection would keep them for all.
const ignored = new Set([
  "query",
  "query_id",
  "default_format",
  "client_protocol_version",
  "wait_end_of_query",
  "max_execution_time",
]);
const applied = new Map();

async function answer(request, body) {
  const search = new URL(request.url, "http://localhost").searchParams;
  for (const [setting, value] of search) {
    if (!ignored.has(setting) && applied.get(setting) !== value) {
      await run(`SET ${setting} = '${value}'`);
      applied.set(setting, value);
    }
  }
  if (!search.has("query")) {
    // The last insert's token must not stay for one that this statement makes.
    if (String(body).startsWith("INSERT")) {
      await run("SET insert_deduplication_token = ''");
      applied.delete("insert_deduplication_token");
    }
    return String(body) === greeting ? greetingAnswer : run(String(body), search.get("default_format") ?? "TSV");
  }
  // The engine takes binary rows only from a file.
  const file = join(folder, "insert.bin");
  await writeFile(file, body);
  return run(search.get("query").replace(" FORMAT ", ` FROM INFILE '${file}' FORMAT `)).finally(() => rm(file));
}

// The one connection runs one statement at a time.
let turn = Promise.resolve();
const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
  const body = await buffer(request).catch(() => null);
  if (body === null) return;
  turn = turn
    .then(() => answer(request, body))
    .then((data) => response.end(data))
    .catch(({ message }) => {
      console.error(message.slice(0, 2000));
      response.writeHead(500, { "X-ClickHouse-Exception-Code": /Code: (\d+)/.exec(message)?.[1] ?? "0" }).end(message);
    });
});
server.listen(Number(port), "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
