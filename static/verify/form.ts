// The drop zone and its controls, on the verify page and the offline one.
import { all, element, messageOf, one } from "../dom";
import type { Verifier } from "./client";
import { dropped, picked } from "./intake";
import type { Anchors, Given } from "./protocol";
import { showError, showIdle } from "./results";
import { sample } from "./sample";

const quoted = (word: string) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`);
const topOf = (name: string) => name.split("/")[0] ?? name;

/** Files add up, so that a reader can supply one that was missing. A file replaces its namesake. */
export class Form {
  private readonly files = new Map<string, Blob>();
  private readonly results: HTMLElement;
  private holdsSample = false;
  private pastes = 0;
  /** The root of the site, while that is what was checked last. */
  private lastSite = "";

  constructor(
    private readonly form: HTMLElement,
    private readonly verifier: Verifier,
    siteRoot: string,
  ) {
    this.results = one("[data-verify-state]", form);
    for (const input of all<HTMLInputElement>("input[type=file]", form)) {
      input.addEventListener("click", () => verifier.warm());
      const take = () => {
        const files = picked(input.files);
        input.value = ""; // so that picking the same file again counts as a change
        this.add(files);
      };
      input.addEventListener("change", take);
      if (input.files?.length) take();
    }
    this.on("paste", () => this.addText(one<HTMLTextAreaElement>("[name=pasted]", form).value));
    this.on("sample", () => this.add(sample(false), true));
    this.on("alter", () => this.add(sample(true), true));
    this.on("clear", () => this.remove(() => true));
    this.on("anchor", () => this.repeat());
    this.on("site", () => this.checkSite(siteRoot));
    one("[name=commit]", form).addEventListener("keydown", (event) => event.key === "Enter" && this.repeat());
    this.acceptDrops();
    this.acceptPastes();
  }

  private on(action: string, listener: () => void): void {
    this.form.querySelector(`[data-action=${action}]`)?.addEventListener("click", listener);
  }

  private acceptDrops(): void {
    const highlight = (on: boolean) => this.form.classList.toggle("dragging", on);
    document.addEventListener("dragover", (event) => {
      event.preventDefault();
      highlight(true);
      this.verifier.warm();
    });
    document.addEventListener("dragleave", () => highlight(false));
    document.addEventListener("drop", (event) => {
      event.preventDefault();
      highlight(false);
      if (!event.dataTransfer) return;
      const text = event.dataTransfer.getData("text/plain");
      dropped(event.dataTransfer).then(
        (files) => (files.length > 0 ? this.add(files) : this.addText(text)),
        (error) => showError(this.results, messageOf(error)),
      );
    });
  }

  private acceptPastes(): void {
    document.addEventListener("paste", ({ target, clipboardData }) => {
      if (!clipboardData || (target instanceof Element && target.matches("input, textarea"))) return;
      if (clipboardData.files.length > 0) this.add(picked(clipboardData.files));
      else this.addText(clipboardData.getData("text/plain"));
    });
  }

  private addText(text: string): void {
    if (text.trim()) this.add([{ name: `pasted-${++this.pastes}`, blob: new Blob([text]) }]);
  }

  private add(files: Given[], isSample = false): void {
    if (files.length === 0) return;
    if (isSample || this.holdsSample) this.files.clear();
    this.holdsSample = isSample;
    const batch = new Set<string>();
    for (const { name, blob } of files) {
      // Namesakes that arrive together, from different folders, are different files.
      let unique = name;
      for (let copy = 2; batch.has(unique); copy++) unique = `(${copy})/${name}`;
      batch.add(unique);
      this.files.set(unique, blob);
    }
    const isKey = ({ name }: Given) => /\.(pub|pem)$/i.test(name);
    if (this.lastSite && files.every(isKey)) {
      this.list();
      this.checkSite(this.lastSite);
    } else {
      this.check();
    }
  }

  private remove(matches: (name: string) => boolean): void {
    for (const name of this.files.keys()) if (matches(name)) this.files.delete(name);
    this.check();
    one("input[type=file]", this.form).focus();
  }

  private anchors(): Anchors {
    const value = (name: string) => one<HTMLInputElement>(`[name=${name}]`, this.form).value.trim();
    return { commit: value("commit"), key: value("key") };
  }

  private command(paths: string[]): string {
    const { commit, key } = this.anchors();
    const flags = [...(commit ? ["--commit", commit] : []), ...(key ? ["--key", "KEY.pub"] : [])];
    return ["reverify", "verify", ...paths, ...flags].map(quoted).join(" ");
  }

  private repeat(): void {
    if (this.lastSite) this.checkSite(this.lastSite);
    else this.check();
  }

  private check(): void {
    this.lastSite = "";
    const tops = this.list();
    if (this.files.size === 0) {
      this.verifier.cancel();
      showIdle(this.results);
      return;
    }
    const files = [...this.files].map(([name, blob]) => ({ name, blob }));
    const job = async () => ({ kind: "files" as const, files, ...this.anchors() });
    void this.verifier.run(this.results, job, this.command(tops.length > 8 ? ["FOLDER"] : tops));
  }

  /** Checks the whole site. A key that was dropped on the page counts here too. */
  private checkSite(root: string): void {
    this.lastSite = root;
    const job = async () => {
      const { commit, key } = this.anchors();
      const small = [...this.files.values()].filter((blob) => blob.size < 4096).slice(0, 100);
      const texts = await Promise.all(small.map((blob) => blob.text()));
      const droppedKey = texts.find((text) => text.includes("-----BEGIN PUBLIC KEY-----")) ?? "";
      return { kind: "site" as const, root, route: "", shown: "", commit, key: key || droppedKey };
    };
    void this.verifier.run(this.results, job, this.command(["public/"]));
  }

  /** Shows the files and folders given so far, and returns their names. */
  private list(): string[] {
    const tops = [...new Set([...this.files.keys()].map(topOf))];
    const items = tops.slice(0, 30).map((top) => {
      const blob = this.files.get(top);
      const remove = element("button", { type: "button", "aria-label": `Remove ${top}` }, "×");
      remove.addEventListener("click", () => this.remove((name) => topOf(name) === top));
      const download =
        this.holdsSample && blob && element("a", { href: URL.createObjectURL(blob), download: top }, top);
      return element("li", {}, download || (blob ? top : `${top}/`), remove);
    });
    one(".given", this.form).replaceChildren(...items);
    one("[data-action=clear]", this.form).hidden = tops.length === 0;
    return tops;
  }
}
