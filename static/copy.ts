import { all, element } from "./dom";

/** Gives each code block a button, and makes a click on a short hash copy the whole of it. */
export function addCopying(): void {
  const toast = element("div", { class: "toast", role: "status" });
  document.querySelector("main")?.append(toast);
  let timer = 0;

  async function copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      toast.textContent = "Copied";
    } catch {
      toast.textContent = "The browser would not copy; select the text instead";
    }
    clearTimeout(timer);
    timer = setTimeout(() => toast.replaceChildren(), 2000);
  }

  for (const block of all("pre")) {
    const button = element("button", { type: "button", "aria-label": "Copy this code" }, "Copy");
    button.addEventListener("click", () => copy(block.textContent.trimEnd()));
    const frame = element("div", { class: "code" });
    block.replaceWith(frame);
    frame.append(block, button);
  }
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.matches(".hash")) void copy(target.textContent);
  });
}
