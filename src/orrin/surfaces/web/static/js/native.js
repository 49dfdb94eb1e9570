// The native model's learning curve, and the gates on its two jobs.

import { bar } from "./charts.js";
import { h, svg } from "./dom.js";
import { capital, day, number, percent } from "./format.js";
import { empty, meta, refresh, tag } from "./widgets.js";

const [WIDTH, HEIGHT] = [240, 60];
const REFRESH_MS = 2000;
let timer;

const kilobytes = (bytes) => `${number(Math.round(bytes / 1000))} kB`;

function curve(runs) {
  const levels = runs.map((run) => run.after);
  const [low, high] = [Math.min(...levels), Math.max(...levels)];
  const points = levels.map((level, index) => {
    const x = (WIDTH * (index + 0.5)) / levels.length;
    const y = HEIGHT * (high > low ? 0.1 + (0.8 * (high - level)) / (high - low) : 0.5);
    return `${x.toFixed(1)},${y.toFixed(1)}`;
  });
  const about = (run) =>
    `${run.after.toFixed(2)} on ${kilobytes(run.corpus_bytes)}, ${day(run.time)}`;
  const [first, last] = [about(runs[0]), about(runs.at(-1))];
  return h(
    "figure.gauge.curve",
    h(
      "figcaption",
      h("span", "Bits per byte on held-out text, by run"),
      h("strong", levels.at(-1).toFixed(2)),
    ),
    svg(
      "svg",
      {
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": `Learning curve, from ${first} to ${last}`,
      },
      svg("path.line", { d: `M${points.join(" ")}` }),
      svg("path.line.dots", { d: points.map((point) => `M${point}h0`).join("") }),
    ),
    h("p.axis", h("span", runs.length > 1 && first), h("span", last)),
  );
}

const job = (name, gate, measure) =>
  meta(name, gate.is_open ? tag("passes", "good") : tag("off"), measure);

export function nativeModel({ summary, model, training, runs }) {
  // A run makes no cycles, so nothing else would redraw its progress.
  clearTimeout(timer);
  if (training) timer = setTimeout(refresh, REFRESH_MS);
  const finished = runs.filter((run) => run.after !== null);
  const { surprise, completions } = model ?? {};
  return [
    training && h("p.measure", "Training", bar(training.share_done), percent(training.share_done)),
    !model && !training && empty(`${capital(summary.replaceAll("`", ""))}.`),
    finished.length > 0 && curve(finished),
    model &&
      h(
        ".jobs",
        job("Surprise", surprise, `AUC ${surprise.measured.toFixed(2)}, needs ${surprise.bar}`),
        job(
          "Completions",
          completions,
          `save ${percent(completions.measured)} of keys, need ${percent(completions.bar)}`,
        ),
      ),
  ];
}
