// The histogram of a function's call times.

/**
 * Both scales are logarithmic, so that one slow call in a million shows.
 * @type {(bars: Bar[]) => HTMLElement}
 */
function histogram(bars) {
  /** @type {(ns: number) => number} */
  const position = (ns) => Math.log(ns + 1);
  const [low, high] = [bars[0].low_ns, bars[bars.length - 1].high_ns];
  const span = position(high) - position(low) || 1;
  const most = Math.max(...bars.map((bar) => bar.calls));
  const plot = make("div", "histogram");
  for (const bar of bars) {
    const range = `${duration(bar.low_ns)} to ${duration(bar.high_ns)}`;
    const column = hinted(make("i", ""), `${counted(bar.calls, "call")}: ${range}`);
    column.style.left = percent(position(bar.low_ns) - position(low), span);
    column.style.width = percent(position(bar.high_ns) - position(bar.low_ns), span);
    column.style.height = percent(Math.log1p(bar.calls), Math.log1p(most));
    plot.append(column);
  }
  const labels = [duration(low), "log scales", duration(high)];
  return make("div", "", plot, make("div", "ends", ...labels.map((it) => make("span", "", it))));
}

/** @type {(func: Func) => Content[]} */
function describeSpread({ spread, p50_ns, p99_ns, slowest_ns }) {
  if (!spread?.length || (spread.length === 1 && spread[0].calls === 1)) return [];
  const marks = [
    p50_ns && "p50 " + duration(p50_ns),
    p99_ns && "p99 " + duration(p99_ns),
    slowest_ns && "slowest " + duration(slowest_ns),
  ];
  const caption = make("p", "soft", marks.filter(Boolean).join(DOT));
  return [make("h3", "", "Elapsed time of a call"), histogram(spread), caption];
}
