// A table that shows a window on any number of rows. It is one stop for Tab, and the arrow keys
// move within it.

/**
 * A `wide` column holds names, and a column with a `key` can be sorted by.
 * @template Row
 * @typedef {{title: string, hint?: string, wide?: boolean, show: (row: Row) => Content[],
 *     key?: (row: Row) => number | string}} Column
 */

/**
 * `choose` is called on a click or Enter. With `eager`, the arrow keys choose too. `page` is how
 * many rows are added at a time. `empty` may say why there are none.
 * @template Row
 * @typedef {{id: string, label: string, columns: Column<Row>[], sortedBy?: string, page?: number,
 *     eager?: boolean, empty?: () => string, choose?: (row: Row, gesture: string) => void,
 *     decorate?: (row: Row, element: HTMLElement) => void}} TableLayout
 */

const ROWS_A_PAGE_KEY = 10;

/** @type {(keys: (number | string)[], up: boolean) => number[]} */
function sortedIndexes(keys, up) {
  const sign = up ? 1 : -1;
  const indexes = keys.map((_, i) => i);
  if (typeof keys[0] === "string")
    return indexes.sort((a, b) => (keys[a] < keys[b] ? -sign : keys[a] === keys[b] ? 0 : sign));
  const numbers = new Float64Array(/** @type {number[]} */ (keys));
  return indexes.sort((a, b) =>
    numbers[a] < numbers[b] ? -sign : numbers[a] > numbers[b] ? sign : 0,
  );
}

/** @template Row */
class Table {
  /** @param {TableLayout<Row>} layout */
  constructor(layout) {
    this.layout = layout;
    this.page = layout.page ?? 50;
    /** @type {Row[]} */
    this.rows = [];
    this.first = 0;
    this.cursor = NONE;
    this.chosen = NONE;
    this.headings = layout.columns.map((column) => this.heading(column));
    this.body = make("tbody", "");
    const head = make("thead", "", make("tr", "", ...this.headings));
    this.grid = make("table", layout.choose ? "choosing" : "", head, this.body);
    Object.assign(this.grid, { id: layout.id + "-table", tabIndex: 0 });
    this.grid.setAttribute("role", "grid");
    this.grid.setAttribute("aria-label", layout.label);
    this.earlier = button("more", "", () => this.extend(this.first - this.page, this.end));
    this.later = button("more", "", () => this.extend(this.first, this.end + this.page));
    this.remark = make("p", "empty");
    this.element = make("div", "", this.earlier, this.grid, this.later, this.remark);

    this.body.addEventListener("click", (event) => {
      const line = /** @type {Element} */ (event.target).closest("tr");
      // A drag across text is meant to copy it.
      if (!line || (getSelection()?.containsNode(line, true) && !getSelection()?.isCollapsed))
        return;
      this.moveTo(this.first + line.sectionRowIndex);
      this.activate("");
    });
    onKeys(this.grid, {
      ArrowDown: () => this.step(1),
      ArrowUp: () => this.step(-1),
      PageDown: () => this.step(ROWS_A_PAGE_KEY),
      PageUp: () => this.step(-ROWS_A_PAGE_KEY),
      Home: () => this.step(-Infinity),
      End: () => this.step(Infinity),
      Enter: () => this.activate(""),
    });
  }

  /** @returns {number} The index after the last row that is shown. */
  get end() {
    return this.first + this.body.children.length;
  }

  /** @type {(column: Column<Row>) => HTMLElement} */
  heading(column) {
    const label = column.key ? button("", column.title, () => this.sortBy(column)) : column.title;
    return hinted(make("th", column.wide ? "wide" : "", label), column.hint ?? "");
  }

  /** @type {() => {column: Column<Row> | undefined, up: boolean}} */
  order() {
    const { id, columns, sortedBy } = this.layout;
    const entry = selection.sort.split(" ").find((it) => it.startsWith(id + "."));
    const [, title, way] = entry?.replaceAll("_", " ").split(".") ?? [id, sortedBy];
    return { column: columns.find((it) => it.key && it.title === title), up: way === "up" };
  }

  /** Names sort upwards first, and figures downwards. @type {(column: Column<Row>) => void} */
  sortBy(column) {
    const { id } = this.layout;
    const now = this.order();
    const up = now.column === column ? !now.up : column.wide;
    const others = selection.sort.split(" ").filter((it) => it && !it.startsWith(id + "."));
    const entry = `${id}.${column.title.replaceAll(" ", "_")}.${up ? "up" : "down"}`;
    select({ sort: [...others, entry].join(" ") });
    if (this.first > 0) this.extend(0, this.page);
    this.element.closest(".scroll")?.scrollTo(0, 0);
  }

