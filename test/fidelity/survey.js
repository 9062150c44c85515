// Runs in both browsers. It numbers the elements, and says by plain means what is visible: no code of the product's.
(() => {
  const CONTROLS = `a[href], area[href], button, input, select, textarea, summary, [contenteditable=true], ${'button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem'.replace(/\w+/g, '[role=$&],').slice(0, -1)}`;
  const within = (root) =>
    [...root.querySelectorAll('*')].flatMap((each) => [each, ...(each.shadowRoot ? within(each.shadowRoot) : [])]);
  const elements = within(document.body);
  elements.forEach((element, index) => {
    element.setAttribute('data-number', index);
    // This lets one call of list_links tell the element of every link's ref.
    if (element.matches('a[href]')) element.setAttribute('href', `#number-${index}`);
  });

  const isShown = (element) => {
    const drawn = element.matches('area') ? document.querySelector(`[usemap="#${element.parentNode.name}"]`) : element;
    const { width, height } = drawn.getBoundingClientRect();
    return width > 0 && height > 0 && drawn.checkVisibility({ visibilityProperty: true });
  };
  const textOf = (node) =>
    node.nodeType === Node.TEXT_NODE ? node.data : node.checkVisibility?.() ? node.innerText : '';
  const inShadows = elements.flatMap(({ shadowRoot }) => (shadowRoot ? [...shadowRoot.childNodes] : []));
  window.surveyed = elements;
  return {
    count: elements.length,
    controls: elements.flatMap((element, index) => (element.matches(CONTROLS) && isShown(element) ? index : [])),
    text: [document.body, ...inShadows].map(textOf).join('\n'),
  };
})();
