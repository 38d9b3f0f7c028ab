// A made-up run, labelled as one in its own text, for a reader with no evidence at hand.
import receipt from "text:sample/sample-receipt.json";
import report from "text:sample/sample-report.tap";
import type { Given } from "./protocol";

/** The sample, whole or with one byte of its test report altered. */
export function sample(altered: boolean): Given[] {
  return [
    { name: "sample-receipt.json", blob: new Blob([receipt]) },
    { name: "sample-report.tap", blob: new Blob([altered ? report.replace("1..3", "1..2") : report]) },
  ];
}
