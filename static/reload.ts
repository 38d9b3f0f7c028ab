// Only "reverify serve" adds this script. It reloads the page after a rebuild,
// and shows failed checks over the last good site.
import { element } from "./dom";
import type { Finding } from "./verify/protocol";
import { findingItem } from "./verify/results";

interface State {
  site: string;
  findings: Finding[];
}

const panel = element("section", { class: "problems", role: "alert", tabindex: "0" });
let shown: string | undefined;

new EventSource(new URL("../.reverify/events", import.meta.url)).addEventListener("message", (event) => {
  const { site, findings }: State = JSON.parse(event.data);
  shown ??= site;
  if (site !== shown) return location.reload();
  if (findings.length === 0) return panel.remove();
  panel.replaceChildren(
    element("p", { class: "alert-title" }, "The latest changes do not pass, so a build would publish nothing."),
    element("ul", { class: "findings" }, ...findings.map(findingItem)),
  );
  document.body.append(panel);
});
