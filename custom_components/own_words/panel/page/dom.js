// Views describe the page, and patch() changes only what differs. Focus and a
// screen reader's place survive a redraw, and text can never become markup.

const SVG = "http://www.w3.org/2000/svg";
const described = new WeakMap();

export const h = (tag, props, ...children) => ({ tag, props: props ?? {}, children });

// Map.groupBy is too new for many tablets.
export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

export function patch(parent, children) {
  const unused = groupBy([...parent.childNodes], (node) => identity(described.get(node)));
  const nodes = [children]
    .flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => update(unused.get(identity(child))?.shift() ?? create(parent, child), child));
  for (const node of [...unused.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

const identity = (child) => (child?.tag ? `${child.tag} ${child.props.key ?? child.props.id}` : "");

function create(parent, { tag }) {
  if (!tag) return document.createTextNode("");
  const isSvg = tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function update(node, child) {
  if (!child.tag) {
    if (node.data !== String(child)) node.data = child;
    return node;
  }
  const before = described.get(node)?.props ?? {};
  described.set(node, child);
  patch(node, child.children);
  for (const name of Object.keys({ ...before, ...child.props })) {
    const value = child.props[name];
    if (name.startsWith("on") || name === "value" || name === "checked") {
      if (node[name] !== value) node[name] = value;
    } else if (name !== "key" && value !== before[name]) {
      if (value === undefined || value === null || value === false) node.removeAttribute(name);
      else node.setAttribute(name, value === true ? "" : value);
    }
  }
  return node;
}