  /** @type {(rows: Row[]) => void} */
  setRows(rows) {
    const { column, up } = this.order();
    this.headings.forEach((heading, i) => {
      if (this.layout.columns[i] !== column) heading.removeAttribute("aria-sort");
      else heading.setAttribute("aria-sort", up ? "ascending" : "descending");
    });
    this.rows = column?.key ? sortedIndexes(rows.map(column.key), up).map((i) => rows[i]) : rows;
    this.cursor = this.chosen = NONE;
    const narrowed = selection.search
      ? "Nothing here matches the search."
      : "The chosen threads have none.";
    this.remark.textContent = rows.length > 0 ? "" : this.layout.empty?.() || narrowed;
    this.extend(0, this.page);
  }

  /** @type {(row: Row) => HTMLElement} */
  line(row) {
    const cells = this.layout.columns.map((it) =>
      make("td", it.wide ? "wide" : "", ...it.show(row)),
    );
    const line = make("tr", "", ...cells);
    this.layout.decorate?.(row, line);
    return line;
  }

  /** Shows the rows in this range. @type {(first: number, end: number) => void} */
  extend(first, end) {
    const focused = document.activeElement;
    this.first = Math.max(first, 0);
    this.body.replaceChildren(...this.rows.slice(this.first, end).map((row) => this.line(row)));
    const left = this.rows.length - this.end;
    this.earlier.textContent = `Show earlier rows (${count(this.first)} above)`;
    this.later.textContent = `Show more (${count(left)} left)`;
    this.earlier.hidden = this.first === 0;
    this.later.hidden = left === 0;
    if ([this.earlier, this.later].some((it) => it === focused && it.hidden))
      this.grid.focus({ preventScroll: true });
    this.paint();
  }

  /** @type {() => void} */
  paint() {
    this.body.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    this.body.children[this.chosen - this.first]?.setAttribute("aria-selected", "true");
    setCursor(this.grid, this.body.children[this.cursor - this.first]);
  }

  /** Scrolls only the table's own panel. @type {(index: number, centre?: boolean) => void} */
  moveTo(index, centre = false) {
    this.cursor = index;
    const first = Math.max(index - Math.floor(this.page / 2), 0);
    if (index !== NONE && (index < this.first || index >= this.end))
      this.extend(first, first + this.page);
    this.paint();
    const row = this.body.children[index - this.first]?.getBoundingClientRect();
    const panel = this.element.closest(".scroll");
    if (!row || !panel) return;
    const { top: panelTop } = panel.getBoundingClientRect();
    const top = Math.max(panelTop, this.headings[0].getBoundingClientRect().bottom);
    const bottom = panelTop + panel.clientHeight;
    panel.scrollTop += centre
      ? (row.top + row.bottom - top - bottom) / 2
      : Math.min(row.top - top, Math.max(row.bottom - bottom, 0));
  }

  /** @type {(rows: number) => void} */
  step(rows) {
    this.moveTo(Math.min(Math.max(this.cursor + rows, 0), this.rows.length - 1));
    if (this.layout.eager) this.activate(this.layout.id);
    reveal(this.body.querySelector(".cursor td"));
  }

  /** @type {(gesture: string) => void} */
  activate(gesture) {
    if (this.cursor !== NONE) this.layout.choose?.(this.rows[this.cursor], gesture);
  }

  /**
   * Marks a row that passes the test, the cursor's if it does, and scrolls to it.
   * @type {(test: (row: Row) => boolean, centre?: boolean) => void}
   */
  mark(test, centre = false) {
    const stays = this.cursor !== NONE && test(this.rows[this.cursor]);
    this.chosen = stays ? this.cursor : this.rows.findIndex(test);
    if (this.chosen === NONE) this.paint();
    else this.moveTo(this.chosen, centre && !stays);
  }
}

/**
 * Returns a column of numbers that can be sorted by. A row with no number is blank, and sorts last.
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number | null | undefined} figure
 * @param {(value: number) => string} [spell]
 * @returns {Column<Row>}
 */
function figureColumn(title, figure, spell = duration, hint = "") {
  /** @type {(value: number | null | undefined) => Content[]} */
  const cell = (value) => (typeof value === "number" ? [spell(value)] : []);
  return { title, hint, key: (row) => figure(row) ?? -1, show: (row) => cell(figure(row)) };
}

/**
 * Makes the table a tab's view. It asks for its rows again whenever one of the parts changes.
 * @template Row
 * @param {HTMLElement} panel
 * @param {Part[]} parts
 * @param {() => Row[]} rows
 * @param {TableLayout<Row> & {isChosen?: (row: Row) => boolean}} layout
 * @returns {() => void}
 */
function tableView(panel, parts, rows, layout) {
  const table = new Table(layout);
  const fill = derived(parts, () => table.setRows(rows()));
  panel.append(table.element);
  return () => {
    fill();
    if (layout.isChosen) table.mark(layout.isChosen);
  };
}
