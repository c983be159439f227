// Times the page's OCR workers in Chromium, and writes results as the yardstick's `score` reads them.
// Usage: node ocr.js WORKER_FOLDER MODELS_FOLDER EXPLAINED_JSON RESULTS RUN...
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { chromium } from "@playwright/test";

const RUNS = { whole: {}, "one-worker": { workers: 1 }, fused: { fused: true } };
const TYPES = { ".js": "text/javascript", ".wasm": "application/wasm" };

const [workerFolder, models, explainedFile, results, ...runs] = process.argv.slice(2);
const explained = JSON.parse(fs.readFileSync(explainedFile));
const pictures = Object.keys(explained);
const files = new Map([
  ["/det", path.join(models, "PP-OCRv6_det_small.onnx")],
  ["/rec", path.join(models, "PP-OCRv6_rec_small.onnx")],
  ...fs.readdirSync(workerFolder).map((name) => [`/ocr/${name}`, path.join(workerFolder, name)]),
  ...pictures.map((file, index) => [`/picture/${index}`, file]),
]);

// Runs in the page, and asks as src/ocr/reader.rs does.
async function start(workers) {
  const bytes = async (url) => (await fetch(url)).arrayBuffer();
  const models = [await bytes("det"), await bytes("rec")];
  let longestTask = 0;
  let id = 0;
  new PerformanceObserver((list) => {
    for (const task of list.getEntries()) longestTask = Math.max(longestTask, task.duration);
  }).observe({ type: "longtask" });

  let worker;
  const copy = (model) => new Promise((resolve) => setTimeout(resolve, 0, model.slice(0)));
  const read = async ({ width, height, data }, boxes) => {
    if (!worker) {
      const copies = [await copy(models[0]), await copy(models[1])];
      worker = new Worker("ocr/start-ocr.js");
      worker.postMessage([0, "start", [...copies, workers]], copies);
    }
    return new Promise((resolve, reject) => {
      worker.onerror = (event) => reject(new Error(event.message));
      worker.onmessage = ({ data: [, succeeded, value] }) =>
        succeeded ? resolve(JSON.parse(value)) : reject(new Error(value));
      const { buffer } = data.slice();
      worker.postMessage([++id, "read", [width, height, buffer, JSON.stringify(boxes)]], [buffer]);
    });
  };

  // The page's frames arrive decoded. So decoding is timed, but kept off the thread that is watched.
  const decodeInWorker = async ({ data: file }) => {
    const bitmap = await createImageBitmap(new Blob([file]));
    const { width, height } = bitmap;
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    context.drawImage(bitmap, 0, 0);
    bitmap.close();
    const { data } = context.getImageData(0, 0, width, height);
    postMessage({ width, height, data }, [data.buffer]);
  };
  const decoder = new Worker(URL.createObjectURL(new Blob([`onmessage = ${decodeInWorker}`])));
  const decode = (file) =>
    new Promise((resolve) => {
      decoder.onmessage = ({ data }) => resolve(data);
      decoder.postMessage(file, [file]);
    });

  window.measure = async (index, boxes) => {
    const file = await bytes(`picture/${index}`);
    worker?.postMessage([0, "forget", []]);
    const began = performance.now();
    const frame = await decode(file);
    const lines = await read(frame, boxes);
    const ended = performance.now();
    await read(frame, boxes);
    return { ms: ended - began, unchangedMs: performance.now() - ended, lines, longestTask };
  };
}

const server = http.createServer(({ url }, response) => {
  if (url === "/") return response.setHeader("content-type", "text/html").end();
  if (!files.has(url)) return response.writeHead(404).end();
  response.setHeader("content-type", TYPES[path.extname(url)] ?? "application/octet-stream");
  fs.createReadStream(files.get(url)).pipe(response);
});
await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
try {
  for (const run of runs) {
    const { workers, fused } = RUNS[run];
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    await page.evaluate(start, workers);
    const measure = (index) =>
      page.evaluate((it) => window.measure(...it), [index, fused ? explained[pictures[index]] : []]);
    // The peer is warmed with the first picture too.
    const firstMs = (await measure(0)).ms;
    fs.mkdirSync(path.join(results, run), { recursive: true });
    for (const [index, picture] of pictures.entries()) {
      const result = { ...(await measure(index)), firstMs };
      for (const line of result.lines) line.bounds = [...line.bounds.min, ...line.bounds.max];
      const file = path.join(results, run, `${path.parse(picture).name}.json`);
      fs.writeFileSync(file, JSON.stringify(result));
    }
    await page.close();
  }
} finally {
  await browser.close();
  server.close();
}
