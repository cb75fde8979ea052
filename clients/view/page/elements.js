// The elements and words that all parts of the page are made of.

/** @param {Child} child */
function nodeOf(child) {
    if (child instanceof Node) return child;
    const text = document.createTextNode('');
    text.textContent = child || '';
    return text;
}

/** @param {string} tag @param {string} classes @param {Child[]} children */
function element(tag, classes, ...children) {
    const made = document.createElement(tag);
    if (classes) made.className = classes;
    for (const child of children.filter(Boolean)) made.appendChild(nodeOf(child));
    return made;
}

/**
 * Isolated, so that a right-to-left label cannot reorder what is around it.
 * @param {string} text
 */
const label = text => element('bdi', '', text);

/**
 * A page may have thousands of folds, so each is filled only when it is opened.
 * @param {string} classes @param {Child[]} summary @param {() => Child[]} content
 */
function lazyDetails(classes, summary, content, startsOpen = false) {
    const handle = element('summary', '', ...summary);
    const details = element('details', classes, handle);
    const fill = () => details.children.length > 1 || details.append(element('div', '', ...content()));
    function open() {
        fill();
        return details.toggleAttribute('open', true);
    }
    handle.addEventListener('click', fill);
    if (startsOpen) open();
    return {details, handle, open};
}

/** @param {Figure | undefined} value @returns {value is number} */
const isKnown = value => typeof value === 'number';

/** @param {Figure} value */
const fixed = (value, digits = isSolo() ? 2 : 0) => (isKnown(value) ? value.toFixed(digits) : '–');

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** @param {number} share */
const percent = share => `${100 * share}%`;

/**
 * Also names the browser's tab.
 * @param {string} title @param {Child[]} facts
 */
function heading(title, facts) {
    document.title = `${title} · Gridfire`;
    return element('header', '', element('h1', '', title), element('p', 'faint', facts.filter(Boolean).join(' · ')));
}
