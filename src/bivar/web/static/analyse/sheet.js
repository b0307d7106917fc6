// The data on the page: its columns, their roles, and the rows that are left out.

const ROLES = ["x", "y", "by", "weights"];

export const sheet = {
  names: [], // The columns' own names.
  labels: [], // What the user has renamed them to.
  cells: null, // A list of text for each column; null for a table too long to edit.
  rows: [], // The number of each row, as in its file.
  rowWord: "row",
  count: 0,
  roles: {}, // x, y, by and weights, each the position of a column.
  leftOut: [], // Row numbers.
  source: null, // The text or file that was read, until a cell is edited.
  about: "",
  example: "",
};

const counting = (count, first = 1) => Array.from({ length: count }, (_, at) => first + at);

/** Takes a table from the server. Only a file's rows keep the numbers that they have there. */
export function load({ names, cells, rows, row_word, count, notes, ...chosen }, source) {
  const isFile = Boolean(source?.file) || !cells;
  const roles = ROLES.map((role) => [role, names.indexOf(chosen[role])]).filter(
    ([, at]) => at >= 0,
  );
  Object.assign(sheet, {
    names,
    labels: [...names],
    cells,
    count,
    source,
    leftOut: [],
    example: "",
  });
  sheet.roles = Object.fromEntries(roles);
  sheet.rows = isFile ? rows : counting(count);
  sheet.rowWord = isFile ? row_word : "row";
  sheet.about = notes?.length ? `Read as: ${notes.join("; ")}.` : "";
}

/** Takes columns of text that need no reading. */
export function loadColumns(names, cells, chosen = {}) {
  const count = Math.max(...cells.map((column) => column.length));
  const padded = cells.map((column) => counting(count, 0).map((at) => column[at] ?? ""));
  load({ names, cells: padded, count, x: names[0], y: names[1], ...chosen }, null);
}

export const labelOf = (column) => sheet.labels[column].trim() || sheet.names[column];
export const numberOf = (position) =>
  sheet.rows[position] ?? (sheet.rows.at(-1) ?? 0) + position - sheet.count + 1;

/** The columns that have a role, each once, with x and y first. */
export const columnsInUse = () =>
  [...new Set(ROLES.map((role) => sheet.roles[role]))].filter((at) => at >= 0);

export function setCell(column, position, text) {
  while (sheet.count <= position) {
    sheet.rows.push(numberOf(sheet.count));
    sheet.count += 1;
    for (const cells of sheet.cells) cells.push("");
  }
  sheet.cells[column][position] = text;
  while (sheet.count && sheet.cells.every((cells) => !cells.at(-1))) removeRow(sheet.count - 1);
  edited();
}

export function removeRow(position) {
  const gone = sheet.rows[position];
  const [out, rest] = [new Set(sheet.leftOut), sheet.rows.filter((number) => number !== gone)];
  for (const cells of sheet.cells) cells.splice(position, 1);
  sheet.rows = counting(--sheet.count, sheet.rows[0]);
  sheet.leftOut = sheet.rows.filter((_, at) => out.has(rest[at]));
  edited();
}

function edited() {
  Object.assign(sheet, { source: null, example: "", about: "" });
}

export function toggleRow(number) {
  const others = sheet.leftOut.filter((other) => other !== number);
  sheet.leftOut =
    others.length < sheet.leftOut.length ? others : [...others, number].sort((a, b) => a - b);
}

/** The sheet's part of a request. Only the columns in use are sent. */
export function asQuestion(reading) {
  const { names, cells, roles, source } = sheet;
  const columns = cells && Object.fromEntries(columnsInUse().map((at) => [names[at], cells[at]]));
  const grid = { columns, rows: sheet.rows, row_word: sheet.rowWord, file_name: source?.file_name };
  return {
    data: { ...(cells ? grid : source), ...reading },
    ...Object.fromEntries(ROLES.map((role) => [role, names[roles[role]]])),
    x_name: labelOf(roles.x),
    y_name: labelOf(roles.y),
    leave_out: sheet.leftOut,
  };
}

/** The sheet's part of a link. */
export function asLink() {
  const used = ROLES.filter((role) => sheet.roles[role] >= 0);
  const positions = sheet.leftOut.map((number) => sheet.rows.indexOf(number) + 1);
  return {
    names: used.map((role) => labelOf(sheet.roles[role])),
    ...Object.fromEntries(used.map((role) => [role, sheet.cells[sheet.roles[role]]])),
    ...(positions.length && { leave_out: positions }),
  };
}

export function loadLink(link) {
  const used = ROLES.filter((role) => link[role]);
  const names = [];
  for (const [at, role] of used.entries()) {
    const name = link.names?.[at] || role;
    names.push(names.includes(name) ? `${name} (${role})` : name);
  }
  loadColumns(
    names,
    used.map((role) => link[role]),
    Object.fromEntries(used.map((role, at) => [role, names[at]])),
  );
  sheet.leftOut = sheet.rows.filter((number) => link.leave_out?.includes(String(number)));
}
