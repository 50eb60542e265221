// Keeps the page's text changing under a page translator.
//
// A translator swaps text nodes for its own, so one that Preact holds may have left the page.
// Elements stay. Every text is therefore written as the `textContent` of an element, which replaces
// whatever a translator put there, and is written only when it changes. Text with elements beside it
// gets an <x-text> of its own, which takes no part in layout.
//
// This sees JSX only, so a component returns `<>{text}</>` and never a bare string.

import { type ComponentChildren, Fragment, h, options, type VNode } from "preact";

interface Props {
  children?: ComponentChildren;
  textContent?: string;
  translate?: boolean | "no";
}

const isElement = (child: unknown) => typeof child === "object" && child !== null;
const asText = (child: unknown) => (typeof child === "boolean" ? "" : `${child ?? ""}`);

/** Each run of text becomes one element, and every child keeps its index. */
function wrapTexts(children: unknown[]) {
  let run = "";
  return children.map((child, index) => {
    if (isElement(child)) return child;
    run += asText(child);
    if (index + 1 < children.length && !isElement(children[index + 1])) return null;
    const textContent = run;
    run = "";
    return textContent ? h("x-text", { textContent }) : null;
  });
}

const next = options.vnode;
options.vnode = (vnode) => {
  const { type, props } = vnode as VNode<Props>;
  if (type === "text" || type === "title") {
    // In SVG, Preact sets only attributes. Its texts are names and figures.
    props.translate = "no";
  } else if ((typeof type === "string" || type === Fragment) && "children" in props) {
    const children = Array.isArray(props.children) ? props.children : [props.children];
    if (type === "bdi" || type === "code" || type === "kbd") props.translate ??= false;
    if (type === Fragment || children.some(isElement)) {
      props.children = wrapTexts(children) as ComponentChildren;
    } else {
      props.textContent = children.map(asText).join("");
      props.children = null;
    }
  }
  next?.(vnode);
};
