// Shows the core's report as it is. No status is worked out here.
import { type Child, element } from "../dom";
import type { Comparison, Finding, ReceiptRow, Report, Status } from "./protocol";

const FINDINGS_PER_TASK = 100;
const RECEIPTS_SHOWN = 6;
const TESTS_SHOWN = 50;

const GROUPS: [Status, string][] = [
  ["failed", "Failed"],
  ["not_checked", "Not checked"],
  ["advisory", "Advisories"],
  ["passed", "Checks that held"],
];

function status(value: string): HTMLElement {
  return element("span", { class: "status", "data-value": value }, value.replaceAll("_", " "));
}

function facts(...rows: [string, Child][]): HTMLElement {
  const cells = rows.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
  return element("dl", { class: "facts" }, ...cells);
}

const code = (text = "") => element("code", {}, text);

export function findingItem(finding: Finding): HTMLElement {
  const place = finding.line ? `${finding.file}:${finding.line}` : finding.file;
  return element(
    "li",
    { "data-finding": "", "data-status": finding.status, "data-code": finding.code },
    status(finding.status),
    " ",
    place && code(place),
    " ",
    element("small", { class: "quiet" }, finding.code),
    element("p", {}, finding.detail),
    (finding.expected || finding.actual) &&
      facts(["Expected", code(finding.expected)], ["Actual", code(finding.actual)]),
    finding.remedy && element("p", { class: "quiet" }, `What to do: ${finding.remedy}`),
  );
}

function receiptSection({ path, sha256, bundle_id, summary, verdict }: ReceiptRow): HTMLElement {
  return element(
    "section",
    {},
    element("h2", { class: "named" }, path),
    element("p", {}, summary),
    facts(
      ["Overall", status(verdict.overall)],
      ["Correctness", status(verdict.correctness)],
      ["Performance", status(verdict.performance)],
      ["Safety", status(verdict.safety)],
      ["Inventory", status(verdict.inventory)],
      ["SHA-256", code(sha256)],
      ["Bundle id", code(bundle_id)],
    ),
  );
}

function comparisonSection(comparison: Comparison): HTMLElement {
  const changes = comparison.changes.flatMap(({ text, tests }) => {
    const shown = tests.slice(0, TESTS_SHOWN).map((test) => element("li", {}, code(test)));
    const more = tests.length > TESTS_SHOWN && element("li", {}, `and ${tests.length - TESTS_SHOWN} more`);
    return [element("p", {}, element("b", {}, text)), shown.length > 0 && element("ul", {}, ...shown, more)];
  });
  return element(
    "section",
    { class: "named" },
    element("h2", {}, "The two runs compared"),
    ...changes,
    facts(
      ["Earlier", comparison.baseline],
      ["Later", comparison.current],
      ["Verdict", element("span", {}, status(comparison.status), ` ${comparison.reason}`)],
      ["Compatibility", comparison.compatibility.replaceAll("_", " ")],
      ["Comparison id", code(comparison.comparison_id)],
    ),
  );
}

export function showIdle(results: HTMLElement): void {
  results.replaceChildren();
  results.dataset.verifyState = "idle";
}

export function showProgress(results: HTMLElement, text: string, done: number, total: number): void {
  const amount: Record<string, string> = total ? { value: String(done), max: String(total) } : {};
  results.dataset.verifyState = "working";
  results.replaceChildren(
    element("p", {}, total ? `${text}: ${done} of ${total}` : `${text}…`),
    element("progress", { "aria-label": text, ...amount }),
  );
}

export function showError(results: HTMLElement, reason: string): void {
  results.replaceChildren(
    element("p", { class: "answer", role: "alert" }, `Nothing was checked: ${reason}.`),
    element("p", { class: "quiet" }, "That says nothing about the evidence. Try again, or use the command line."),
  );
  results.dataset.verifyState = "error";
}

export async function showReport(results: HTMLElement, report: Report, command: string): Promise<void> {
  const summary = element("p", { class: "answer", role: "status" }, report.summary);
  const answers = report.answers.map(({ question, status: value, answer }) =>
    element("div", {}, element("dt", {}, question), element("dd", {}, status(value)), element("dd", {}, answer)),
  );
  results.replaceChildren(summary);
  if (answers.length > 0) results.append(element("dl", { class: "cards" }, ...answers));
  results.scrollIntoView({ block: "nearest" });

  for (const [value, title] of GROUPS) {
    const findings = report.findings.filter((finding) => finding.status === value);
    const list = element("ul", { class: "findings" });
    if (findings.length > 0) {
      const open = value === "failed" || findings.length <= 12;
      const heading = element("summary", {}, `${title} (${findings.length})`);
      results.append(element("details", open ? { open: "" } : {}, heading, list));
    }
    for (let first = 0; first < findings.length; first += FINDINGS_PER_TASK) {
      if (first > 0) await new Promise((resume) => setTimeout(resume));
      if (!summary.isConnected) return; // a newer check has taken over
      list.append(...findings.slice(first, first + FINDINGS_PER_TASK).map(findingItem));
    }
    if (value === "failed") {
      const receipts = report.receipts.length <= RECEIPTS_SHOWN ? report.receipts.map(receiptSection) : [];
      results.append(element("div", {}, report.comparison && comparisonSection(report.comparison), ...receipts));
    }
  }
  results.append(element("p", { class: "small quiet named" }, "The same check at a terminal: ", code(command)));
  results.dataset.verifyState = "done";
}
