// The address's #fragment, which names what is on show: #bot=ann&game=7&move=38. It names bots by their
// labels, so it holds when their order changes. A link adds to the history, and a step in a replay does not.

/** @typedef {Record<string, string | number>} Place */

/** Browsers ignore or refuse a page that rewrites its address more often. */
const ADDRESS_MILLISECONDS = 400;

/** What the address says, or is about to. */
let address = new URLSearchParams(location.hash.slice(1));
let addressTimer = 0;

/** @type {WeakMap<Element, () => boolean>} */
const destinations = new WeakMap();

/** @param {Place} place */
const queryOf = place => new URLSearchParams(Object.entries(place).map(([key, value]) => [key, `${value}`]));

/** @param {Place} place */
const isAddressed = place => Object.entries(place).every(([key, value]) => address.get(key) === `${value}`);

function writeAddress() {
    if (addressTimer) history.replaceState(null, '', new URL(`#${address}`, location.href).href);
    clearTimeout(addressTimer);
    addressTimer = 0;
}

/**
 * Makes the address name what the reader has come to without a link.
 * @param {Place} place
 */
function setAddress(place) {
    address = queryOf(place);
    addressTimer = addressTimer || setTimeout(writeAddress, ADDRESS_MILLISECONDS);
}

/** @param {Place} place @param {string} classes @param {Child[]} children */
function link(place, classes, ...children) {
    const made = element('a', classes, ...children);
    made.setAttribute('href', `#${queryOf(place)}`);
    made.addEventListener('click', () => {
        writeAddress();
        // The browser tells of no change if the address stays the same.
        if (`${address}` === `${queryOf(place)}`) goToAddress();
    });
    return made;
}

/**
 * Lets an address lead to `node`. If the address is its own, `arrive` shows what it names and returns true.
 * The destinations inside it are asked next.
 * @param {HTMLElement} node @param {() => boolean} arrive
 */
function destination(node, arrive) {
    node.classList.add('destination');
    destinations.set(node, arrive);
    return node;
}

/**
 * A fold that its address opens, and that takes the address when the reader opens it.
 * @param {Place} place @param {ReturnType<typeof lazyDetails>} made
 */
function fold(place, {details, handle, open}) {
    handle.addEventListener('click', () => {
        if (!details.hasAttribute('open')) setAddress(place);
        else if (isAddressed(place)) setAddress({});
    });
    return destination(details, () => isAddressed(place) && open());
}

/** @param {Element} outer @returns {HTMLElement | undefined} */
function innermostDestination(outer) {
    const inside = /** @type {HTMLElement[]} */ (Array.from(outer.querySelectorAll('.destination')));
    const reached = inside.find(node => (destinations.get(node) || Boolean)());
    return reached && (innermostDestination(reached) || reached);
}

/** Shows what the address names, and returns it. If the page lacks that, it returns a note that says so. */
function showAddressed() {
    const main = document.querySelectorAll('main')[0];
    main.querySelectorAll('.missing').forEach(note => note.remove());
    const reached = innermostDestination(main);
    const lacksName = !reached && (address.has('bot') || address.has('pair'));
    const lacksGame = address.has('game') && !(reached && reached.matches('.replay'));
    if (!lacksName && !lacksGame) return reached;
    const note = element('p', 'note warning missing',
        lacksName ? 'Nobody on this page has the name in the address.' : 'This page has no replay of that game.');
    (reached || main).insertBefore(note, (reached || main).children[1]);
    return note;
}

/** @param {HTMLElement} node */
function focusOn(node) {
    const target = (node.matches('details') && node.querySelector('summary')) || node;
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({preventScroll: true});
}

function goToAddress() {
    const reached = showAddressed();
    if (!reached) return;
    reached.scrollIntoView({block: reached.offsetHeight < innerHeight ? 'nearest' : 'start'});
    focusOn(reached);
}

addEventListener('hashchange', () => {
    clearTimeout(addressTimer);
    addressTimer = 0;
    address = new URLSearchParams(location.hash.slice(1));
    goToAddress();
});
