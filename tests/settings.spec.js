import { expect, test, userInterface } from "./support/fixtures.js";

const KEY = "tapwire.settings";
const saved = (page) => page.evaluate((key) => localStorage.getItem(key), KEY);

test("settings are saved as they are edited, and Escape closes them", async ({ ui, page }) => {
  const values = { "Base URL": "http://localhost:9/v1/", "API key": "test-key", Model: "autoglm-phone", "Max steps": "12" };
  await page.goto("./");
  await ui.button("Model settings").click();
  await expect(ui.field("Dialect")).toHaveValue("");
  await ui.field("Dialect").selectOption("mobilerun_xml");
  for (const [name, value] of Object.entries(values)) await ui.field(name).fill(value);

  await page.reload();
  await ui.button("Model settings").click();
  for (const [name, value] of Object.entries(values)) await expect(ui.field(name)).toHaveValue(value);
  await expect(ui.field("Dialect")).toHaveValue("mobilerun_xml");
  await page.keyboard.press("Escape");
  await expect(ui.field("Base URL")).toBeHidden();
  await expect(ui.button("Model settings")).toBeFocused();
});

test("a value that cannot be used is explained beside its field", async ({ ui, page }) => {
  await page.goto("./");
  await ui.button("Model settings").click();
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
