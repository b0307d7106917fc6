// Sliders that show their value, and can play by themselves.

import { all, clamp, one } from "../shared/dom.js";

const SWEEP_MS = 4000; // From one end to the other.
const SLOW_SWEEPS = { count: 16000 };

/** Shows each slider's value, after a script has set it. */
export function showReadings(root) {
  for (const input of all("[type=range]", root)) {
    const { min, max, step, valueAsNumber: value } = input;
    const places = step.split(".")[1]?.length ?? 0;
    one(".reading", input.parentElement).textContent = value.toFixed(places).replace("-", "−");
    input.style.setProperty("--filled", `${(100 * (value - min)) / (max - min)}%`);
  }
}

export function pauseAll(root = document) {
  for (const button of all(".player", root)) button.ariaPressed = "false";
}

export function wireSliders(form) {
  showReadings(form);
  form.addEventListener("input", ({ target, isTrusted }) => {
    showReadings(form);
    if (isTrusted && target.type === "range") pauseAll(target.parentElement); // A hand takes over.
  });
  for (const button of all(".player", form)) {
    button.addEventListener("click", () => {
      button.ariaPressed = button.ariaPressed !== "true";
      if (button.ariaPressed === "true") play(one("input", button.parentElement), button);
    });
  }
}

/** Sweeps to and fro, by the clock, until the button is let go. */
function play(input, button) {
  const [least, most] = [Number(input.min), Number(input.max)];
  let speed = (most - least) / (SLOW_SWEEPS[input.name] ?? SWEEP_MS);
  let [value, before] = [input.valueAsNumber, performance.now()];
  const step = (now) => {
    if (button.ariaPressed !== "true") return;
    value = clamp(value + speed * clamp(now - before, 0, 100), least, most);
    before = now;
    if (value === (speed > 0 ? most : least)) speed = -speed;
    const shown = input.value;
    input.value = value;
    if (input.value !== shown) input.dispatchEvent(new Event("input", { bubbles: true }));
    button.frame = requestAnimationFrame(step);
  };
  cancelAnimationFrame(button.frame);
  button.frame = requestAnimationFrame(step);
}
