// The Solve page: givens in, working out.

import { all, onAction, one, remember, setValues, valuesOf } from "../shared/dom.js";
import { questionsFor, wireMarking } from "../shared/marking.js";
import { latest, post } from "../shared/requests.js";
import { show } from "../shared/view.js";

const EXAMPLES = {
  sums: { n: 5, sum_x: 15, sum_y: 25, sum_xx: 55, sum_yy: 135, sum_xy: 83, predict: 4 },
  summaries: { mean_x: 65, mean_y: 67, sd_x: 2.5, sd_y: 3.5, r: 0.8, predict: 70 },
  lines: { line: "8x - 10y + 66 = 0\n40x - 18y = 214", var_x: 9 },
  book: { text: "x̄ = 36, ȳ = 85, σx = 11, σy = 8, r = 0.66", predict_x: 75 },
  corrected: {
    n: 25,
    sum_x: 125,
    sum_y: 100,
    sum_xx: 650,
    sum_yy: 460,
    sum_xy: 508,
    replace: "6,14 = 8,12\n8,6 = 6,8",
  },
  coded: {
    n: 10,
    origin_x: 30,
    scale_x: 5,
    origin_y: 100,
    scale_y: 10,
    sum_u: 5,
    sum_v: -2,
    sum_uu: 85,
    sum_vv: 60,
    sum_uv: 55,
  },
};

const page = one(".workspace");
const form = one("#problem");
const folds = all(".fold:not(#settings)", form);
const entered = (fold) => Object.keys(valuesOf(fold)).length > 0;

function problem() {
  const givens = Object.assign({}, ...all("[data-givens]").map(valuesOf));
  const { example, ...values } = { ...valuesOf(form), ...valuesOf(one("[aria-label=Notation]")) };
  return {
    ...Object.fromEntries(Object.entries(values).filter(([name]) => !(name in givens))),
    givens,
  };
}

const marking = wireMarking(one(".marking"), "mark/givens", problem);

const update = latest(page, async () => {
  const { givens, line, text } = problem();
  for (const fold of folds) fold.classList.toggle("filled", entered(fold));
  page.classList.toggle("empty", !line && !text && !Object.keys(givens).length);
  marking.unmark();
  if (page.classList.contains("empty")) return;
  const view = await post("solve", problem());
  marking.ask(questionsFor(view.values).filter(({ name }) => !(name in givens)));
  await show(page, view);
});

function start(values) {
  for (const field of folds.flatMap((fold) => all("[name]", fold))) field.value = "";
  setValues(page, { example: "", ...values });
  for (const fold of folds) fold.open = entered(fold);
  if (!folds.some(entered)) for (const fold of folds.slice(0, 2)) fold.open = true;
  update();
}

page.addEventListener("input", ({ target }) => {
  if (target.name === "example") return start({ ...EXAMPLES[target.value], example: target.value });
  if (folds.some((fold) => fold.contains(target))) setValues(form, { example: "" });
  update();
});
form.addEventListener("submit", (event) => event.preventDefault());
onAction(form, { clear: () => start({}) });
start(remember("solve", () => valuesOf(page)) ?? { ...EXAMPLES.sums, example: "sums" });
