// A comparison: the flame graph's colours, and the table of changes.

/** A path whose cost grew or shrank by this share of the larger side has the full colour. */
const FULL_COLOUR = 0.5;

/** @type {(frame: Frame) => {before: number, after: number}} */
function changeOf({ path }) {
  if (diff && path === NONE) return { before: diff.before.total, after: diff.after.total };
  return { before: columns.changes.before[path], after: columns.changes.after[path] };
}

/** Returns the change, in words. @type {(element: HTMLElement, frame: Frame) => string} */
function colourByChange(element, frame) {
  const { before, after } = changeOf(frame);
  const size = Math.abs(after - before) / (Math.max(before, after) || 1);
  element.className = "frame " + (after > before ? "grew" : "shrank");
  element.style.setProperty("--calm", String(Math.min(size / FULL_COLOUR, 1)));
  element.style.removeProperty("--shade");
  return growth(before, after);
}

/** @type {(frame: Frame) => Content} */
function describeChange(frame) {
  if (!diff) return "";
  const { before, after } = changeOf(frame);
  return make(
    "div",
    "",
    `A run: ${cost(before)} \u2192 ${cost(after)}${DOT}${growth(before, after)}`,
  );
}

/** @type {(panel: HTMLElement) => () => void} */
function changesView(panel) {
  /** @type {(func: number) => string} */
  const stemOf = (func) =>
    `${columns.strings[columns.functions.stem[func]]}\n${libraryOf(functions[func])}`;
  const costliest = new Map([...functions.keys()].reverse().map((func) => [stemOf(func), func]));
  /** @type {(change: Change) => string} */
  const keyOf = (it) => `${it.name}\n${it.library ?? ""}`;
  /** @type {(change: Change) => number} */
  const functionOf = (it) => costliest.get(keyOf(it)) ?? NONE;
  /** @type {(change: Change) => number} */
  const added = (it) => (it.after?.self ?? 0) - (it.before?.self ?? 0);
  /** @type {(change: Change) => boolean} */
  const found = (it) => (it.after ? isFound(functionOf(it)) : searchTest()(it.name.toLowerCase()));
  const rows = () => diff?.functions.filter(found).sort((a, b) => a.rank - b.rank) ?? [];
  /** @type {(title: string, side: "before"|"after") => Column<Change>} */
  const callsColumn = (title, side) => ({
    title,
    key: (it) => it[side]?.calls ?? -1,
    show: ({ [side]: it }) => [it ? (it.calls_at_least ? AT_LEAST : "") + count(it.calls) : ""],
  });
  return tableView(panel, ROW_PARTS, rows, {
    id: "changes",
    label: "Changes",
    isChosen: (it) => chosenFunction() !== NONE && stemOf(chosenFunction()) === keyOf(it),
    eager: true,
    choose: (change, gesture) => change.after && openFunction(functionOf(change), gesture),
    columns: [
      {
        title: "Function",
        wide: true,
        key: (it) => it.name,
        show: (it) => [
          hinted(make("span", "name", it.name), it.name),
          make("span", "tag", it.library ?? ""),
        ],
      },
      figureColumn("Before", (it) => it.before?.self, cost, "Self cost, in the mean run"),
      figureColumn("After", (it) => it.after?.self, cost, "Self cost, in the mean run"),
      {
        title: "Change",
        hint: "A * marks a change beyond the noise",
        key: added,
        show: (it) => {
          const amount = (added(it) < 0 ? "\u2212" : "+") + cost(Math.abs(added(it)));
          return [it.significant ? make("b", "", "* " + amount) : make("span", "soft", amount)];
        },
      },
      {
        title: "%",
        show: (it) => [it.after ? growth(it.before?.self ?? 0, it.after.self) : "gone"],
      },
      { title: "Noise", key: (it) => it.noise, show: (it) => ["\u00b1" + cost(it.noise)] },
      callsColumn("Calls before", "before"),
      callsColumn("Calls after", "after"),
    ],
  });
}
