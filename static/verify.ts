// The verifier on a published site: the verify page's form, and the Re-verify and Compare buttons.
import { all, one } from "./dom";
import { Verifier } from "./verify/client";
import { Form } from "./verify/form";
import type { Given, Job } from "./verify/protocol";

const beside = (name: string) => new URL(name, import.meta.url).href;
const root = beside("../");
const verifier = new Verifier(beside(ASSETS["worker.js"]), {
  url: beside(ASSETS["verifier.wasm"]),
  gzipUrl: beside(ASSETS["verifier.wasm.gz"]),
});

for (const form of all("[data-verifier]")) new Form(form, verifier, root);

async function published(path: string, name: string): Promise<Given> {
  const response = await fetch(new URL(path, root));
  if (!response.ok) throw new Error(`${path} could not be fetched (HTTP ${response.status})`);
  return { name, blob: await response.blob() };
}

/** Two receipts, by hash, with the manifest that knows their paths. */
async function comparison(button: HTMLElement, scope: Element): Promise<Job> {
  const hashes = button.dataset.compare?.split(" ").filter(Boolean) ?? [];
  hashes.push(...all<HTMLSelectElement>("select", scope).map((select) => select.value));
  const files = await Promise.all([
    published("evidence/manifest.json", "manifest.json"),
    ...hashes.map((hash, index) => published(`evidence/files/${hash}.txt`, `${index + 1}/${hash}.txt`)),
  ]);
  return { kind: "files", files, commit: "", key: "" };
}

export function press(button: HTMLElement): Promise<void> {
  const scope = button.closest("[data-verify-scope]") ?? document.body;
  const results = scope.querySelector<HTMLElement>("[data-verify-state]") ?? one("[data-verify-state]");
  if (button.matches("[data-compare]")) {
    return verifier.run(results, () => comparison(button, scope), "reverify verify EARLIER.json LATER.json");
  }
  const route = decodeURIComponent(location.pathname.slice(new URL(root).pathname.length - 1));
  // What the reader sees is checked as well as what the host sends on a second asking.
  const shown = document.documentElement.outerHTML;
  const job = async (): Promise<Job> => ({ kind: "site", root, route, shown, commit: "", key: "" });
  return verifier.run(results, job, "reverify verify public/");
}
