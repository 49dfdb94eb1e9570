// The native model's learning curve, and the gates on its two jobs.

import { bar } from "./charts.js";
import { h } from "./dom.js";
import { capital, day, number, percent } from "./format.js";
import { figure, plot } from "./plots.js";
import { empty, meta, refresh, tag } from "./widgets.js";

const MARGIN = 3600;
const REFRESH_MS = 2000;
let timer;

const kilobytes = (bytes) => `${number(Math.round(bytes / 1000))} kB`;

function curve(runs) {
  const about = (run) =>
    `${run.after.toFixed(2)} on ${kilobytes(run.corpus_bytes)}, ${day(run.time)}`;
  const times = runs.map((run) => Date.parse(run.time) / 1000);
  const drawn = plot("learning curve", {
    label: `Learning curve, from ${about(runs[0])} to ${about(runs.at(-1))}`,
    times,
    start: times[0] - MARGIN,
    end: times.at(-1) + MARGIN,
    lines: [{ name: "Bits per byte", values: runs.map((run) => run.after) }],
    format: (bits) => bits.toFixed(2),
  });
  const last = runs.at(-1);
  return figure(
    "Bits per byte on held-out text, by run",
    last.after.toFixed(2),
    drawn,
    about(last),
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
