// The Practice page: a problem, its marks, and then its key.

import { onAction, one, remember, setValues, valuesOf } from "../shared/dom.js";
import { wireMarking } from "../shared/marking.js";
import { latest, post } from "../shared/requests.js";
import { wireSeed } from "../shared/seed.js";
import { show } from "../shared/view.js";

const [page, form, answers, key] = [".workspace", "#choice", ".marking", "#key"].map((name) =>
  one(name),
);
const kept = remember("practice", () => valuesOf(page));
let posed; // The kind and seed of the problem that is on the page.

const marking = wireMarking(answers, "practice/mark", () => posed);

const pose = latest(page, async () => {
  const choice = valuesOf(form);
  const view = await post("practice/problem", choice);
  posed = choice;
  key.hidden = true;
  answers.reset();
  marking.ask(view.questions);
  await show(page, view);
});

const reveal = latest(answers, async () => {
  const choice = posed;
  const view = await post("practice/key", choice);
  if (choice !== posed) return;
  key.hidden = false;
  await show(key, view);
  key.focus({ preventScroll: true });
  key.scrollIntoView({ block: "start" });
});

wireSeed(form);
form.addEventListener("input", pose);
form.addEventListener("submit", (event) => event.preventDefault());
onAction(answers, { reveal });
setValues(form, kept ?? { seed: Math.floor(Math.random() * 9000) + 1000 });
await pose();
setValues(answers, kept ?? {});
