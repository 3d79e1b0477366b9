// The first tap of a double tap may put another control under the finger: Pause where Go on was, or a dialog's button.
// Nobody meant to tap that one, so for a moment it takes no taps.

const DOUBLE_TAP_MS = 500;
const CONTROLS = "a, button, label";

const controlAt = (x, y) => document.elementFromPoint(x, y)?.closest(CONTROLS);
const meaningOf = (control) => `${control.closest("dialog")?.getAttribute("aria-label")} ${control.getAttribute("aria-label")} ${control.textContent}`;

export function ignoreSecondTaps() {
  let tap;
  const changes = new MutationObserver(() => {
    const left = tap.until - performance.now();
    if (left <= 0) return changes.disconnect();
    const control = controlAt(tap.x, tap.y);
    // As an animation, so that it ends by itself and outlasts a redraw.
    if (control && meaningOf(control) !== tap.meaning) control.animate({ pointerEvents: ["none", "none"] }, left);
  });

  addEventListener("click", ({ target, detail, clientX: x, clientY: y }) => {
    const control = target.closest(CONTROLS);
    if (!control || !detail) return; // With no detail, it came from a key.
    tap = { x, y, meaning: meaningOf(control), until: performance.now() + DOUBLE_TAP_MS };
    changes.observe(document.body, { subtree: true, childList: true, characterData: true });
  }, { capture: true });
}
