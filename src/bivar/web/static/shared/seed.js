// A visible seed, with a button that moves on to the next.

import { onAction } from "./dom.js";

export function wireSeed(form) {
  onAction(form, {
    reseed() {
      const { seed } = form.elements;
      seed.value = seed.validity.valid ? (seed.valueAsNumber + 1) % seed.max : 1;
      seed.dispatchEvent(new Event("input", { bubbles: true }));
    },
  });
}
