// The messages between the page and its Worker, and the parts of the core's report that the page shows.

export type Status = "passed" | "failed" | "not_checked" | "advisory";

export interface Finding {
  status: Status;
  code: string;
  file: string;
  line?: number;
  detail: string;
  remedy?: string;
  expected?: string;
  actual?: string;
}

export interface ReceiptRow {
  path: string;
  sha256: string;
  bundle_id: string;
  summary: string;
  verdict: Record<"overall" | "correctness" | "performance" | "safety" | "inventory", string>;
}

export interface Comparison {
  baseline: string;
  current: string;
  comparison_id: string;
  status: string;
  compatibility: string;
  reason: string;
  changes: { text: string; tests: string[] }[];
}

export interface Report {
  findings: Finding[];
  receipts: ReceiptRow[];
  comparison?: Comparison;
  summary: string;
  answers: { question: string; status: Status; answer: string }[];
}

export interface Given {
  name: string;
  blob: Blob;
}

/** A commit id and a public key that the reader got from somewhere other than the site. */
export interface Anchors {
  commit: string;
  key: string;
}

export type Job = Anchors &
  (
    | { kind: "files"; files: Given[] }
    // With a route, only what that page needs is fetched, and its markup as shown is checked too.
    | { kind: "site"; root: string; route: string; shown: string }
  );

/** Where the verifier's module comes from. */
export type Module = { url: string; gzipUrl: string } | { gzipBase64: string };

export type Request = { kind: "start"; module: Module } | Job;

export type Reply =
  | { kind: "progress"; text: string; done: number; total: number }
  | { kind: "report"; report: Report }
  | { kind: "error"; message: string };
