import { messageOf } from "../dom";
import type { Given } from "./protocol";

/** What wasm/main.go learns of a file before it asks for any bytes. */
interface Entry {
  name: string;
  size: number;
  sha256: string;
  missing: boolean;
  error: string;
}

// The core refuses a larger file by its size alone, so it is not worth reading.
const MAX_BYTES = 256 * 2 ** 20;
const BYTES_AT_ONCE = 128 * 2 ** 20;
const FILES_AT_ONCE = 8;

/** The files of one job. The browser hashes them, several times faster than Go can here. */
export class Files {
  readonly given: Entry[] = [];
  private readonly blobs = new Map<string, Blob>();

  constructor(
    readonly progress: (text: string, done: number, total: number) => void,
    private readonly root: string,
  ) {}

  async take(files: Given[]): Promise<void> {
    const largest = files.reduce((most, { blob }) => Math.max(most, Math.min(blob.size, MAX_BYTES)), 1);
    const lanes = Math.max(1, Math.min(FILES_AT_ONCE, Math.floor(BYTES_AT_ONCE / largest)));
    const entries = await this.each("Hashing", files, lanes, ({ name, blob }) => this.enter(name, async () => blob));
    for (const entry of entries) this.given.push(entry);
  }

  /** Fetches files of the site that the page belongs to. */
  fetch(names: string[], done: (entries: Entry[]) => void): void {
    void this.each("Fetching", names, FILES_AT_ONCE, (name) => this.enter(name, () => this.download(name))).then(done);
  }

  /** The content of a file, or why it cannot be read. */
  bytes(name: string): Uint8Array | string {
    const blob = this.blobs.get(name);
    try {
      return blob ? new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob)) : "it was not fetched";
    } catch (error) {
      return messageOf(error);
    }
  }

  private async download(name: string): Promise<Blob | undefined> {
    // Hosts redirect index.html to its folder, so ask for that in the first place.
    const path = name.replace(/(^|\/)index\.html$/, "$1");
    const url = new URL(`./${path.split("/").map(encodeURIComponent).join("/")}`, this.root);
    const response = await fetch(url, { cache: "no-cache" });
    if (response.ok) return response.blob();
    if (response.status !== 404 && response.status !== 410) throw new Error(`HTTP ${response.status}`);
    return undefined;
  }

  private async enter(name: string, get: () => Promise<Blob | undefined>): Promise<Entry> {
    const entry: Entry = { name, size: 0, sha256: "", missing: false, error: "" };
    try {
      const blob = await get();
      if (!blob) return { ...entry, missing: true };
      this.blobs.set(name, blob);
      entry.size = blob.size;
      // Over plain HTTP there is no crypto.subtle, and Go does the hashing.
      if (crypto.subtle && blob.size <= MAX_BYTES) {
        const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer()));
        entry.sha256 = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
      }
    } catch (error) {
      entry.error = messageOf(error);
    }
    return entry;
  }

  private async each<Item>(verb: string, items: Item[], lanes: number, work: (item: Item) => Promise<Entry>) {
    const entries: Entry[] = [];
    const queue = items.entries();
    let done = 0;
    let reported = 0;
    const lane = async () => {
      for (const [index, item] of queue) {
        entries[index] = await work(item);
        done++;
        if (performance.now() - reported > 50) {
          reported = performance.now();
          this.progress(verb, done, items.length);
        }
      }
    };
    await Promise.all(Array.from({ length: lanes }, lane));
    return entries;
  }
}
