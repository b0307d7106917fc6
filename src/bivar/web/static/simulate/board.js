// Points and a line to drag. Each has a real button over it, for mouse, finger and keyboard alike.

import { clamp, element, onAction, toast } from "../shared/dom.js";
import { openLab } from "./lab.js";

// Far enough apart for a finger to pick one on a phone.
const START = [
  [1.2, 1.8], [2.4, 3.2], [3.5, 2.4], [4.6, 3.9], [5.7, 6.3], [6.8, 5.4], [7.9, 8], [9, 7.6],
];
const SIZE = 10;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const onBoard = (value) => Math.round(clamp(value, 0, SIZE) * 100) / 100;
const isOff = (place, margin) => place.some((value) => value < -margin || value > SIZE + margin);

export function ownLine() {
  let [points, rings, chosen, chart] = [[], [], null, null];
  const layer = element("div", { class: "handles" });
  const lab = openLab("own-line", (values) => ({
    ...values,
    points: points.map(({ x, y }) => [x, y]),
    heights: rings.map(({ y }) => y),
  }));

  function place(handle) {
    const { button, x, y, isRing } = handle;
    button.ariaLabel = isRing ? `Your line at x = ${x}: height ${y}` : `Point at ${x}, ${y}`;
    button.classList.toggle("chosen", handle === chosen);
    if (chart)
      button.style.translate = chart
        .toPixels(x, y)
        .map((value) => `${value}px`)
        .join(" ");
  }

  function move(handle, [x, y]) {
    Object.assign(handle, { x: handle.isRing ? handle.x : onBoard(x), y: onBoard(y) });
    place(handle);
    lab.update();
  }

  function handleAt([x, y], isRing = false) {
    const button = element("button", { type: "button", class: isRing ? "handle ring" : "handle" });
    const handle = { x, y, isRing, button };
    const under = (event) => chart.toData(chart.pointer(event));
    button.addEventListener("focus", () => {
      if (!isRing) chosen = handle;
      points.forEach(place);
    });
    button.addEventListener("pointerdown", (event) => button.setPointerCapture(event.pointerId));
    button.addEventListener("pointermove", (event) => {
      if (button.hasPointerCapture(event.pointerId)) move(handle, under(event));
    });
    button.addEventListener("pointerup", (event) => isOff(under(event), 0.4) && remove(handle));
    button.addEventListener("dblclick", () => remove(handle));
    button.addEventListener("keydown", (event) => {
      const [arrow, step] = [ARROWS[event.key], event.shiftKey ? 0.01 : 0.1];
      if (arrow) move(handle, [handle.x + arrow[0] * step, handle.y + arrow[1] * step]);
      else if (["Delete", "Backspace"].includes(event.key)) {
        remove(handle);
        (points.at(-1) ?? rings[1]).button.focus();
      } else return;
      event.preventDefault();
    });
    layer.append(button);
    place(handle);
    return handle;
  }

  function add(at) {
    if (points.length >= lab.root.dataset.most)
      return toast(`The board holds ${points.length} points.`);
    points.push(handleAt(at.map(onBoard)));
    points.at(-1).button.focus({ preventScroll: true });
    lab.update();
  }

  function remove(handle) {
    if (!points.includes(handle)) return;
    points = points.filter((other) => other !== handle);
    handle.button.remove();
    lab.update();
  }

  function reset() {
    layer.replaceChildren();
    lab.form.reset();
    rings = [
      [1, 4.2],
      [9, 5.6],
    ].map((at) => handleAt(at, true));
    points = START.map((at) => handleAt(at));
    lab.update();
  }

  lab.root.addEventListener("drawn", ({ target }) => {
    chart = target;
    if (!layer.isConnected) chart.frame.append(layer);
    [...rings, ...points].forEach(place);
  });
  layer.addEventListener("click", (event) => {
    const at = chart.toData(chart.pointer(event));
    if (event.target === layer && !isOff(at, 0)) add(at);
  });
  const keepInStep = ({ target }) => {
    const { reveal, squares } = lab.fields;
    if (squares.value !== "least" || reveal.checked) return;
    if (target === reveal) squares.value = "own";
    else reveal.checked = true;
  };
  lab.form.addEventListener("input", keepInStep, { capture: true }); // Before the form is read.
  onAction(lab.form, {
    add: () => add([1 + 8 * Math.random(), 1 + 8 * Math.random()]),
    remove: () => remove(points.includes(chosen) ? chosen : points.at(-1)),
    clear: () => points.forEach(remove),
    reset,
  });
  reset();
  return lab;
}
