import { expect, test } from "./support/fixtures.js";

test("imported cards and tools and a new alias reach the run", async ({ ui, page, model }) => {
  const card = { packageName: "dev.tapwire.notes", title: "Jotter", content: "Titles come first." };
  await ui.openDemo();
  await ui.setModel(model.url);
  await ui.openSection("App cards");
  await expect(ui.button("Edit Gmail")).toBeVisible();
  await ui.chooseFile("Import cards", "[1, 2");
  await expect(page.getByRole("alert")).toContainText("not JSON");
  await ui.chooseFile("Import cards", `\ufeff${JSON.stringify({ [card.packageName]: card })}\r\n`);
  await expect(ui.button("Edit Jotter")).toBeVisible();
  await ui.openSection("Tools");
  await ui.chooseFile("Import tools", JSON.stringify([{ name: "address", description: "Where I live", result: "4 Mill Lane" }]));
  await expect(ui.button("Edit address")).toBeVisible();
  const aliases = await ui.openSection("App aliases");
  await ui.button("Add an alias").click();
  await ui.fill({ Alias: "小本子", Packages: "dev.tapwire.notes" });
  await ui.button("Save").click();
  await ui.openSection("Built-in aliases");
  await expect(aliases).toContainText("微信");

  await ui.openDemo();
  await ui.start("Write down my address");
  (await model.next()).reply({ action: "launch", app: "小本子" });
  const inNotes = await model.next();
  expect(inNotes.text).toContain("Titles come first.");
  inNotes.reply({ action: "custom_tool", tool: "address" });
  expect((await model.next()).text).toContain("4 Mill Lane");
  await ui.stop();

  await ui.openSection("Tools");
  await ui.button("Edit address").click();
  await ui.button("Remove").click();
  await expect(ui.button("Add a tool")).toBeVisible();
  await expect(ui.button("Edit address")).toBeHidden();
});

test("a library that cannot be read is replaced only on request", async ({ ui, page }) => {
  const saved = () => page.evaluate(() => localStorage.getItem("tapwire.library"));
  await page.addInitScript(() => localStorage.setItem("tapwire.library", "{oops"));
  await page.goto("./");
  await ui.openSection("Tools");
  await ui.button("Add a tool").click();
  await ui.fill({ "Tool's name": "address", Result: "4 Mill Lane" });
  await ui.button("Save").click();
  await expect(page.getByRole("alert")).toHaveCount(2);
  expect(await saved()).toBe("{oops");
  await ui.button("Delete it and start afresh").click();
  await ui.button("Save").click();
  await expect.poll(saved).toContain("4 Mill Lane");
});
