// The editable table. Only the rows near the window exist, so its length costs nothing.

import { all, clamp, element, one, toast } from "../shared/dom.js";
import { columnsInUse, labelOf, numberOf, removeRow, setCell, sheet, toggleRow } from "./sheet.js";

const ROW_HEIGHT = 32;
const [SHOWN, SPARE, FEWEST] = [11, 8, 6]; // Rows: at most in the window, beyond each edge, in all.
const MOST_ROWS = Number(one(".workspace").dataset.mostRows);
const [grid, head, pane, body] = [".grid", ".grid-head", ".grid-window", ".grid-rows"].map((name) =>
  one(name),
);

const drawn = new Map(); // Position to row.
let columns = [];
let fault = null;

const length = () => clamp(sheet.count + 1, FEWEST, MOST_ROWS);

/** Brings the table up to date with the sheet, keeping the cell that has the focus. */
export function drawGrid() {
  const wanted = sheet.cells ? columnsInUse() : [];
  if (String(wanted) !== String(columns)) {
    columns = wanted;
    drawn.clear();
    body.replaceChildren();
  }
  for (const extra of all(".extra", head)) extra.remove();
  const others = columns.filter((at) => at !== sheet.roles.x && at !== sheet.roles.y);
  head.append(...others.map((at) => element("span", { class: "extra" }, labelOf(at))));
  grid.style.setProperty("--widths", columns.map(widthOf).join(" ") || null);
  pane.hidden = !sheet.cells;
  one("#too-long").hidden = !pane.hidden;
  if (!sheet.cells) return;
  body.style.height = `${length() * ROW_HEIGHT}px`;
  drawRows();
}

/** Long cells, such as dates, take room from short ones. */
function widthOf(column) {
  const longest = Math.max(...sheet.cells[column].slice(0, SHOWN).map((cell) => cell.length));
  return `minmax(0, ${clamp(longest, 6, 12)}fr)`;
}

function drawRows() {
  const top = Math.floor(pane.scrollTop / ROW_HEIGHT);
  const [first, end] = [Math.max(top - SPARE, 0), Math.min(top + SHOWN + SPARE, length())];
  for (const [position, row] of drawn) {
    if (position >= first && position < end) continue;
    drawn.delete(position);
    row.remove();
  }
  for (let position = first; position < end; position++) {
    if (!drawn.has(position)) {
      drawn.set(position, newRow(position));
      drawn.get(position - 1)?.after(drawn.get(position)); // In order, for the Tab key.
      if (position === first) body.prepend(drawn.get(position));
    }
    fillRow(drawn.get(position), position);
  }
}

function newRow(position) {
  const row = element(
    "div",
    { class: "grid-row", "data-position": position },
    element("label", {}, element("input", { type: "checkbox" }), element("span")),
    ...columns.map((at) =>
      element("input", { "data-column": at, autocomplete: "off", spellcheck: "false" }),
    ),
    element("button", { type: "button", class: "delete", tabindex: "-1" }, "×"),
  );
  row.style.top = `${position * ROW_HEIGHT}px`;
  return row;
}

function fillRow(row, position) {
  const [number, isNew] = [numberOf(position), position >= sheet.count];
  const [use, remove] = [one("[type=checkbox]", row), one(".delete", row)];
  const isOut = sheet.leftOut.includes(number);
  Object.assign(use, {
    checked: !isOut && !isNew,
    disabled: isNew,
    ariaLabel: `Use row ${number}`,
  });
  Object.assign(remove, { disabled: isNew, ariaLabel: `Delete row ${number}` });
  one("span", row).textContent = number;
  row.classList.toggle("left-out", isOut);
  for (const cell of all("[data-column]", row)) {
    const { column } = cell.dataset;
    const text = sheet.cells[column][position] ?? "";
    if (cell.value !== text) cell.value = text;
    cell.ariaLabel = `${labelOf(column)}, row ${number}`;
    cell.ariaInvalid = fault?.position === position && fault.column === sheet.names[column];
  }
}

/** Marks the cell that a refusal names, and brings it into view unless the user is typing. */
export function markFault(refusal) {
  const before = fault;
  fault = refusal?.column ? refusal : null;
  if (!sheet.cells || (!fault && !before)) return;
  if (fault && !pane.contains(document.activeElement))
    pane.scrollTop = (fault.position - 3) * ROW_HEIGHT;
  drawRows();
}

export function focusCell(position, column) {
  if (position < 0 || position >= length()) return;
  const top = position * ROW_HEIGHT;
  pane.scrollTop = clamp(pane.scrollTop, top + ROW_HEIGHT - pane.clientHeight, top);
  drawRows();
  const cell = one(`[data-column="${column}"]`, drawn.get(position));
  cell.focus();
  cell.select();
}

export function wireGrid(changed) {
  const placeOf = (target) => [
    Number(target.closest(".grid-row").dataset.position),
    target.dataset.column,
  ];

  pane.addEventListener("scroll", () => sheet.cells && drawRows());
  body.addEventListener("input", (event) => {
    const [position, column] = placeOf(event.target);
    if (column) setCell(column, position, event.target.value);
    else toggleRow(numberOf(position));
    changed();
  });
  body.addEventListener("click", ({ target }) => {
    if (!target.matches(".delete")) return;
    removeRow(placeOf(target)[0]);
    changed();
  });
  body.addEventListener("keydown", (event) => {
    const [position, column] = placeOf(event.target);
    if (!column) return;
    const next = columns[columns.indexOf(Number(column)) + 1];
    if (event.key === "ArrowDown") focusCell(position + 1, column);
    else if (event.key === "ArrowUp") focusCell(position - 1, column);
    else if (event.key === "Enter") focusCell(position + (next === undefined), next ?? columns[0]);
    else if (event.key === "Escape") one("#settings summary").focus();
    else if (event.key === "Delete" && event.altKey && position < sheet.count) {
      removeRow(position);
      changed();
    } else return;
    event.preventDefault();
  });

  // One pasted column fills downwards. A whole table is left to the page, which has it read.
  body.addEventListener("paste", (event) => {
    const [position, column] = placeOf(event.target);
    const lines = event.clipboardData
      .getData("text")
      .trimEnd()
      .split(/\r\n|[\r\n]/);
    const isOneValue = (line) => /^\s*[^\s,;]*(,\d+)?\s*$/.test(line) && !line.includes("\t");
    if (!column || lines.length < 2 || !lines.every(isOneValue)) return;
    if (lines.some((line) => line.includes(",")) && !sheet.count) return; // 1,5 may be a pair.
    event.preventDefault();
    if (position + lines.length > MOST_ROWS)
      return toast(`The table holds ${MOST_ROWS} rows. Open a file instead.`);
    if (!position && /^[^\d.+−-]/.test(lines[0])) sheet.labels[column] = lines.shift();
    lines.forEach((line, at) => setCell(column, position + at, line.trim()));
    changed();
  });
}
