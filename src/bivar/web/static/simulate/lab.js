// What every experiment has: a form of controls, and a stage that follows it.

import { one, valuesOf } from "../shared/dom.js";
import { latest, post } from "../shared/requests.js";
import { wireSeed } from "../shared/seed.js";
import { show } from "../shared/view.js";
import { showReadings, wireSliders } from "./sliders.js";

/** `request` turns the form's values into the request's body. */
export function openLab(name, request = (values) => values) {
  const root = one(`#panel-${name}`);
  const form = one("form", root);
  const lab = { root, form, fields: form.elements };
  let frame;
  lab.update = latest(root, async () => {
    showReadings(form);
    lab.view = await post(`simulate/${name}`, request(valuesOf(form)));
    // Drawn with the next frame, while the next request is already on its way.
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => show(root, lab.view));
  });
  wireSliders(form);
  form.addEventListener("input", lab.update);
  form.addEventListener("submit", (event) => event.preventDefault());
  wireSeed(form);
  return lab;
}
