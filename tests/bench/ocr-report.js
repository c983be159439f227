// Prints a table of the runs in RESULTS, against the one named ppu.
// Usage: node ocr-report.js SCORE_PROGRAM RESULTS
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const [score, results] = process.argv.slice(2);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const sum = (values) => values.reduce((total, value) => total + value, 0);

function figures(run, name) {
  const folder = path.join(results, run);
  return fs.readdirSync(folder).map((file) => JSON.parse(fs.readFileSync(path.join(folder, file)))[name]);
}

function row(run) {
  const [ms, peer] = [figures(run, "ms"), figures("ppu", "ms")];
  const times = {
    "median ms": Math.round(median(ms)),
    "x by median": Number((median(peer) / median(ms)).toFixed(2)),
    "x by total": Number((sum(peer) / sum(ms)).toFixed(2)),
  };
  // A fused run leaves out the very labels that are scored.
  if (run !== "fused") {
    const { recall, chars } = JSON.parse(execFileSync(score, [path.join(results, run)]));
    Object.assign(times, { recall, chars });
  }
  if (run === "ppu") return times;
  const longest = Math.max(...figures(run, "longestTask"));
  return {
    ...times,
    "unchanged ms": Number(median(figures(run, "unchangedMs")).toFixed(1)),
    "first read ms": Math.round(figures(run, "firstMs")[0]),
    "longest task ms": longest || "< 50",
  };
}

console.table(Object.fromEntries(fs.readdirSync(results).map((run) => [run, row(run)])));
