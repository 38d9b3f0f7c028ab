// Writes table.txt by asking Node's ICU how it orders every assigned character.
// ICU shows no weights, only comparisons, so each weight is found by search.
// The format is described in table.go. The table must come from ICU 78.
import { writeFileSync } from "node:fs";

if (!process.versions.icu.startsWith("78.")) throw new Error("this needs a Node with ICU 78");
const [primary, secondary, tertiary] = ["base", "accent", "variant"].map(
  (sensitivity) => new Intl.Collator("en", { sensitivity }).compare,
);
const code = (c) => c.codePointAt(0);
const hex = (c) => code(c).toString(16);
// U+034F weighs nothing, and keeps its neighbours from contracting or reordering.
const join = (parts) => parts.join("\u034f");

// floor is the last position in a list at which a falling condition holds, or -1.
function floor(list, holds) {
  let [low, high] = [-1, list.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (holds(list[middle])) low = middle;
    else high = middle;
  }
  return low;
}

function groups(sorted, compare) {
  const found = [];
  for (const c of sorted) {
    if (found.length && compare(found.at(-1)[0], c) === 0) found.at(-1).push(c);
    else found.push([c]);
  }
  return found;
}

// runs folds [character, value] entries in which both count up into one.
function runs(entries, step = (value) => value) {
  const found = [];
  for (const [c, value] of entries) {
    const last = found.at(-1);
    if (last && code(c) === code(last.c) + last.more + 1 && value === step(last.value, last.more + 1)) last.more++;
    else found.push({ c, value, more: 0 });
  }
  return found.map(({ c, value, more }) => hex(c) + (more ? `+${more.toString(16)}` : "") + (value ? `=${value}` : ""));
}
const stepFirst = (value, by) => value.replace(/^\w+/, (first) => (parseInt(first, 16) + by).toString(16));

const [atoms, ignored, decomposed, contracted, combining] = [[], [], [], [], []];
for (let point = 0; point < 0xf0000; point++) {
  const c = String.fromCodePoint(point);
  const isRareHan = point >= 0x20000 && point < 0x40000;
  const isHangulSyllable = point >= 0xac00 && point <= 0xd7a3;
  if (isRareHan || isHangulSyllable || /[\p{Cn}\p{Cs}\p{Co}\ufffd]/u.test(c)) continue;
  const parts = [...c.normalize("NFD")];
  if (parts[0] !== c) {
    decomposed.push([c, parts.map(hex).join(",")]);
    if (parts.length === 2 && c.normalize("NFC") === c && primary(c, join(parts)) !== 0) {
      contracted.push([c, parts.map(hex).join(",")]);
      atoms.push(c);
    }
    continue;
  }
  if (`\u0345${c}\u0334`.normalize("NFD") !== `\u0345${c}\u0334`) combining.push(c);
  (tertiary(c, "") === 0 ? ignored : atoms).push(c);
}
atoms.sort(tertiary);

const swaps = (a, b) => a !== b && (a + b).normalize("NFD") !== a + b;
const byClass = (a, b) => swaps(a, b) - swaps(b, a);
const classes = groups([...combining].sort(byClass), byClass);

// A mark or base is the lowest of its kind, unless it sorts as a longer string.
const simple = (sorted, compare, highest) =>
  groups(sorted, compare).reduce((kept, [c]) => {
    if (!kept.length || compare(c, join([kept.at(-1), highest])) > 0) kept.push(c);
    return kept;
  }, []);
const accents = atoms.filter((c) => primary(c, "") === 0 && secondary(c, "") !== 0);
const marks = simple(accents, secondary, join(Array(4).fill(accents.at(-1))));
const bases = simple(atoms.filter((c) => primary(c, "") !== 0), primary, "\uffff");
const variants = new Map();
for (const group of groups(atoms, secondary)) variants.set(group[0], groups(group, tertiary).map(([c]) => c));

// spell finds the bases and marks of a character. A mark that no character
// stands for is placed just above its neighbour.
function spell(c) {
  const rest = [];
  while (primary(join(rest), c) < 0 && rest.length < 20) {
    const next = bases[floor(bases, (base) => primary(join([...rest, base]), c) <= 0)];
    if (!next) break;
    rest.push(next);
  }
  const parts = rest.splice(0, 1);
  while (secondary(join([...parts, ...rest]), c) < 0 && parts.length < 24) {
    const mark = marks[floor(marks, (m) => secondary(join([...parts, m, ...rest]), c) <= 0)];
    if (!mark && !rest.length) break;
    parts.push(mark ?? rest.shift());
    if (mark && secondary(join([...parts, ...Array(4).fill(marks.at(-1)), ...rest]), c) < 0) {
      return { parts: [...parts, ...rest], above: parts.length - 1 };
    }
  }
  return { parts: [...parts, ...rest] };
}

const plain = new Set([...marks, ...bases]);
const expanded = [];
for (const sameBases of groups(atoms, primary)) {
  let step = 0;
  for (const sameMarks of groups(sameBases, secondary)) {
    const { parts, above } = spell(sameMarks[0]);
    if (above !== undefined) step++;
    groups(sameMarks, tertiary).forEach((equals, rank) => {
      const weights = parts.map((_, i) => (i === 0 ? 2 * rank : 0));
      if (above === undefined && parts.length > 1) {
        const chosen = [...parts];
        parts.forEach((part, i) => {
          const fits = (variant) => tertiary(join(chosen.with(i, variant)), equals[0]) <= 0;
          const position = Math.max(0, floor(variants.get(part), fits));
          [chosen[i], weights[i]] = [variants.get(part)[position], 2 * position];
        });
        if (tertiary(join(chosen), equals[0]) < 0) weights[weights.length - 1]++;
      }
      const value = parts.map((part, i) => hex(part) + (i === above ? `^${step.toString(16)}` : "") + (weights[i] ? `:${weights[i].toString(16)}` : ""));
      for (const c of equals) if (!plain.has(c) && parts.length) expanded.push([c, value.join(",")]);
    });
  }
}

const byCode = ([a], [b]) => code(a) - code(b);
const listed = (list) => runs(list.map((c) => [c]));
const sections = {
  ignored: listed(ignored),
  marks: listed(marks),
  bases: listed(bases),
  expand: runs(expanded.sort(byCode), stepFirst),
  decompose: runs(decomposed, stepFirst),
  contract: runs(contracted, stepFirst),
  class: runs(classes.flatMap((group, i) => group.map((c) => [c, (i + 1).toString(16)])).sort(byCode)),
};
const wrap = (entries) => `${entries.join(" ")} `.replace(/(.{1,120}) /g, "$1\n");
const text = Object.entries(sections).map(([name, entries]) => `[${name}]\n${wrap(entries)}`);
writeFileSync(new URL("table.txt", import.meta.url), text.join(""));
