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
  const read = ({ width, height, data }, boxes) =>
    new Promise((resolve, reject) => {
      if (!worker) {
        worker = new Worker("ocr/start-ocr.js");
        const copies = models.map((model) => model.slice(0));
        worker.postMessage([0, "start", [...copies, workers]], copies);
      }
      worker.onerror = (event) => reject(new Error(event.message));
      worker.onmessage = ({ data: [, succeeded, value] }) =>
        succeeded ? resolve(JSON.parse(value)) : reject(new Error(value));
      const { buffer } = data.slice();
      worker.postMessage([++id, "read", [width, height, buffer, JSON.stringify(boxes)]], [buffer]);
    });

  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const decode = async (file) => {
    const bitmap = await createImageBitmap(new Blob([file]));
    Object.assign(context.canvas, { width: bitmap.width, height: bitmap.height });
    context.drawImage(bitmap, 0, 0);
    bitmap.close();
    return context.getImageData(0, 0, context.canvas.width, context.canvas.height);
  };

  // Tasks that the debugger starts are not reported as long, so each read gets one of its own.
  const nextTask = () => new Promise((resolve) => setTimeout(resolve));
  window.measure = async (index, boxes) => {
    const file = await bytes(`picture/${index}`);
    worker?.postMessage([0, "forget", []]);
    const began = performance.now();
    const frame = await decode(file);
    await nextTask();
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
