// Builds and updates elements. A string always becomes a text node, so markup stays text.

const SVG = "http://www.w3.org/2000/svg";
const firstLooks = new WeakMap();

const present = (children) => children.flat(Infinity).filter((each) => each || each === 0);

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag || "div");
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

/** h("a.quiet", { href }, "text", child). A name that starts with `--` sets a CSS variable. */
export const h = (selector, ...rest) => build((tag) => document.createElement(tag), selector, rest);

export const svg = (selector, ...rest) =>
  build((tag) => document.createElementNS(SVG, tag), selector, rest);

/** Replace only the children that changed, so that focus, selections and typing survive. */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const unchanged = Map.groupBy(parent.children, (child) => firstLooks.get(child));
  const wanted = present(children).map((child) => {
    firstLooks.set(child, child.outerHTML);
    return unchanged.get(child.outerHTML)?.shift() ?? child;
  });
  for (const child of [...unchanged.values()].flat()) child.remove();
  wanted.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index]);
  });
  if (!focused.isConnected) successor(focused, parent)?.focus({ preventScroll: true });
}

/** What took a control's place: the element with its id, or a link to the same address. */
const successor = ({ id, href }, parent) =>
  document.getElementById(id) ?? [...parent.querySelectorAll("a")].find((a) => a.href === href);
