import { all, element, one } from "./dom";
import { find } from "./search-index";

const SHOWN = 10;

const dialog = one<HTMLDialogElement>("dialog.search");
const input = one<HTMLInputElement>("input", dialog);
const status = one("[role=status]", dialog);
const list = one("ul", dialog);
let searching: Promise<void> = Promise.resolve();

async function show(query: string): Promise<void> {
  try {
    const { total, hits } = await find(query, SHOWN);
    if (query !== input.value) return;
    const count = total > SHOWN ? `The best ${SHOWN} of ${total} pages` : `${total} ${total === 1 ? "page" : "pages"}`;
    status.textContent = query.trim() ? count : "";
    list.replaceChildren(
      ...hits.map(({ url, title, summary }) =>
        element(
          "li",
          {},
          element("a", { href: url.href }, element("b", {}, title), element("span", {}, summary || url.pathname)),
        ),
      ),
    );
  } catch {
    status.textContent = "The search index could not be fetched.";
  }
}

async function onKey(event: KeyboardEvent): Promise<void> {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    const stops = [input, ...all("a", list)];
    stops.at((stops.indexOf(event.target as HTMLElement) + step) % stops.length)?.focus();
  } else if (event.key === "Escape") {
    dialog.close(); // a search field would take the first press to empty itself
  } else if (event.key === "Enter" && event.target === input) {
    await searching;
    list.querySelector("a")?.click();
  }
}

/** Searches for what was typed while this module was on its way. */
export function refresh(): void {
  searching = show(input.value);
}

input.addEventListener("input", refresh);
dialog.addEventListener("keydown", onKey);
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
