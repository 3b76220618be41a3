type Child = Node | string | false | undefined;

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Strings become text nodes. Nothing on the page is ever parsed as markup. */
export function fill(parent: HTMLElement, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, ...children);
  return made;
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return element("button", { type: "button", className, onclick }, label);
}

export const soft = (text: string): HTMLElement => element("p", { className: "soft" }, text);

export const count = (number: number): string => number.toLocaleString("en-US");

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** A single key is a shortcut only where it would not be typed, and not as part of the browser's own. */
export function isShortcut({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return !(ctrlKey || metaKey || altKey || (target as Element).matches("input:not([type=radio]), textarea"));
}
