// A plain script, so that it runs before the first paint and a dark page never flashes white.
{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const apply = (theme) => {
    root.dataset.theme = theme;
    dispatchEvent(new Event("themechange"));
  };
  const usual = () => (system.matches ? "dark" : "light");

  apply(usual());
  system.addEventListener("change", () => apply(usual()));
  addEventListener("click", ({ target }) => {
    if (!target.closest("#theme")) return;
    apply(root.dataset.theme === "dark" ? "light" : "dark");
    localStorage.theme = root.dataset.theme === usual() ? "" : root.dataset.theme;
  });
  apply(localStorage.theme || usual());
}
