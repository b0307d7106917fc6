// The ways that data comes in: examples, files, pasted text and typed lists.

import { all, element, onAction, one, setValues, tabs, valuesOf } from "../shared/dom.js";
import { Refusal, latest, post } from "../shared/requests.js";
import { drawGrid, focusCell, wireGrid } from "./grid.js";
import { labelOf, load, loadColumns, sheet } from "./sheet.js";

const card = one("#data");
const picker = one("#example");
const undo = one("[data-action=undo]");
const field = (name) => one(`[name=${name}]`);
const MOST_BYTES = Number(one(".workspace").dataset.mostBytes);

export const reading = () => valuesOf(one("#reading"));

function setReading(options) {
  for (const option of all("#reading [name]")) option.value = options[option.name] ?? "";
}

/** Wires the data card. `changed` is called whenever the sheet has changed. */
export function wireSources(changed) {
  let pending = null; // What to read next, and what to do with it.
  let earlier = null; // The sheet and its reading options, before they were last replaced.

  const read = latest(card, async () => {
    if (!pending) return;
    const { source, then } = pending;
    const body = await source;
    const table = await post("read", { ...body, ...reading() });
    if (source !== pending?.source) return;
    pending = null;
    const { labels, roles } = sheet;
    load(table, body);
    then?.({ labels, roles });
    if (!("xs" in body)) fillLists();
    update();
  });

  function update() {
    drawControls();
    changed();
  }

  function keep() {
    earlier = { sheet: structuredClone(sheet), options: reading() };
    undo.hidden = !sheet.count;
  }

  /** Reads a new table, on the Table tab. */
  function open(source, then) {
    keep();
    selectTab("table");
    setReading({});
    pending = { source, then };
    return read();
  }

  function openExample(name) {
    const { text, credit, ...chosen } = JSON.parse(one(`[value=${name}]`, picker).dataset.example);
    return open({ text }, () => {
      Object.assign(sheet, { example: name, about: `Data: ${credit}.` });
      for (const role of ["x", "y", "by"].filter((role) => chosen[role])) {
        sheet.roles[role] = sheet.names.indexOf(chosen[role]);
      }
      if (chosen.by) one("[data-section=groups]").open = true;
      field("predict").value = "";
    });
  }

  function openTable(source) {
    return open(source, () => (field("predict").value = ""));
  }

  /** Puts a sheet in place that needs no reading, and drops whatever was being read. */
  function replace(make) {
    pending = null;
    read();
    make();
    fillLists();
    update();
  }

  const selectTab = tabs(one("[role=tablist]", card), (name) => {
    if (pending) read(); // Its refusal moves to where it can be seen.
    else if (name === "lists") fillLists();
    if (sheet.names.length) drawGrid();
  });
  selectTab("table");
  wireGrid(() => replace(() => {}));

  picker.addEventListener("change", () => picker.value && openExample(picker.value));
  one("#file").addEventListener("change", ({ target }) => {
    if (target.files.length) openTable(fileSource(target.files[0]));
    target.value = "";
  });
  onDrop((file) => openTable(fileSource(file)));
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text");
    const isForField = event.target.matches?.("input, textarea") && !event.target.closest(".grid");
    if (event.defaultPrevented || isForField || !/[\t\r\n]/.test(text.trim())) return;
    event.preventDefault();
    field("text").value = text;
    openTable({ text });
  });

  document.addEventListener("input", ({ target }) => {
    const { name, value, dataset } = target;
    if (name === "xs" || name === "ys") {
      if (!sheet.source || !("xs" in sheet.source)) keep();
      const then = ({ labels, roles }) => (sheet.labels = [labels[roles.x], labels[roles.y]]);
      pending = { source: { xs: field("xs").value, ys: field("ys").value }, then };
      read();
    } else if (name === "text") {
      if (!sheet.source?.text || sheet.example) keep();
      pending = value.trim() ? { source: { text: value } } : null;
      read();
    } else if (target.closest("#reading")) {
      if (!pending && sheet.source) pending = { source: sheet.source, then: keepRoles(sheet) };
      pending ? read() : changed();
    } else if (name === "x_name" || name === "y_name") {
      sheet.labels[sheet.roles[name[0]]] = value;
      update();
    } else if (dataset.role) {
      const other = { x: "y", y: "x" }[dataset.role];
      if (other && sheet.roles[other] === Number(value))
        sheet.roles[other] = sheet.roles[dataset.role];
      sheet.roles[dataset.role] = Number(value);
      if (dataset.role === "x") field("predict").value = "";
      replace(() => {});
    }
  });

  onAction(card, {
    open: () => one("#file").click(),
    swap() {
      field("predict").value = "";
      replace(() => Object.assign(sheet.roles, { x: sheet.roles.y, y: sheet.roles.x }));
    },
    clear() {
      setValues(document, { predict: "", text: "" });
      openSheet(() => loadColumns(["x", "y"], [[], []]), {});
      if (!one("#panel-table").hidden) focusCell(0, 0);
    },
    undo() {
      setReading(earlier.options);
      replace(() => Object.assign(sheet, earlier.sheet));
      undo.hidden = true;
    },
  });

  /** Puts another sheet in place, with these reading options, and lets Undo bring this one back. */
  function openSheet(make, options) {
    keep();
    setReading(options);
    replace(make);
  }

  /** What was typed and could not be read, so is in no sheet. */
  const draft = () => (pending?.source instanceof Promise ? null : pending?.source);

  function resume(typed) {
    selectTab("text" in typed ? "paste" : "lists");
    setValues(card, typed);
    field(Object.keys(typed)[0]).dispatchEvent(new Event("input", { bubbles: true }));
  }

  return { openExample, openSheet, replace, draft, resume };
}

