// Edits and renders a document and a deck through the TypeScript SDK, and prints what it saw.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { readFileSync } from "node:fs";

const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport(JSON.parse(readFileSync(0, "utf8"))));
const call = (name, args) => client.callTool({ name, arguments: args });
const answer = async (name, args) => JSON.parse((await call(name, args)).content[0].text);

const seen = { tools: (await client.listTools()).tools.length, files: {} };
for (const [file, find] of [["a.docx", "Signed"], ["a.pptx", "Hiring"]]) {
  const found = await answer("search", { file, text: find });
  const operations = [{ op: "replace_text", target: found.lines[1].split("|")[0], find, replace: "Geprüft 日本" }];
  const receipt = await answer("apply", { file, patch: { revision: found.revision, operations } });
  const { content } = await call("render", { file, changed: true, dpi: 40 });
  seen.files[file] = { receipt, images: content.slice(1) };
}
await client.close();
console.log(JSON.stringify(seen));
