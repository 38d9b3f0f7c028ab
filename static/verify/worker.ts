// Runs the Go core off the main thread. Nothing here judges evidence.
import "go:wasm_exec.js";
import { messageOf } from "../dom";
import { Files } from "./files";
import type { Job, Module, Reply, Request } from "./protocol";

/** Set by wasm/main.go. It answers with the report as JSON, or with why it could not start. */
declare function reverify(job: Job, files: Files, done: (report: string, fault: string) => void): void;

const reply = (message: Reply) => postMessage(message);
const progress = (text: string, done: number, total: number) => reply({ kind: "progress", text, done, total });

async function download(module: Module): Promise<ArrayBuffer> {
  let bytes: Uint8Array<ArrayBuffer>;
  if ("gzipBase64" in module) {
    bytes = Uint8Array.from(atob(module.gzipBase64), (character) => character.charCodeAt(0));
  } else {
    // The gzipped copy keeps the download small on hosts that do not compress WebAssembly.
    let response = await fetch(module.gzipUrl);
    if (!response.ok) response = await fetch(module.url);
    if (!response.ok) throw new Error(`the verifier could not be fetched (HTTP ${response.status})`);
    bytes = new Uint8Array(await response.arrayBuffer());
  }
  // Some hosts declare the encoding, and then the browser has undone it already.
  if (bytes[0] !== 0x1f) return bytes.buffer;
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

async function start(module: Module): Promise<void> {
  const go = new Go();
  const { instance } = await WebAssembly.instantiate(await download(module), go.importObject);
  const died = () => reply({ kind: "error", message: "the verifier stopped, perhaps for lack of memory" });
  go.run(instance).then(died, died);
}

async function run(job: Job): Promise<void> {
  const files = new Files(progress, job.kind === "site" ? job.root : "");
  await Promise.all([started, job.kind === "files" && files.take(job.files)]);
  progress("Recomputing", 0, 0);
  reverify(job, files, (report, fault) =>
    reply(fault ? { kind: "error", message: fault } : { kind: "report", report: JSON.parse(report) }),
  );
}

let started: Promise<void> | undefined;

addEventListener("message", ({ data }: MessageEvent<Request>) => {
  const fail = (error: unknown) => reply({ kind: "error", message: messageOf(error) });
  if (data.kind === "start") {
    started = start(data.module);
    started.catch(fail);
  } else {
    run(data).catch(fail);
  }
});
