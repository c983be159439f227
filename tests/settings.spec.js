import { expect, test, userInterface } from "./support/fixtures.js";

const KEY = "tapwire.settings";
const saved = (page) => page.evaluate((key) => localStorage.getItem(key), KEY);

test("settings are saved as they are edited, and Escape closes them", async ({ ui, page }) => {
  const values = { "Base URL": "http://localhost:9/v1/", "API key": "test-key", Model: "autoglm-phone", "Max steps": "12" };
  await page.goto("./");
  await ui.openSection("Prompt and replies");
  await ui.openSection("Runs and notes");
  await expect(ui.field("Dialect")).toHaveValue("");
  await ui.field("Dialect").selectOption("mobilerun_xml");
  for (const [name, value] of Object.entries(values)) await ui.field(name).fill(value);

  await page.reload();
  await ui.openSection("Prompt and replies");
  await ui.openSection("Runs and notes");
  for (const [name, value] of Object.entries(values)) await expect(ui.field(name)).toHaveValue(value);
  await expect(ui.field("Dialect")).toHaveValue("mobilerun_xml");
  await page.keyboard.press("Escape");
  await expect(ui.field("Base URL")).toBeHidden();
  await expect(ui.button("Model settings")).toBeFocused();
});

test("a value that cannot be used is explained beside its field", async ({ ui, page }) => {
  await page.goto("./");
  await ui.openSection("Runs and notes");
  await ui.field("Max steps").fill("0");
  await ui.field("Base URL").fill("ftp://localhost");
  await ui.field("Base URL").blur();
  await expect(ui.field("Max steps")).toHaveAccessibleDescription(/from 1 to/);
  await expect(ui.field("Base URL")).toHaveAccessibleDescription(/must start with https/);
  expect(JSON.parse(await saved(page)).settings.maxSteps).toBe(50);
});

for (const [kind, value] of [["newer", '{"version":99}'], ["cannot be read", "{oops"]]) {
  test(`saved settings are replaced only on request: ${kind}`, async ({ ui, page }) => {
    await page.addInitScript(([key, text]) => localStorage.setItem(key, text), [KEY, value]);
    await page.goto("./");
    await ui.button("Model settings").click();
    await ui.field("Model").fill("test-model");
    await expect(page.getByRole("alert")).toContainText(kind);
    expect(await saved(page)).toBe(value);
    await ui.button("Replace them with these").click();
    expect(await saved(page)).toContain("test-model");
  });
}

test("two tabs keep each other's edits", async ({ ui, page, context }) => {
  const other = await context.newPage();
  const second = userInterface(other);
  await Promise.all([page.goto("./"), other.goto("./")]);
  await second.button("Model settings").click();
  await ui.button("Model settings").click();
  await ui.field("Model").fill("test-model");
  await expect(second.field("Model")).toHaveValue("test-model");
  await second.field("API key").fill("test-key");
  expect(JSON.parse(await saved(other)).settings).toMatchObject({ model: "test-model", apiKey: "test-key" });
});

test("settings of the first version still open, with the model's fields in view", async ({ ui, page }) => {
  const settings = { baseUrl: "https://api.openai.com/v1", apiKey: "test-key", model: "old", dialect: null, maxSteps: 9 };
  await page.addInitScript(([key, text]) => localStorage.setItem(key, text), [KEY, JSON.stringify({ version: 1, settings })]);
  await page.setViewportSize({ width: 360, height: 640 });
  await page.goto("./");
  await ui.button("Model settings").click();
  for (const name of ["Base URL", "API key", "Model"]) await expect(ui.field(name)).toBeInViewport();
  await expect(ui.field("Model")).toHaveValue("old");
  await expect(ui.field("Provider")).toHaveValue("openai");

  await ui.field("Provider").selectOption("Ollama");
  await expect(ui.field("Base URL")).toHaveValue("http://localhost:11434/v1");
  await expect(ui.field("API key")).toHaveValue("");
});

test("the request follows the settings, and a refused field stays out after a reload", async ({ ui, model, faults }) => {
  await ui.openDemo();
  await ui.setModel(model.url);
  await ui.openSection("Prompt and replies");
  await ui.button("List").click();
  await ui.field("The provider's list").selectOption("test-large");
  await ui.field("Reasoning effort").selectOption("Low");
  await ui.field("Your own prompt").fill("Answer as the manual says.");
  await ui.field("Stream replies").uncheck();
  await ui.closeSettings();
  await ui.start("Do the thing");
  const first = await model.next();
  expect(first.body).toMatchObject({ model: "test-large", reasoning_effort: "low" });
  expect(first.body.stream).toBeFalsy();
  expect(first.text).toContain("Answer as the manual says.");
  first.fail(400, {}, JSON.stringify({ error: { message: "Unsupported parameter: 'reasoning_effort'" } }));
  (await model.next()).reply({ action: "done" });
  await expect(ui.outcome).toContainText(/^Done/);
  expect(faults.splice(0).filter((fault) => !fault.includes("400"))).toEqual([]);

  await ui.openDemo();
  await ui.start("Do it again");
  expect((await model.next()).body).not.toHaveProperty("reasoning_effort");
  await ui.stop();
});
