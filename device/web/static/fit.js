// Words in a box of fixed size. Names and fonts vary too much for a stylesheet to know what fits.

const SCALES = [1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.42, 0.35];

/** Gives a function to call after each redraw of `parent`. It lowers `--fit` until what `find` gives does not overflow.
 * If nothing is enough, `parent` gets the class "cramped". */
export function fitter(parent, find = () => parent) {
  let fitted;
  function fit() {
    const box = find();
    fitted = parent.textContent;
    const fitsAt = (scale) => {
      parent.style.setProperty("--fit", scale);
      return !box || (box.scrollHeight <= box.clientHeight + 1 && box.scrollWidth <= box.clientWidth);
    };
    parent.classList.remove("cramped");
    parent.classList.toggle("cramped", !SCALES.some(fitsAt));
  }
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(parent);
  return () => parent.textContent !== fitted && fit();
}
