import { focusSearch } from "./support/actions.js";
import { expect, test } from "./support/fixtures.js";

/** All that the demo phone looks for in an APK. */
const APK = Buffer.concat([Buffer.from("PK\x03\x04AndroidManifest.xml"), Buffer.from("com.android.adbkeyboard", "utf16le")]);

test("Chinese is typed once ADB Keyboard is installed from a file", async ({ ui, model }) => {
  const typing = { action: "input_text", text: "你好，世界" };
  await ui.openDemo();
  await ui.setModel(model.url);
  await ui.start("Search the notes");
  await focusSearch(model);
  (await model.next()).reply(typing);
  await expect(ui.steps.nth(2)).toContainText("ADB Keyboard is not installed");
  await model.next();
  await ui.stop();

  const section = await ui.openSection("Keyboard");
  await expect(section).toContainText("Not installed");
  await ui.chooseFile("Choose an APK", "a shopping list");
  await expect(section.getByRole("alert")).toBeVisible();
  await ui.chooseFile("Choose an APK", APK);
  await expect(section).toContainText("Installed on this phone");
  await ui.closeSettings();
  await ui.button("Resume").click();
  (await model.next()).reply(typing);
  expect((await model.next()).screen).toMatch(/<screen.*你好，世界/s);
  await ui.stop();
});

test("a download that is not the pinned file is not installed", async ({ ui, page }) => {
  await ui.openDemo();
  // Answered in the page, so nothing leaves this computer.
  await page.evaluate((bytes) => (window.fetch = async () => new Response(Uint8Array.from(bytes))), [...APK]);
  const section = await ui.openSection("Keyboard");
  await ui.button("Install it").click();
  await expect(section.getByRole("alert")).toContainText("SHA-256");
  await expect(section).toContainText("Not installed");
});
