// A game, move by move.

const MOST_ROOMY_COLUMNS = 14;
const COLUMNS_A_TICK = 5;
const PLAY_MILLISECONDS = 300;

/** @param {Game} game @param {string} mark */
function squareClass(game, mark) {
    const entry = game.legend.find(known => known.marks.includes(mark));
    return entry ? `square ${entry.kind}` : 'square';
}

/** @param {string} mark */
const glyph = mark => mark.replace('.', '').replace('o', '•').replace('x', '×');

/** @param {Game} game */
const isDense = game => game.columns > MOST_ROOMY_COLUMNS;

/** @param {Game} game @param {HTMLElement[]} squares */
function grid(game, squares) {
    const board = element('div', 'board', element('span', ''));
    board.style.gridTemplateColumns = `1rem repeat(${game.columns}, minmax(0, 1fr))`;
    for (let column = 1; column <= game.columns; column++) {
        const numbered = !isDense(game) || column === 1 || column % COLUMNS_A_TICK === 0;
        board.append(element('span', 'faint', numbered && `${column}`));
    }
    for (let row = 0; row < game.rows; row++) {
        board.append(element('span', 'faint', columnName(row)),
            ...squares.slice(row * game.columns, (row + 1) * game.columns));
    }
    return board;
}

/** @param {Side} side @param {number} round */
function marksAfter(side, round) {
    const marks = [...side.board];
    for (const shot of side.shots.filter(made => made.round <= round))
        for (const [square, mark] of shot.changes) marks[square] = mark;
    return marks;
}

/** @param {Shot[]} shots Those of one round. */
function roundText(shots) {
    if (shots.length < 2) return shots.length > 0 ? `${shots[0].cell}: ${shots[0].result}` : 'No shot';
    return `${counted(shots.length, 'shot')}: ${shots.map(shot => `${shot.cell}\u00a0${shot.result}`).join(', ')}`;
}

/** @param {Game} game @param {Side} side */
function boardView(game, side) {
    /** @type {Shot[][]} */
    const rounds = Array.from({length: game.rounds + 1}, () => []);
    for (const shot of side.shots) rounds[shot.round].push(shot);
    const texts = rounds.map((shots, round) => (round > 0 ? roundText(shots) : 'Before the first shot'));
    const squares = [...side.board].map(() => element('span', ''));
    const move = element('div', 'move');
    const show = (/** @type {number} */ round) => {
        marksAfter(side, round).forEach((mark, i) => {
            squares[i].className = squareClass(game, mark);
            squares[i].textContent = glyph(mark);
        });
        for (const shot of rounds[round]) squares[shot.square].classList.add('latest');
        move.textContent = texts[round];
    };
    // The longest caption lies unseen under the others, so that the buttons stay where they are.
    const room = element('div', 'room', texts.reduce((a, b) => (b.length > a.length ? b : a)));
    const shooter = element('div', 'faint', ...(game.sides.length > 1 ? ['Shots of ', label(side.bot)] : []));
    return {show, figure: element('figure', '', shooter, grid(game, squares), element('figcaption', '', move, room))};
}

/**
 * A round is one shot, unless there are two sides, or the rules give a turn several.
 * @param {Game} game @param {number} round
 */
function counterText({rounds, sides}, round) {
    if (sides.length > 1) return `Round ${round} of ${rounds}`;
    const {shots} = sides[0];
    if (shots.length === rounds) return `Shot ${round} of ${rounds}`;
    const fired = shots.filter(shot => shot.round <= round).length;
    return `Round ${round} of ${rounds}, shot ${fired} of ${shots.length}`;
}

/** @param {string} face @param {string} name @param {() => void} act */
function button(face, name, act) {
    const made = element('button', '', face);
    made.title = name;
    made.setAttribute('aria-label', name);
    made.addEventListener('click', act);
    return made;
}

