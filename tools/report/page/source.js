// Annotated source, and beside it the hottest lines.

const MAX_HOT_LINES = 40;

/** @type {Map<string, Source>} */
const sourceByFile = new Map(profile.sources.map((source) => [source.file, source]));

/** The lines whose source is in the page, hottest first. @type {Line[]} */
const listedLines = profile.lines.filter((line) => sourceByFile.has(line.file));

/** @type {Map<string, HTMLElement>} */
const sourceRows = new Map();

/** @type {(line: SourceLine, hottest: number) => HTMLElement} */
function sourceRow(line, hottest) {
  const row = make(
    "tr",
    "",
    make("td", "", line.total ? percent(line.total) : ""),
    make("td", "", line.total ? cost(line.total) : ""),
    make("td", "", line.self ? cost(line.self) : ""),
    make("td", "soft", String(line.line)),
    make("td", "code", line.text),
  );
  if (line.total) row.style.setProperty("--warmth", String(0.06 + (0.4 * line.total) / hottest));
  return row;
}

/** @type {(source: Source, hottest: number) => HTMLElement} */
function sourceListing(source, hottest) {
  const titles = ["Share", "With inlined", "Self", "Line", ""].map((it) => make("th", "", it));
  const body = make("tbody", "");
  source.lines.forEach((line, i) => {
    const row = sourceRow(line, hottest);
    if (i > 0 && source.lines[i - 1].line !== line.line - 1) row.classList.add("gap");
    sourceRows.set(`${line.line}:${source.file}`, row);
    body.append(row);
  });
  const table = make("table", "", make("thead", "", make("tr", "", ...titles)), body);
  return make("section", "", make("h2", "", source.file), table);
}

/** @type {(line: Line) => void} */
function showLine(line) {
  showTab("source");
  const listing = byId("listing");
  const row = sourceRows.get(`${line.line}:${line.file}`);
  listing.querySelector(".chosen")?.classList.remove("chosen");
  if (!row) return;
  row.classList.add("chosen");
  const offset = row.getBoundingClientRect().top - listing.getBoundingClientRect().top;
  listing.scrollTop += offset - listing.clientHeight / 2;
}

/** @type {() => void} */
function buildSource() {
  if (profile.sources.length === 0) {
    const advice = "No source to show. Build with -g, and run with MCOUNTX_LINES=1.";
    byId("source").className = "panel";
    byId("source").replaceChildren(make("p", "empty", advice));
    return;
  }
  const lines = profile.sources.flatMap((source) => source.lines);
  const hottest = lines.reduce((most, line) => Math.max(most, line.total), 0);
  for (const source of profile.sources) byId("listing").append(sourceListing(source, hottest));

  /** @type {Column<Line>[]} */
  const columns = [
    {
      wide: true,
      show: (it) => [
        `${baseName(it.file)}:${it.line}`,
        make("span", "tag", profile.functions[it.function].name),
      ],
    },
    { show: (it) => [shareBar(it.self)] },
  ];
  const table = new Table(columns, listedLines.slice(0, MAX_HOT_LINES), showLine);
  byId("hot-lines").append(make("h3", "", "Hottest lines"), table.element);
}
