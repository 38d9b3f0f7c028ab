// The one script of every page. It runs before the first paint, to set the theme,
// and fetches search and the verifier only when a reader asks for them.
import { addCopying } from "./copy";
import { all } from "./dom";
import { addFilters } from "./filter";
import { addThemeSwitch, applyTheme } from "./theme";

const here = (document.currentScript as HTMLScriptElement).src;
const load = (name: keyof typeof ASSETS): Promise<unknown> => import(new URL(ASSETS[name], here).href);
const search = () => load("search.js") as Promise<typeof import("./search")>;
const verify = () => load("verify.js") as Promise<typeof import("./verify")>;

function addSearch(): void {
  const dialog = document.querySelector<HTMLDialogElement>("dialog.search");
  if (!dialog) return;
  const open = async () => {
    if (!dialog.open) dialog.showModal();
    (await search()).refresh();
  };
  for (const button of all("[data-search]")) button.addEventListener("click", open);
  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
    if ((event.key === "/" && !typing) || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      void open();
    }
  });
}

function addVerifying(): void {
  for (const button of all("button[data-reverify], button[data-compare]")) {
    button.addEventListener("click", async () => (await verify()).press(button));
  }
}

document.documentElement.classList.add("js");
applyTheme();
document.addEventListener("DOMContentLoaded", () => {
  addThemeSwitch();
  addCopying();
  addFilters();
  addSearch();
  addVerifying();
});