/**
 * The slider holds the round. `seek` goes to one, and `step` is the reader's doing, which `moved` is told of.
 * @param {Game} game @param {(round: number) => void} show @param {(round: number) => void} moved
 */
function player(game, show, moved) {
    const {rounds} = game;
    const slider = Object.assign(document.createElement('input'), {type: 'range', max: `${rounds}`});
    const counter = element('output', 'faint');
    const play = button('Play', 'Play or pause', () =>
        (timer ? step(0) : playFrom(slider.valueAsNumber === rounds ? 0 : slider.valueAsNumber + 1)));
    let timer = 0;
    function seek(/** @type {number} */ round) {
        clearTimeout(timer);
        timer = 0;
        play.textContent = 'Play';
        slider.valueAsNumber = round;
        counter.textContent = counterText(game, slider.valueAsNumber);
        show(slider.valueAsNumber);
    }
    function step(/** @type {number} */ distance) {
        seek(slider.valueAsNumber + distance);
        moved(slider.valueAsNumber);
    }
    function playFrom(/** @type {number} */ round) {
        step(round - slider.valueAsNumber);
        if (round >= rounds) return;
        timer = setTimeout(() => slider.isConnected && playFrom(round + 1), PLAY_MILLISECONDS);
        play.textContent = 'Pause';
    }
    slider.setAttribute('aria-label', 'Round');
    slider.addEventListener('input', () => step(0));
    seek(rounds);
    return {seek, step, controls: element('div', 'controls', slider,
        button('«', 'First (Home)', () => step(-rounds)), button('‹', 'Back (←)', () => step(-1)), play,
        button('›', 'Next (→)', () => step(1)), button('»', 'Last (End)', () => step(rounds)), counter)};
}

/** @param {HTMLElement} box @param {number} rounds @param {(distance: number) => void} step */
function stepByKeys(box, rounds, step) {
    const distances = new Map([['ArrowLeft', -1], ['ArrowRight', 1], ['Home', -rounds], ['End', rounds]]);
    box.tabIndex = 0;
    box.addEventListener('keydown', event => {
        const distance = distances.get(event.key);
        if (distance === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        step(distance);
    });
}

/** @param {Game} game */
const legend = game => element('p', 'legend faint', ...game.legend.map(entry =>
    element('span', '', element('span', `square ${entry.kind}`, glyph(entry.marks[0])), entry.meaning)));

/**
 * Its address is `within`, the game's number as `game`, and the round as `move`. The game needs no seed.
 * @param {string} title It may be empty. @param {Game | null | undefined} game @param {Place} within
 */
function replay(title, game, within = {}) {
    if (!game) return null;
    if (game.problem) return element('p', 'note warning', `${title || 'The game'} cannot be shown: ${game.problem}.`);
    const place = {...within, game: game.number};
    const views = game.sides.map(side => boardView(game, side));
    const {seek, step, controls} = player(game, round => views.forEach(view => view.show(round)),
        move => setAddress({...place, move}));
    const box = element('div', 'replay',
        title && element('h3', '', title,
            element('div', 'faint', `Game ${game.number}`, game.seed && `, seed ${game.seed}`)),
        element('div', 'boards', ...views.map(view => view.figure)), controls, legend(game),
        element('p', 'ending', game.ending));
    box.classList.toggle('dense', isDense(game));
    box.classList.toggle('two', game.sides.length > 1);
    stepByKeys(box, game.rounds, step);
    return destination(box, () => {
        const move = address.get('move') || '';
        if (isAddressed(place)) seek(/^\d{1,9}$/.test(move) ? Number(move) : game.rounds);
        return isAddressed(place);
    });
}

/**
 * A line of a list of games, which unfolds to the game's replay.
 * @param {Child[]} summary @param {Game} game @param {Place} within
 */
const foldedReplay = (summary, game, within = {}) =>
    fold({...within, game: game.number}, lazyDetails('folded', summary, () => [replay('', game, within)]));
