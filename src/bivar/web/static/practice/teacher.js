// A teacher's two forms: a class's sheets, and its grades.

import { all, onAction, one, valuesOf } from "../shared/dom.js";
import { Refusal, bringIntoView, latest, refusalOf, showRefusal } from "../shared/errors.js";
import { encodeFile, saveFile } from "../shared/files.js";
import { post } from "../shared/requests.js";
import { bindFields } from "../shared/store.js";
import { show } from "../shared/view.js";

const KIND = "kind:"; // Starts the name of each kind's checkbox.

export function wireSheets(store) {
  const form = one("#sheets");
  const made = one("[data-panel=made]", form);

  const make = latest(form, async () => {
    const { sheets, roster, data } = store.state;
    const fields = Object.entries(valuesOf(form));
    const kind = fields.flatMap(([name, on]) => (name.startsWith(KIND) && on ? name : []));
    const view = await post("practice/sheets", {
      ...Object.fromEntries(fields.filter(([name]) => !name.startsWith(KIND))),
      kind: kind.map((name) => name.slice(KIND.length)),
      roster,
      data,
    });
    const now = store.state;
    if (sheets !== now.sheets || roster !== now.roster || data !== now.data) return;
    made.hidden = false;
    await show(form, view);
    bringIntoView(made);
    save(view.files, "practice.zip");
  });

  wireForm(store, form, () => {
    made.hidden = true;
    showRefusal(form, null);
  });
  form.addEventListener("submit", make);
}

export function wireGrading(store) {
  const form = one("#grading");
  const outcome = one(".outcome", form);
  let files = {};

  const grade = latest(form, async () => {
    const { key, responses, grading } = store.state;
    if (!key || !responses) return;
    const view = await post("practice/grade", { ...valuesOf(form), key, responses });
    const now = store.state;
    if (key !== now.key || responses !== now.responses || grading !== now.grading) return;
    files = view.files;
    outcome.hidden = false;
    await show(form, view);
  });

  wireForm(store, form, () => {
    outcome.hidden = true;
    grade();
  });
  onAction(form, { save: ({ value }) => save(files, value) });
}

/** Ties a form's fields and files to the state, and calls `onChange` when any of them changes. */
function wireForm(store, form, onChange) {
  const pickers = all("[data-file]", form);
  const entries = [form.id, ...pickers.map(({ dataset }) => dataset.file)];
  bindFields(store, form, form.id);
  for (const picker of pickers) wirePicker(store, form, picker);
  form.addEventListener("submit", (event) => event.preventDefault());
  store.subscribe((state, before) => {
    if (entries.some((entry) => state[entry] !== before[entry])) onChange();
  });
}

function wirePicker(store, form, picker) {
  const [entry, input] = [picker.dataset.file, one("input", picker)];
  const mostBytes = Number(form.dataset.mostBytes);

  async function open([file]) {
    if (file.size > mostBytes) {
      const error = `${file.name} is over ${mostBytes / 2 ** 20} MB. Use the bivar command instead.`;
      throw new Refusal({ error, field: entry });
    }
    store.change({ [entry]: await encodeFile(file) });
  }

  input.addEventListener("change", async () => {
    const refusal = input.files.length && (await refusalOf(() => open(input.files)));
    if (refusal) showRefusal(form, refusal);
    input.value = ""; // So that the same file can be opened again, once it is corrected.
  });
  onAction(picker, { open: () => input.click(), remove: () => store.change({ [entry]: null }) });
  store.subscribe((state) => {
    one("span", picker).textContent = state[entry]?.name ?? "";
    one("[data-action=remove]", picker).hidden = !state[entry];
  });
}

function save(files, name) {
  saveFile(new File([Uint8Array.from(atob(files[name]), (one) => one.charCodeAt(0))], name));
}
