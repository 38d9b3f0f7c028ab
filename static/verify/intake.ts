// Turns what a reader drops or picks into named files.
import type { Given } from "./protocol";

const MAX_FILES = 200_000;
const MAX_DEPTH = 64;

// As at the command line, the database of a clone that is dropped whole is no part of the evidence.
const isGit = (path: string) => path.split("/")[1] === ".git";

export function picked(files: FileList | null): Given[] {
  return [...(files ?? [])]
    .map((blob) => ({ name: blob.webkitRelativePath || blob.name, blob }))
    .filter(({ name }) => !isGit(name));
}

export async function dropped(transfer: DataTransfer): Promise<Given[]> {
  // The transfer empties once the event has been handled, so take everything from it first.
  const items = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), blob: item.getAsFile() }));
  const found: Given[] = [];
  for (const { entry, blob } of items) {
    if (entry?.isDirectory) await walk(entry, found, 0);
    else if (blob) found.push({ name: blob.name, blob });
  }
  return found;
}

async function walk(entry: FileSystemEntry, found: Given[], depth: number): Promise<void> {
  const name = entry.fullPath.slice(1);
  if (isGit(name)) return;
  if (depth > MAX_DEPTH) throw new Error(`${name} lies more than ${MAX_DEPTH} folders deep`);
  if (found.length > MAX_FILES) throw new Error(`the folder holds more than ${MAX_FILES} files`);
  if (entry.isFile) {
    const blob = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    found.push({ name, blob });
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    for (const child of batch) await walk(child, found, depth + 1);
  }
}
