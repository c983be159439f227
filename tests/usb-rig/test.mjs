// Runs inside the USB rig's guest; see `run`.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { chromium } from "playwright-core";

const [WIDTH, HEIGHT, RGBA_8888, SRGB] = [180, 320, 1, 1];

/** Saves a screen of noise, which no compression shortens, and gives the digest of its pixels. */
function makeScreen(name) {
  const pixels = randomBytes(WIDTH * HEIGHT * 4).map((byte, at) => (at % 4 === 3 ? 255 : byte));
  const header = Buffer.from(Uint32Array.of(WIDTH, HEIGHT, RGBA_8888, SRGB).buffer);
  writeFileSync(`/run/phone/${name}`, Buffer.concat([header, pixels]));
  return createHash("sha256").update(pixels).digest("hex");
}

mkdirSync("/run/phone");
const [before, after] = ["before", "after"].map(makeScreen);

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"], timeout: 300_000 });
const page = await browser.newPage({ viewport: { width: 800, height: 600 } });
page.setDefaultTimeout(180_000);
const errors = [];
page.on("pageerror", (error) => errors.push(error.message));
page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
const screen = page.getByRole("img", { name: "The phone's screen" });
const ok = (what) => console.log(`ok ${what} (at ${Math.round(process.uptime())} s)`);

/** Waits until the canvas holds exactly the pixels with this digest. */
async function shows(digest) {
  const shown = async (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return [...new Uint8Array(await crypto.subtle.digest("SHA-256", data))];
  };
  for (let left = 60; Buffer.from(await screen.evaluate(shown)).toString("hex") !== digest; ) {
    assert(left--, "the canvas does not hold the phone's pixels");
    await page.waitForTimeout(1000);
  }
}

try {
  await page.goto("http://localhost:8000");
  await shows(before);
  ok("connects with no chooser, and shows the screen pixel for pixel");

  await screen.click();
  await shows(after);
  assert.match(readFileSync("/run/phone/inputs", "utf8"), /^tap (89|90) (159|160)\n$/);
  ok("sends one tap, and shows the next screen");

  for (const time of [1, 2, 3]) {
    await page.reload();
    await shows(after);
    ok(`reconnects after reload ${time}, with frames under way`);
  }

  execSync("unplug");
  await page.getByRole("button", { name: "Try again" }).waitFor();
  ok(`shows the unplug: ${await page.getByRole("alert").locator("strong").innerText()}`);
  execSync("plug");
  await shows(after);
  ok("reconnects after a replug");

  await page.getByRole("button", { name: "Disconnect" }).click();
  await page.waitForFunction(() => document.querySelector("canvas") === null);
  assert.equal(await page.evaluate(async () => (await navigator.usb.getDevices())[0].opened), false);
  ok("lets go of the device on Disconnect");
  assert.deepEqual(errors, []);
} catch (error) {
  console.log(`The page says: ${await page.locator("body").innerText()}`, errors);
  throw error;
} finally {
  await browser.close();
}
console.log("PASS");
