// A form of answers, with each mark and its explanation beside its answer.

import { all, element, one, valuesOf } from "./dom.js";
import { latest, post, showRefusal } from "./requests.js";

const PREFIX = "answer:"; // Keeps an answer's name apart from a given's.
const USUAL = {
  slope: "Slope",
  intercept: "Intercept",
  r: "Correlation r",
  r_squared: "R²",
  mean_x: "Mean of x",
  mean_y: "Mean of y",
  sd_x: "SD of x",
  sd_y: "SD of y",
  sxx: "Sxx",
  sxy: "Sxy",
  covariance: "Covariance",
  slope_x_on_y: "Slope of x on y",
  slope_se: "SE of the slope",
  t: "t statistic",
  p_value: "p-value",
};

/** `problem` gives the rest of the request that goes to `path`. */
export function wireMarking(form, path, problem) {
  const [list, score] = [one(".questions", form), one(".score", form)];
  let version = 0;
  let kept = {}; // So that an answer outlasts its question's absence while the problem is edited.

  function unmark(root = form) {
    version += 1;
    for (const verdict of all(".verdict", root)) verdict.replaceChildren();
    for (const row of root === form ? list.children : [root]) delete row.dataset.mark;
    score.textContent = "";
  }

  const check = latest(form, async () => {
    const asked = version;
    const typed = Object.entries(valuesOf(form)).map(([name, text]) => [
      name.slice(PREFIX.length),
      text,
    ]);
    const marks = await post(path, { ...problem(), answers: Object.fromEntries(typed) });
    if (asked !== version) return; // They are marks for something that has changed since.
    unmark();
    for (const { name, correct, follows, html } of marks) {
      const row = one(`[name="${CSS.escape(PREFIX + name)}"]`, form).closest("li");
      row.dataset.mark = correct ? "right" : follows ? "follows" : "wrong";
      one(".verdict", row).innerHTML = html;
    }
    const right = marks.filter(({ correct }) => correct).length;
    score.textContent = `${right} of ${marks.length} right`;
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    check();
  });
  form.addEventListener("input", (event) => {
    event.stopPropagation(); // An answer is no change to the problem.
    kept[event.target.name] = event.target.value;
    unmark(event.target.closest("li"));
  });
  form.addEventListener("reset", () => (kept = {}));

  /** Shows these questions, with no marks. One that was already there keeps its answer. */
  function ask(questions) {
    const same = JSON.stringify(questions) === list.dataset.asked;
    if (!same) list.replaceChildren(...questions.map((question, at) => row(question, at, kept)));
    list.dataset.asked = JSON.stringify(questions);
    showRefusal(form, null);
    unmark();
  }

  return { ask, unmark };
}

function row({ name, html, choices = [] }, at, typed) {
  const id = `answer-${at}`;
  const prompt = element(name ? "label" : "span", name ? { for: id } : {});
  prompt.innerHTML = html;
  if (!name) return element("li", {}, prompt, element("span", { class: "hint" }, "On paper"));
  const attributes = {
    id,
    name: PREFIX + name,
    class: "box",
    autocomplete: "off",
    spellcheck: "false",
  };
  const options = ["", ...choices].map((choice) =>
    element("option", { value: choice }, choice || "Choose…"),
  );
  const field = choices.length
    ? element("select", attributes, ...options)
    : element("input", attributes);
  field.value = typed[field.name] ?? "";
  return element(
    "li",
    {},
    prompt,
    field,
    element("p", { class: "verdict", "aria-live": "polite" }),
  );
}

/** The usual questions that a reply's `values` have an answer to, then one for each prediction. */
export function questionsFor(values) {
  const usual = Object.entries(USUAL).filter(([name]) => Number.isFinite(values[name]));
  const places = values.predictions.map(({ x }) => x).filter(Number.isFinite);
  const predicted = places.map((x) => [`y(${x})`, `Predicted y at x = ${x}`]);
  return [...new Map([...usual, ...predicted])].map(([name, html]) => ({ name, html }));
}
