// Elements and sortable tables. The profile's strings only ever become text nodes, never markup.

/**
 * @template Row
 * @typedef {{title?: string, wide?: boolean, show: (row: Row) => (Node|string)[],
 *     key?: (row: Row) => number|string}} Column
 */

const ROWS_AT_A_TIME = 200;

/** @type {(id: string) => HTMLElement} */
function byId(id) {
  return document.getElementById(id);
}

/** @type {(tag: string, className: string, ...children: (Node|string)[]) => HTMLElement} */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @type {(className: string, label: string, action: () => void) => HTMLElement} */
function button(className, label, action) {
  const element = make("button", className, label);
  element.addEventListener("click", action);
  return element;
}

/** @type {(element: HTMLElement, action: () => void) => void} */
function onActivate(element, action) {
  element.tabIndex = 0;
  element.addEventListener("click", action);
  element.addEventListener("keydown", (event) => event.key === "Enter" && action());
}

/** @type {(amount: number, whole?: number) => HTMLElement} */
function shareBar(amount, whole) {
  const bar = make("span", "share", percent(amount, whole));
  bar.style.setProperty("--share", percent(amount, whole));
  return bar;
}

/** @type {(func: Func) => (Node|string)[]} */
function functionLabel(func) {
  const name = make("span", "", func.name);
  name.title = func.name;
  return [make("i", "swatch " + func.kind), name, make("span", "tag", origin(func))];
}

/** @template Row */
class Table {
  /**
   * @param {Column<Row>[]} columns Those with a key can be sorted by.
   * @param {Row[]} rows
   * @param {(row: Row) => void} [choose] Called when a row is clicked.
   */
  constructor(columns, rows, choose) {
    this.columns = columns;
    this.choose = choose;
    this.order = { column: null, sign: 1 };
    this.chosen = null;
    this.headings = columns.map((column) => this.heading(column));
    this.body = make("tbody", "");
    this.more = button("more", "", () => this.extend());
    const head = make("thead", "", make("tr", "", ...this.headings));
    head.hidden = !columns[0].title;
    this.element = make("div", "", make("table", "", head, this.body), this.more);
    this.setRows(rows);
  }

  /** @type {(column: Column<Row>) => HTMLElement} */
  heading(column) {
    const label = column.key ? button("", column.title, () => this.sortBy(column)) : column.title;
    return make("th", column.wide ? "wide" : "", label ?? "");
  }

  /** Names sort upwards first, and figures downwards. @type {(column: Column<Row>) => void} */
  sortBy(column) {
    const first = column.wide ? 1 : -1;
    this.order = { column, sign: this.order.column === column ? -this.order.sign : first };
    for (const heading of this.headings) heading.removeAttribute("aria-sort");
    const heading = this.headings[this.columns.indexOf(column)];
    heading.setAttribute("aria-sort", this.order.sign > 0 ? "ascending" : "descending");
    this.setRows(this.rows);
  }

  /** @type {(rows: Row[]) => void} */
  setRows(rows) {
    const { column, sign } = this.order;
    this.rows = [...rows];
    if (column) {
      const key = column.key;
      this.rows.sort((a, b) => (key(a) < key(b) ? -sign : key(a) > key(b) ? sign : 0));
    }
    this.body.replaceChildren();
    this.extend();
  }

  /** @type {() => void} */
  extend() {
    const shown = this.body.children.length;
    for (const row of this.rows.slice(shown, shown + ROWS_AT_A_TIME)) {
      const cells = this.columns.map((it) => make("td", it.wide ? "wide" : "", ...it.show(row)));
      const line = make("tr", row === this.chosen ? "chosen" : "", ...cells);
      if (this.choose) onActivate(line, () => this.choose(row));
      this.body.append(line);
    }
    const left = this.rows.length - this.body.children.length;
    this.more.hidden = left === 0;
    this.more.textContent = `Show more (${count(left)} left)`;
  }

  /** @type {(row: Row) => void} */
  mark(row) {
    this.chosen = row;
    this.body.querySelector(".chosen")?.classList.remove("chosen");
    this.body.children[this.rows.indexOf(row)]?.classList.add("chosen");
  }
}
