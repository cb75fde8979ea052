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

/** @param {Shot} shot */
const shotText = shot => `${shot.cell}: ${shot.result}`;

/**
 * One line, so that the board stays where it is from round to round.
 * @param {Shot[]} shots
 */
function roundText(shots) {
    if (shots.length < 2) return shots.length > 0 ? shotText(shots[0]) : 'No shot';
    const sinkings = shots.map(shot => shot.result).filter(result => result.startsWith('sunk'));
    const hits = shots.filter(shot => shot.result === 'hit').length + sinkings.length;
    return [counted(shots.length, 'shot'), counted(hits, 'hit'), ...sinkings].join(', ');
}

/** @param {Game} game @param {Side} side */
function boardView(game, side) {
    const squares = [...side.board].map(() => element('span', ''));
    const move = element('div', 'move');
    const shooter = game.sides.length > 1 && element('div', 'faint', 'Shots of ', label(side.bot));
    const show = (/** @type {number} */ round) => {
        const shots = side.shots.filter(shot => shot.round === round);
        marksAfter(side, round).forEach((mark, i) => {
            squares[i].className = squareClass(game, mark) + (shots.some(shot => shot.square === i) ? ' latest' : '');
            squares[i].textContent = glyph(mark);
        });
        move.textContent = round > 0 ? roundText(shots) : 'Before the first shot';
        move.title = shots.map(shotText).join(', ');
    };
    return {show, figure: element('figure', '', element('figcaption', '', shooter, move), grid(game, squares))};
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
 * The slider holds the round.
 * @param {number} rounds @param {(round: number) => void} show
 */
function player(rounds, show) {
    const slider = Object.assign(document.createElement('input'), {type: 'range', max: `${rounds}`});
    const counter = element('output', 'faint');
    const play = button('Play', 'Play or pause', () => (timer ? pause() : start()));
    let timer = 0;
    function seek(/** @type {number} */ round) {
        slider.valueAsNumber = round;
        counter.textContent = `${slider.value} / ${rounds}`;
        show(slider.valueAsNumber);
        if (slider.valueAsNumber === rounds) pause();
    }
    function pause() {
        clearInterval(timer);
        timer = 0;
        play.textContent = 'Play';
    }
    function start() {
        timer = setInterval(() => seek(slider.valueAsNumber + 1), PLAY_MILLISECONDS);
        play.textContent = 'Pause';
        seek(slider.valueAsNumber === rounds ? 0 : slider.valueAsNumber + 1);
    }
    function step(/** @type {number} */ distance) {
        pause();
        seek(slider.valueAsNumber + distance);
    }
    slider.setAttribute('aria-label', 'Round');
    slider.addEventListener('input', () => step(0));
    seek(rounds);
    return {step, controls: element('div', 'controls', slider,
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

/** @param {string} title @param {Game | null | undefined} game */
function replay(title, game) {
    if (!game) return null;
    if (game.problem) return element('p', 'note warning', `${title} cannot be shown: ${game.problem}.`);
    const views = game.sides.map(side => boardView(game, side));
    const {step, controls} = player(game.rounds, round => views.forEach(view => view.show(round)));
    const box = element('div', isDense(game) ? 'replay dense' : 'replay',
        element('h3', '', title, element('div', 'faint', `Game ${game.number}, seed ${game.seed}`)),
        element('div', 'boards', ...views.map(view => view.figure)), controls, legend(game),
        element('p', 'ending', game.ending));
    stepByKeys(box, game.rounds, step);
    return box;
}
