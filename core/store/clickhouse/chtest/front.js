// Serves ClickHouse's engine, from chdb, behind the part of the HTTP interface that mcpd uses.
// Usage: node front.js FOLDER [PORT] [ENGINE ARGUMENT]... It listens on loopback and prints its URL.
import { rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";

// chdb's wrapper would escape parameters a second time. Its addon passes them on as a server does.
const engine = createRequire(import.meta.resolve("chdb"))("./dist/loader.js").loadNative();
const [path, port = "0", ...engineArguments] = process.argv.slice(2);
const folder = resolve(path);
const connection = engine.CreateConnection(folder, engineArguments);

// These belong to one request, and the one connection would keep them for all.
const ignored = new Set(["query", "query_id", "default_format", "wait_end_of_query", "readonly"]);
const applied = new Map();
const run = (sql, format = "TSV", parameters = {}) => engine.QueryAsyncConnection(connection, sql, format, parameters);

async function answer(request, body) {
  const search = new URL(request.url, "http://localhost").searchParams;
  for (const [setting, value] of search) {
    if (!ignored.has(setting) && applied.get(setting) !== value) {
      await run(`SET ${setting} = '${value}'`);
      applied.set(setting, value);
    }
  }
  if (search.has("query")) {
    // The engine takes binary rows only from a file.
    const file = join(folder, "insert.bin");
    await writeFile(file, body);
    await run(search.get("query").replace(" FORMAT ", ` FROM INFILE '${file}' FORMAT `)).finally(() => rm(file));
    return "";
  }
  const form = await new Response(body, { headers: { "content-type": request.headers["content-type"] } }).formData();
  const parameters = {};
  for (const [name, value] of form) {
    if (value.length > 128 * 1024) throw new Error("Code: 1000. Field value too long (POCO_EXCEPTION)");
    if (name.startsWith("param_")) parameters[name.slice("param_".length)] = value;
  }
  return (await run(form.get("query"), search.get("default_format") ?? "TSV", parameters)).bytes;
}

// The engine cannot bind parameters for two queries at once, so they take turns.
let turn = Promise.resolve();
const server = createServer(async (request, response) => {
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
