import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "./support/fixtures.js";
import { ROOT } from "./support/tapwire.js";

const MODELS = ["det", "rec"].map((part) => join(ROOT, `dist/models/PP-OCRv6_${part}_small.onnx`));
const CANVAS_TASK = "Open Canvas, tap Play and tap Mars";

test.skip(!MODELS.every(existsSync), "dist/ was built without the OCR models");

/** Serves the page as a deployment that has no models of its own. */
async function withoutOwnModels(page, baseURL) {
  await page.route(baseURL, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace('content="models/"', 'content=""') });
  });
}

async function choose(page, ui, files) {
  const chooser = page.waitForEvent("filechooser");
  await ui.button("Choose the files").click();
  await (await chooser).setFiles(files);
}

test("a task is done in the canvas app, and the models are downloaded once", async ({ ui, page, model }) => {
  let downloads = 0;
  page.on("request", (request) => (downloads += request.url().endsWith(".onnx")));
  await ui.openDemo();
  expect(downloads).toBe(0);
  await ui.start(CANVAS_TASK);
  await expect(ui.outcome).toContainText(/^Done/, { timeout: 90_000 });

  await ui.setModel(model.url);
  await ui.start("What is on the screen?");
  expect((await model.next()).screen).toContain('"You landed"');

  await ui.openDemo();
  await ui.start("Open the canvas");
  (await model.next()).reply({ action: "launch", app: "Canvas" });
  expect((await model.next()).screen).toContain('"High scores"');
  expect(downloads).toBe(2);
});

test("with no models the page says that OCR is off, and takes the user's files", async ({ ui, page, baseURL }) => {
  await withoutOwnModels(page, baseURL);
  await ui.openDemo();
  await ui.start("Open Settings");
  await expect(ui.outcome).toContainText(/^Done/);

  await ui.button("OCR is off").click();
  const part = page.getByRole("region", { name: "OCR" });
  await choose(page, ui, [{ name: "PP-OCRv6_det_small.onnx", mimeType: "", buffer: Buffer.from("not a model") }]);
  await expect(part).toContainText("is damaged or another version");
  await choose(page, ui, MODELS);
  await expect(part).toContainText("OCR is on");
  await expect(part.getByRole("progressbar")).toBeHidden();

  await ui.openDemo();
  await ui.start(CANVAS_TASK);
  await expect(ui.outcome).toContainText(/^Done/, { timeout: 90_000 });
});

test.describe("the CLI", () => {
  const tapwire = async (...args) => {
    const env = { ...process.env, TAPWIRE_HOME: test.info().outputPath("home"), TAPWIRE_MODELS: join(ROOT, "dist/models") };
    return (await promisify(execFile)(process.env.TAPWIRE_BIN, args, { env })).stdout;
  };

  test("does a task in the canvas app, and reads its screenshot", async () => {
    expect(JSON.parse(await tapwire("--demo", "run", CANVAS_TASK)).outcome).toBe("done");
    const picture = test.info().outputPath("screen.png");
    await tapwire("--demo", "screenshot", "--out", picture);
    expect(JSON.parse(await tapwire("ocr", picture)).lines.map((line) => line.text)).toContain("You landed");
    await tapwire("--demo", "tap", "--text", "Main menu", "--until", "text:High scores");
  });

  test("gives the web text of real screens as elements", async () => {
    const screens = join(ROOT, "../shared/recordings/screens");
    test.skip(!existsSync(screens), "../shared is absent");
    for (const name of ["chrome-help-05", "google-signin"]) {
      const files = ["--xml", join(screens, `${name}.xml`), "--image", join(screens, `${name}.png`)];
      const { elements } = JSON.parse(await tapwire("analyze", ...files));
      const words = elements.filter((it) => it.source === "ocr").flatMap((it) => it.text.split(" "));
      expect(words.length, name).toBeGreaterThan(15);
    }
  });
});

test("a browser that cannot run OCR says so, and downloads nothing for it", async ({ page, ui, usb }) => {
  await page.addInitScript(() => (WebAssembly.validate = () => false));
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await ui.openUsb(usb);
  await ui.button("OCR is off").click();
  await expect(page.getByRole("region", { name: "OCR" })).toContainText("SIMD");
  expect(requests.filter((url) => /ocr|onnx/.test(url))).toEqual([]);
});
