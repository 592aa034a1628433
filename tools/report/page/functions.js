// The table of functions.

/** @type {(func: number) => ?number} */
function costPerCall(func) {
  const { total, calls } = figures().functions;
  return calls[func] && total[func] && !functions[func].patched ? total[func] / calls[func] : null;
}

/** @type {(func: number, which: "self"|"total") => string} */
function functionCost(func, which) {
  return about(estimatesOf(func)[which], cost(figures().functions[which][func]));
}

/** @type {(func: number) => boolean} */
function isLowerBound(func) {
  return functions[func].patched || profile.cut_short;
}

/** @type {(func: number, calls: number) => string} */
function callCount(func, calls) {
  if (!calls) return "";
  return isLowerBound(func)
    ? AT_LEAST + count(calls)
    : about(estimatesOf(func).calls, count(calls));
}

/** @type {(title: string, which: "self"|"total", hint: string) => Column<number>} */
function costColumn(title, which, hint) {
  return {
    title,
    hint,
    key: (func) => figures().functions[which][func],
    show: (func) => [functionCost(func, which), shareBar(figures().functions[which][func])],
  };
}

/** @type {(title: string, field: "p99_ns"|"slowest_ns", hint: string) => Column<number>[]} */
function elapsedColumn(title, field, hint) {
  /** Call times are not kept by thread or rank. @type {(func: number) => ?number | undefined} */
  const time = (func) => (figures().partial[func] ? null : functions[func][field]);
  return functions.some((func) => func[field]) ? [figureColumn(title, time, duration, hint)] : [];
}

/** @type {(panel: HTMLElement) => () => void} */
function functionsView(panel) {
  const rows = () => figures().listed.filter(isFound);
  return tableView(panel, ROW_PARTS, rows, {
    id: "functions",
    label: "Functions",
    isChosen: (func) => func === chosenFunction(),
    sortedBy: "Self",
    eager: true,
    choose: openFunction,
    columns: [
      { title: "Function", wide: true, key: (func) => functions[func].name, show: functionLabel },
      costColumn("Self", "self", "Its own code. A ~ marks an estimate from samples."),
      costColumn("Total", "total", "With everything that it called"),
      {
        title: "Calls",
        key: (func) => figures().functions.calls[func],
        show: (func) => [callCount(func, figures().functions.calls[func])],
      },
      {
        title: "Per call",
        key: (func) => costPerCall(func) ?? -1,
        show: (func) => {
          const each = costPerCall(func);
          const { total, calls } = estimatesOf(func);
          return each === null ? [] : [about(total || calls, cost(each))];
        },
      },
      ...elapsedColumn("p99", "p99_ns", "The elapsed time that 99% of its calls keep within"),
      ...elapsedColumn("Slowest", "slowest_ns", "The elapsed time of its longest call"),
    ],
  });
}
