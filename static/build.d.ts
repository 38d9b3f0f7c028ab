// What the bundler in build/internal/assets supplies.

/** The hashed names of the other assets, which lie beside the running script. */
declare const ASSETS: Record<"search.js" | "verify.js" | "worker.js" | "verifier.wasm" | "verifier.wasm.gz", string>;

/** The Worker's code, for the offline page, which can fetch nothing. */
declare const WORKER_SOURCE: string;

/** A file's content as a string. */
declare module "text:*" {
  const text: string;
  export default text;
}

/** Go's own glue, from the toolchain that compiled the verifier. */
declare module "go:wasm_exec.js";

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** Only Workers have this, so the DOM's types leave it out. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
