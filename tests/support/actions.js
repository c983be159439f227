// Replies for the test's model, aimed at the demo phone.
export const DONE = { action: "done", summary: "All finished." };
export const TAP = { action: "tap", x: 100, y: 900 };
export const RISKY = { ...TAP, risk: "sensitive", message: "This costs money." };

/** Has the model open Notes and tap its search box, whose text stays readable. */
export async function focusSearch(model) {
  const first = await model.next();
  first.reply({ action: "launch", app: "dev.tapwire.notes" });
  const second = await model.next();
  second.reply({ action: "tap", x: 312, y: 198 });
  return [first, second];
}
