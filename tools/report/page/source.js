// The hottest lines, and annotated source.

/**
 * As in the text, `self` includes the functions without hooks that the line calls.
 * @typedef {{file: string, line: number}} Place
 * @typedef {Place & {func: number, self: number, inlined: number}} Line
 * @typedef {Line & {text: string, skipped: number}} ListedLine
 */

const sourceByFile = new Map(profile.sources.map((source) => [source.file, source]));

/** @type {(line: Line) => number} */
function lineTotal(line) {
  return line.self + line.inlined;
}

/** One for each function on each line, costliest first. @type {() => Line[]} */
const sampledLines = derived(SCOPE, () => {
  const { lines, strings } = columns;
  const merged = whyNoLines()
    ? []
    : mergeThreads(lines, ["file", "line", "func"], ["self", "inlined"]);
  return merged.map((it) => ({ ...it, file: strings[it.file] })).sort((a, b) => b.self - a.self);
});

/** @type {() => ?Place} */
function chosenPlace() {
  const given = /^(.*):(\d+)$/s.exec(selection.line);
  if (given) return { file: given[1], line: Number(given[2]) };
  return detailedFunction() === NONE ? null : placeOf(detailedFunction());
}

/** @type {(line: Line) => void} */
function chooseLine({ func, file, line }) {
  chooseFunction(func === NONE ? detailedFunction() : func, {
    tab: "source",
    line: `${file}:${line}`,
  });
  reveal(document.querySelector("#source [aria-selected] td"));
}

/** @type {Column<Line>} */
const LINE_SELF = {
  title: "Self",
  hint: "From samples. It includes the library functions that the line calls, but not profiled ones.",
  show: (it) => (it.self ? [cost(it.self), shareBar(it.self)] : []),
};

/** @type {() => string} */
function whyNoLines() {
  if (chosenMetric() === "wait") return "Lines come from samples, which do not see waiting.";
  if (chosenGroup() !== NONE) return "Lines are not kept by rank.";
  if (diff) return "A comparison has no costs of lines.";
  return columns.lines.line.length
    ? ""
    : "For costs of lines, build with -g and run with MCOUNTX_LINES=1.";
}

/** @type {(panel: HTMLElement) => () => void} */
function linesView(panel) {
  const rows = () => sampledLines().filter((line) => line.self && isFound(line.func));
  return tableView(panel, ROW_PARTS, rows, {
    id: "lines",
    label: "Lines",
    sortedBy: "Self",
    empty: whyNoLines,
    choose: chooseLine,
    columns: [
      {
        title: "Line",
        show: (it) => [hinted(make("span", "place", `${baseName(it.file)}:${it.line}`), it.file)],
      },
      { title: "Function", wide: true, show: (it) => functionLabel(it.func) },
      { ...LINE_SELF, key: (it) => it.self },
    ],
  });
}

/**
 * The lines that have text or costs, or start a function.
 * @type {(file: string) => ListedLine[]}
 */
function listFile(file) {
  /** @type {Map<number, ListedLine>} */
  const listed = new Map();
  /** @type {(line: number) => ListedLine} */
  const rowAt = (line) => {
    const blank = { file, line, func: NONE, self: 0, inlined: 0, text: "", skipped: 0 };
    if (!listed.has(line)) listed.set(line, blank);
    return listed.get(line) ?? blank;
  };
  for (const { line, text } of sourceByFile.get(file)?.lines ?? []) rowAt(line).text = text;
  for (const sampled of sampledLines().filter((it) => it.file === file)) {
    const row = rowAt(sampled.line);
    if (row.func === NONE) row.func = sampled.func;
    row.self += sampled.self;
    row.inlined += sampled.inlined;
  }
  functions.forEach((func, index) => {
    if (func.file === file && func.line && rowAt(func.line).func === NONE)
      rowAt(func.line).func = index;
  });
  const rows = [...listed.values()].sort((a, b) => a.line - b.line);
  rows.forEach((row, i) => (row.skipped = row.line - 1 - (rows[i - 1]?.line ?? 0)));
  return rows;
}

/** @type {(panel: HTMLElement) => () => void} */
function sourceView(panel) {
  let hottest = 0;
  /** @type {Table<ListedLine>} */
  const table = new Table({
    id: "source",
    label: "Source",
    page: 200,
    choose: (/** @type {ListedLine} */ line) => chooseLine(line),
    columns: [
      {
        title: "+Inlined",
        hint: "With the code that was inlined here",
        show: (it) => [it.inlined ? cost(lineTotal(it)) : ""],
      },
      /** @type {Column<ListedLine>} */ (LINE_SELF),
      { title: "Line", show: (it) => [make("span", "soft", String(it.line))] },
      {
        title: "",
        wide: true,
        show: (it) => [
          it.skipped
            ? make("div", "skipped", counted(it.skipped, "line") + " not in this page")
            : "",
          make("span", "code", it.text),
        ],
      },
    ],
    decorate: (row, element) => {
      element.classList.toggle("gap", row.skipped > 0);
      if (lineTotal(row))
        element.style.setProperty("--warmth", String(0.06 + (0.3 * lineTotal(row)) / hottest));
    },
  });
  const title = make("h2", "");
  panel.append(title, table.element);

  let shown = { file: "", lines: sampledLines() };
  return () => {
    const place = chosenPlace();
    table.element.hidden = !place;
    if (!place) {
      const built = functions[detailedFunction()]?.kind === "profiled";
      const why = built
        ? "This function has no file and line: they need -g."
        : "No line of the program is known for this row.";
      title.replaceChildren(make("span", "tag", why));
      return;
    }
    const { file, line } = place;
    const remark = sourceByFile.has(file) ? whyNoLines() : "Its text could not be read.";
    title.replaceChildren(make("span", "tag", remark), hinted(make("span", "", file), file));
    if (file !== shown.file || sampledLines() !== shown.lines) {
      shown = { file, lines: sampledLines() };
      const rows = listFile(file);
      hottest = rows.reduce((most, row) => Math.max(most, lineTotal(row)), 0);
      table.setRows(rows);
    }
    table.mark((row) => row.line === line, true);
  };
}
