// Builds and updates elements. A string always becomes a text node, so markup stays text.

/** Each child as it was drawn, before anyone opened it or typed in it. */
const asDrawn = new WeakMap();

const present = (children) => children.flat(Infinity).filter((each) => each || each === 0);

/** h("a.quiet", { href }, "text", child). A name that starts with `--` sets a CSS variable. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.classList.add(...classes);
  const properties = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...present(rest));
  return element;
}

/** Replace only the children that changed, so that focus, selections and typing survive. */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const spare = [...parent.children];
  const wanted = present(children).map((child) => {
    const same = spare.findIndex((old) => child.isEqualNode(asDrawn.get(old) ?? null));
    if (same >= 0) return spare.splice(same, 1)[0];
    asDrawn.set(child, child.cloneNode(true));
    return child;
  });
  for (const child of spare) child.remove();
  wanted.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index]);
  });
  if (!focused.isConnected) successor(focused, parent)?.focus({ preventScroll: true });
}

/** What took a control's place: the element with its id, or a link to the same address. */
const successor = ({ id, href }, parent) =>
  document.getElementById(id) ?? [...parent.querySelectorAll("a")].find((a) => a.href === href);