/** After a table is read again with other options, its columns keep their roles if they can. */
function keepRoles({ names, example, about }) {
  return ({ labels, roles }) => {
    if (String(names) === String(sheet.names))
      Object.assign(sheet, { labels, roles, example }, example && { about });
  };
}

function fillLists() {
  for (const role of ["x", "y"]) {
    const cells = (sheet.cells?.[sheet.roles[role]] ?? []).map((cell) => cell || "NA");
    field(`${role}s`).value = cells.join(cells.some((cell) => /[, ]/.test(cell)) ? "; " : ", ");
  }
}

function drawControls() {
  for (const select of all("[data-role]")) {
    const { role } = select.dataset;
    const none = role === "x" || role === "y" ? [] : [element("option", { value: -1 }, "None")];
    const options = [
      ...none,
      ...sheet.names.map((_, at) => element("option", { value: at }, labelOf(at))),
    ];
    const isSame =
      options.length === select.length &&
      options.every((option, at) => option.isEqualNode(select[at]));
    if (!isSame) select.replaceChildren(...options);
    select.value = sheet.roles[role] ?? -1;
  }
  for (const role of ["x", "y"]) {
    const column = sheet.roles[role];
    for (const input of all(`[name=${role}_name]`)) {
      if (input.value !== sheet.labels[column]) input.value = sheet.labels[column];
      input.placeholder = sheet.names[column];
    }
  }
  const size = `${sheet.count.toLocaleString("en")} row${sheet.count === 1 ? "" : "s"}`;
  const origin = sheet.source?.file_name ? ` from ${sheet.source.file_name}` : "";
  const isChoice = sheet.names.length > 2 && !sheet.example;
  const choice = isChoice ? `Choose x and y above, from ${sheet.names.length} columns. ` : "";
  one("#about").textContent = `${size}${origin}. ${choice}${sheet.about}`;
  field("predict").previousElementSibling.textContent =
    `Predict ${labelOf(sheet.roles.y)} at ${labelOf(sheet.roles.x)} =`;
  picker.value = sheet.example;
  drawGrid();
}

function fileSource(file) {
  return new Promise((resolve, reject) => {
    const refuse = (error) => reject(new Refusal({ error, field: "data" }));
    if (file.size > MOST_BYTES) {
      return refuse(
        `The app takes files of up to ${MOST_BYTES / 2 ** 20} MB. For a larger one, use the command: bivar fit FILE`,
      );
    }
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ file: reader.result.split("base64,")[1] ?? "", file_name: file.name });
    reader.onerror = () => refuse(`Cannot read ${file.name}. Choose a file, and not a folder.`);
    reader.readAsDataURL(file);
  });
}

function onDrop(open) {
  const cover = one(".drop");
  const withFiles = (handle) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    cover.hidden = event.type !== "dragover";
    handle?.(event.dataTransfer.files[0]);
  };
  addEventListener("dragover", withFiles());
  cover.addEventListener("dragleave", withFiles());
  addEventListener("drop", withFiles(open));
}
