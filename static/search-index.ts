// Reads the index that site/internal/search writes. Words and shards must be found the same way there.

interface Layout {
  shards: number;
  pages: number;
  pagesPerPiece: number;
}

export interface Hit {
  url: URL;
  title: string;
  summary: string;
}

const WEIGHTS = 16;
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{Nd}\p{M}])+`, "gu");

const root = new URL("../", import.meta.url);
const fetched = new Map<string, Promise<unknown>>();

function piece<Content>(name: string): Promise<Content> {
  let content = fetched.get(name);
  if (!content) {
    content = fetch(new URL(`search/${name}.json`, root)).then((response) => response.json());
    fetched.set(name, content);
    content.catch(() => fetched.delete(name));
  }
  return content as Promise<Content>;
}

/** Scores each page that has a word starting with typed. Rare and whole words count for more. */
async function scoresOf(typed: string, layout: Layout): Promise<Map<number, number>> {
  const [first = 0, second = 0] = [...typed].map((character) => character.codePointAt(0));
  const shard = await piece<Record<string, number[]>>(`words-${(first * 31 + second) % layout.shards}`);
  const scores = new Map<number, number>();
  for (const [word, differences] of Object.entries(shard)) {
    if (second ? !word.startsWith(typed) : word !== typed) continue;
    const worth = Math.log(1 + layout.pages / differences.length) * (word === typed ? 1 : 0.4);
    let posting = 0;
    for (const difference of differences) {
      posting += difference;
      const page = Math.floor(posting / WEIGHTS);
      scores.set(page, Math.max(scores.get(page) ?? 0, (posting % WEIGHTS) * worth));
    }
  }
  return scores;
}

/** Finds the pages that hold every word of the query, best first. */
export async function find(query: string, most: number): Promise<{ total: number; hits: Hit[] }> {
  const words = query.toLowerCase().match(WORD) ?? [];
  const layout = await piece<Layout>("index");
  const [first = new Map<number, number>(), ...rest] = await Promise.all(words.map((word) => scoresOf(word, layout)));
  const ranked = [...first]
    .filter(([page]) => rest.every((scores) => scores.has(page)))
    .map(([page, score]) => ({ page, score: rest.reduce((sum, scores) => sum + (scores.get(page) ?? 0), score) }))
    .sort((a, b) => b.score - a.score || a.page - b.page);
  const hits = ranked.slice(0, most).map(async ({ page }): Promise<Hit> => {
    const rows = await piece<string[][]>(`pages-${Math.floor(page / layout.pagesPerPiece)}`);
    const [route = "", title = "", summary = ""] = rows[page % layout.pagesPerPiece] ?? [];
    return { url: new URL(`./${route}`, root), title, summary };
  });
  return { total: ranked.length, hits: await Promise.all(hits) };
}
