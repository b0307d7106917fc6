// A form of answers, with each mark and its explanation beside its answer.

import { all, element, one, valuesOf } from "./dom.js";
import { latest, post, showRefusal } from "./requests.js";

const PREFIX = "answer:"; // Keeps an answer's name apart from a given's.

/** `problem` gives the rest of the request that goes to `path`. */
export function wireMarking(form, path, problem) {
  const [list, score] = [one(".questions", form), one(".score", form)];
  let version = 0;

  function unmark(root = form) {
    version += 1;
    for (const verdict of all(".verdict", root)) verdict.replaceChildren();
    for (const row of root === form ? list.children : [root]) delete row.dataset.mark;
    score.textContent = "";
  }

  const check = latest(form, async () => {
    const asked = version;
    const typed = Object.entries(valuesOf(form)).map(([name, text]) => [name.slice(PREFIX.length), text]);
    const marks = await post(path, { ...problem(), answers: Object.fromEntries(typed) });
    if (asked !== version) return; // They are marks for something that has changed since.
    unmark();
    for (const { name, correct, follows, html } of marks) {
      const row = one(`[name="${CSS.escape(PREFIX + name)}"]`, form).closest("li");
      row.dataset.mark = correct ? "right" : follows ? "follows" : "wrong";
      one(".verdict", row).innerHTML = html;
    }
    const blank = all("[name]", list).length - marks.length;
    const right = marks.filter(({ correct }) => correct).length;
    score.textContent = `${right} of ${marks.length} right${blank ? `, ${blank} left blank` : ""}`;
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    check();
  });
  form.addEventListener("input", (event) => {
    event.stopPropagation(); // An answer is no change to the problem.
    unmark(event.target.closest("li"));
  });

  /** Shows these questions, with no marks. One that was already there keeps its answer. */
  function ask(questions) {
    const same = JSON.stringify(questions) === list.dataset.asked;
    const typed = valuesOf(form);
    if (!same) list.replaceChildren(...questions.map((question, at) => row(question, at, typed)));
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
  const attributes = { id, name: PREFIX + name, class: "box", autocomplete: "off", spellcheck: "false" };
  const options = ["", ...choices].map((choice) => element("option", { value: choice }, choice || "Choose…"));
  const field = choices.length ? element("select", attributes, ...options) : element("input", attributes);
  field.value = typed[field.name] ?? "";
  return element("li", {}, prompt, field, element("p", { class: "verdict", "aria-live": "polite" }));
}

/** The usual questions, by name, then one for each prediction in a reply's `values`. */
export function questionsFor(titles, { predictions }) {
  const predicted = predictions.map(({ x }) => [`y(${x})`, `Predicted y at x = ${x}`]);
  return [...new Map([...Object.entries(titles), ...predicted])].map(([name, html]) => ({ name, html }));
}
