// Finds the items of the search index that match a query, best first.
/* exported findItems */

/** @typedef {[name: string, kind: string, address: string, summary: string, more: string]} Item */

/** How many letters of a word a mnemonic must have, so that `concatenation` finds `textconcat`. */
const STEM_LENGTH = 6;
/** A shorter word is one typo away from too many names. */
const SHORTEST_TYPO = 4;
/** A name in a line of source or of a report, but not a register, a number or a literal. */
const NAME = /(?<![%@*"'\p{L}\p{N}_])\.?[\p{L}_](?:::|[\p{L}\p{N}_/-])*/gu;

/**
 * Whether the words are equal once each has lost at most one letter.
 * @param {string} typed
 * @param {string} name
 */
function isTypo(typed, name) {
  if (typed.length < SHORTEST_TYPO || Math.abs(typed.length - name.length) > 1) return false;
  /** @param {string} word */
  const variants = (word) => [word, ...word.split("").map((_, at) => word.slice(0, at) + word.slice(at + 1))];
  const meant = variants(name);
  return variants(typed).some((variant) => meant.includes(variant));
}

/**
 * @param {string} typed
 * @param {Item[]} items
 * @param {Map<string, string[]>} keywords the mnemonics for words of other languages
 * @returns {Item[]}
 */
function findItems(typed, items, keywords) {
  const query = typed.toLowerCase();
  const words = query.split(/\s+/);
  const names = [...(query.match(NAME) ?? [])];
  /** @param {string} word */
  const mnemonicsFor = (word) => keywords.get(word) ?? keywords.get(word.replace(/s$/, "")) ?? [];
  const suggested = words.flatMap(mnemonicsFor);

  /**
   * The first way in which an item matches, or -1, and its place among those that match that way.
   * @param {Item} item
   */
  function score(item) {
    const [name, kind, , summary, more] = item;
    const full = name.toLowerCase();
    // Without the module and arity of a function, or the dot and colon of a directive.
    const short = full.replace(/^.*::|\/\d*$|^\.|:$/g, "");
    const brief = `${full} ${kind} ${summary}`.toLowerCase();
    const text = `${brief} ${more.toLowerCase()}`;
    const mention = names.indexOf(full.replace(/:$/, ""));
    const suggestion = kind === "instruction" ? suggested.indexOf(name) : -1;
    /** @param {string} word */
    const describes = (word) => brief.includes(word) || (suggestion >= 0 && mnemonicsFor(word).includes(name));
    /** @type {[matches: boolean, order?: number][]} */
    const ways = [
      [full === query],
      [short === query],
      // A pasted finding.
      [kind === "rule" && query.includes(full)],
      // A pasted line of source.
      [mention >= 0 && /[%@*"'\d]/.test(query), mention],
      [suggestion >= 0 && words.every(describes), suggestion],
      [full.startsWith(query) || short.startsWith(query)],
      [words.every((word) => full.includes(word))],
      [words.every(describes)],
      [words.every((word) => text.includes(word))],
      [words.every((word) => full.includes(word.slice(0, STEM_LENGTH)))],
      [isTypo(query, short)],
      // Only part of the query, as in "how to spawn".
      [suggestion >= 0, suggestion],
      [mention >= 0, mention],
    ];
    const way = ways.findIndex(([matches]) => matches);
    return { item, way, order: ways[way]?.[1] ?? name.length };
  }

  return items
    .map(score)
    .filter(({ way }) => way >= 0)
    .sort((a, b) => a.way - b.way || a.order - b.order)
    .map(({ item }) => item);
}
