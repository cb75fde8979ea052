// Draws the report that page.c put into the page. Text enters the document only as textContent.
// This file is inlined, so it must never spell a script's end tag or an HTML comment's start.
'use strict';

/**
 * @typedef {number | null} Figure
 * @typedef {{cell: string, square: number, result: string, changes: [number, string][],
 *     round: number}} Shot
 * @typedef {{bot: string, board: string, shots: Shot[]}} Side
 * @typedef {{marks: string, kind: string, meaning: string}} LegendEntry
 * @typedef {{problem?: string, number: number, seed: string, rows: number, columns: number,
 *     rounds: number, ending: string, legend: LegendEntry[], sides: Side[]}} Game
 * @typedef {{number: number, seed: string | null, reason: string, against?: number}} Failure
 * @typedef {{first: number, last: number, mean: Figure, low: Figure, high: Figure}} Stage
 * @typedef {{name: string, rank: Figure, same_as?: number[], suspect?: boolean, dropped?: boolean,
 *     started?: boolean, provisional?: boolean, forfeited?: number, finished: number, failed: number,
 *     failures: Failure[],
 *     score: Figure, score_low: Figure, score_high: Figure, mean: Figure, median: Figure,
 *     best: Figure, worst: Figure, ms_per_move: Figure, rating: Figure, error: Figure,
 *     games: number, wins: number, draws: number, losses: number, histogram?: [number, number][],
 *     curve?: Figure[], stages?: Stage[], best_game?: Game | null, worst_game?: Game | null}} Bot
 * @typedef {{first: number, second: number, better: number | null, p: Figure, mean: Figure,
 *     difference: Figure, low: Figure, high: Figure, wins: number, draws: number,
 *     losses: number}} Pair
 * @typedef {{delta: number, verdict: string, games: number, llr: Figure, bound: Figure}} Sprt
 * @typedef {{kind: 'solo' | 'duel' | 'league', game: string, games: number, played: number,
 *     seed: string | null, seeded: boolean, interrupted: boolean, par: Figure,
 *     worst_finish: number, gauntlet?: boolean, sprt?: Sprt, league: string, updated: string,
 *     series?: number, fleets?: string,
 *     rules?: string, state?: string, matches?: number, bots: Bot[], pairs: Pair[]}} ArenaReport
 * @typedef {Node | string | false | null | undefined} Child
 */

const FAILURES_SHOWN = 5;
const MOST_BARS = 50;
const BARS_A_TICK = 5;
const MOST_ROOMY_COLUMNS = 14;
const COLUMNS_A_TICK = 5;
const PLAY_MILLISECONDS = 300;

/** @type {ArenaReport} */
const report = JSON.parse(String(document.querySelectorAll('#report')[0].textContent));
const solo = report.kind === 'solo';
const league = report.kind === 'league';
const ranked = report.bots.slice().sort((a, b) => (a.rank || Infinity) - (b.rank || Infinity) || 0);

// Elements and words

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

/** @param {Figure | undefined} value @returns {value is number} */
const isKnown = value => typeof value === 'number';

/** @param {Figure} value */
const fixed = (value, digits = solo ? 2 : 0) => (isKnown(value) ? value.toFixed(digits) : '–');

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** @param {number} share */
const percent = share => `${100 * share}%`;

/** @param {Bot} bot */
const anchorOf = bot => `bot-${report.bots.indexOf(bot) + 1}`;

// The heading and the notes

function leagueFacts() {
    const {matches, state, updated} = report;
    const played = isKnown(matches) && `${matches.toLocaleString('en')} match${matches === 1 ? '' : 'es'}`;
    return [played, state, `updated ${updated}`];
}

function heading() {
    const game = report.game === 'robots' ? 'Robot World' : 'Battleship';
    const duel = report.gauntlet ? 'gauntlet' : 'round robin';
    const leagueTitle = report.league ? `League ${report.league}` : 'No league yet';
    const title = league ? leagueTitle : `${game} ${solo ? 'arena' : duel}`;
    const facts = league ? leagueFacts() : [
        `${counted(report.played, 'game')} for each ${solo ? 'bot' : 'pair'}`,
        isKnown(report.series) && `in series of ${report.series}`,
        report.fleets && `fleets in the style ${report.fleets}`,
        report.seeded ? `seed ${report.seed}` : 'each game’s seed drawn by itself',
        report.rules,
        isKnown(report.par) && `par ${fixed(report.par, 3)}`,
    ];
    document.title = `${title} · Gridfire`;
    const line = [counted(report.bots.length, league ? 'player' : 'bot'), ...facts].filter(Boolean).join(' · ');
    return element('header', '', element('h1', '', title), element('p', 'faint', line));
}

function partialNote() {
    const decided = report.sprt && report.sprt.verdict !== 'undecided';
    if (!report.interrupted && (decided || report.played >= report.games)) return null;
    return element('p', 'note warning', element('strong', '', 'Partial results. '),
        report.interrupted && 'The run was interrupted. ',
        `Games that count: ${report.played} of ${report.games}.`);
}

/** @param {Sprt} sprt */
function sprtNote(sprt) {
    const [first, second] = report.bots.map(bot => label(bot.name));
    const margin = solo ? counted(sprt.delta, 'shot') : `${sprt.delta} Elo`;
    const verdict = sprt.verdict === 'undecided'
        ? ['it is undecided whether ', first, ' is better than ']
        : [first, sprt.verdict === 'better' ? ' is better than ' : ` is not better by ${margin} than `];
    return element('p', 'note', element('strong', '', 'Sequential test: '), ...verdict, second,
        `, tested for a gain of ${margin}. `,
        element('span', 'faint', `After ${counted(sprt.games, 'game')}; log-likelihood ratio ` +
            `${fixed(sprt.llr, 2)}, bounds ±${fixed(sprt.bound, 2)}.`));
}

// The ranking

/** @param {Bot} bot @returns {{value: Figure, low: Figure, high: Figure}} */
function estimateOf(bot) {
    if (solo) return {value: bot.score, low: bot.score_low, high: bot.score_high};
    if (!isKnown(bot.rating) || !isKnown(bot.error)) return {value: bot.rating, low: null, high: null};
    return {value: bot.rating, low: bot.rating - bot.error, high: bot.rating + bot.error};
}

/** @param {Bot} bot @param {number} least @param {number} most */
function track(bot, least, most) {
    const {value, low, high} = estimateOf(bot);
    const share = (/** @type {number} */ figure) => (figure - least) / (most - least);
    const interval = element('span', 'interval');
    const point = element('span', 'point');
    const bounded = isKnown(low) && isKnown(high);
    if (bounded) {
        interval.style.left = percent(share(low));
        interval.style.width = percent(share(high) - share(low));
    }
    if (isKnown(value)) point.style.left = percent(share(value));
    const made = element('div', 'track', bounded && interval, isKnown(value) && point);
    if (bounded) made.title = `95%: ${fixed(low)} to ${fixed(high)}`;
    return made;
}

/** @param {Bot} bot */
function flags(bot) {
    const words = [
        bot.suspect && 'suspect',
        bot.provisional && 'provisional',
        bot.started === false && bot.failed > 0 ? 'did not start' : bot.dropped && 'dropped',
        bot.failed > 0 && `${bot.failed} failed`,
    ];
    return words.filter(Boolean).map(word => element('span', 'flag', word));
}

/**
 * Such as "1-3,5", as the arena's table has it: a run of ranks may pass over the bot's own.
 * @param {Bot} bot
 */
function rankRanges(bot) {
    const peers = peersOf(bot);
    const others = ranked.filter(other => other !== bot && isKnown(other.rank));
    const runEnds = (/** @type {number} */ step) => others
        .filter((other, i) => peers.includes(other) && !peers.includes(others[i + step]))
        .map(other => other.rank);
    const ends = runEnds(1);
    return runEnds(-1).map((start, i) => (start === ends[i] ? `${start}` : `${start}-${ends[i]}`)).join(',');
}

/** @param {Bot} bot */
const peersOf = bot => ranked.filter(other => (bot.same_as || []).includes(report.bots.indexOf(other)));

/** @param {Bot} bot */
function remarks(bot) {
    const ranks = rankRanges(bot);
    return element('div', 'faint',
        !solo && element('div', '', `${bot.wins} won, ${bot.draws} drawn, ${bot.losses} lost`),
        bot.dropped && bot.finished > 0 && Boolean(bot.forfeited) && element('div', '',
            `its figures and margin count ${counted(bot.forfeited || 0, 'forfeit')} as games`),
        ranks && element('div', '', `cannot be told from rank ${ranks}`));
}

/** @param {Bot} bot */
function linkTo(bot) {
    const link = element(league ? 'span' : 'a', 'name', label(bot.name));
    if (league) return link;
    link.setAttribute('href', `#${anchorOf(bot)}`);
    link.addEventListener('click', () =>
        document.querySelectorAll(`#${anchorOf(bot)}`)[0].setAttribute('open', ''));
    return link;
}

/** @param {Bot} bot @param {number} least @param {number} most */
function rankingRow(bot, least, most) {
    const {value, low, high} = estimateOf(bot);
    const margin = isKnown(low) && isKnown(high) && ` ±${fixed((high - low) / 2)}`;
    return element('li', '', element('span', 'rank', fixed(bot.rank, 0)),
        element('div', '', linkTo(bot), ...flags(bot), remarks(bot)),
        element('div', 'figure', fixed(value), element('span', 'faint', margin)),
        track(bot, least, most));
}

/** @param {number} least @param {number} most */
const axis = (least, most) =>
    element('div', 'axis faint', element('span', '', `${least}`), element('span', '', `${most}`));

function rankingCaption() {
    return element('p', 'faint',
        solo ? `Mean shots a game, with a failed game charged as ${report.worst_finish}. Lower is better. `
            : 'Ratings on the Elo scale. Higher is better. ',
        'Bars are 95% intervals. ',
        !league && ranked.length > 1 &&
            'Bots are told apart by their differences, with Holm’s correction, not by their bars. ',
        ranked.some(bot => bot.suspect) && 'A suspect score is one that honest play cannot reach.');
}

function ranking() {
    if (ranked.length === 0) return element('p', 'note', 'Nobody has played yet.');
    const figures = ranked.flatMap(bot => Object.values(estimateOf(bot))).filter(isKnown);
    const least = Math.ceil(Math.min(...figures)) - 1;
    const most = Math.floor(Math.max(...figures)) + 1;
    return element('section', '', element('h2', '', 'Ranking'), rankingCaption(),
        element('ol', 'ranking card', ...ranked.map(bot => rankingRow(bot, least, most)),
            figures.length > 0 && element('li', '', axis(least, most))));
}

// The cross-table

/** @param {Pair | undefined} pair @param {number} row */
function crossCell(pair, row) {
    if (!pair) return element('td', 'faint', '·');
    const sign = pair.first === row ? 1 : -1;
    const signed = (/** @type {Figure} */ figure) => fixed(isKnown(figure) ? sign * figure : null);
    const [wins, losses] = sign > 0 ? [pair.wins, pair.losses] : [pair.losses, pair.wins];
    const [low, high] = sign > 0 ? [pair.low, pair.high] : [pair.high, pair.low];
    const verdict = pair.better === row ? 'better' : 'worse';
    const cell = element('td', isKnown(pair.better) ? verdict : '',
        solo ? signed(pair.mean) : `${wins}–${pair.draws}–${losses}`);
    cell.title = `${solo ? `${signed(pair.mean)} shots` : `${signed(pair.difference)} Elo`} ` +
        `(95%: ${signed(low)} to ${signed(high)})`;
    return cell;
}

/** @param {Bot} bot @param {Child[]} children */
function headerCell(bot, ...children) {
    const cell = element('th', '', ...children);
    cell.title = bot.name;
    return cell;
}

function crossTable() {
    if (report.pairs.length === 0) return null;
    const pairs = new Map(report.pairs.map(pair => [`${pair.first} ${pair.second}`, pair]));
    const order = ranked.map(bot => report.bots.indexOf(bot));
    const columns = report.gauntlet ? [0] : order;
    const letter = (/** @type {number} */ index) => columnName(order.indexOf(index));
    const head = columns.map(index => headerCell(report.bots[index], letter(index)));
    const rows = order.map(row => element('tr', '',
        headerCell(report.bots[row], element('span', 'faint', `${letter(row)} `), label(report.bots[row].name)),
        ...columns.map(column => crossCell(pairs.get(`${row} ${column}`) || pairs.get(`${column} ${row}`), row))));
    const box = element('div', 'scroll card', element('table', '',
        element('thead', '', element('tr', '', element('th', ''), ...head)), element('tbody', '', ...rows)));
    box.tabIndex = 0;
    return element('section', '', element('h2', '', solo ? 'Differences' : 'Cross-table'),
        element('p', 'faint',
            solo ? 'The row’s score minus the column’s. ' : 'The row’s wins, draws and losses against the column. ',
            'Bold on green: significantly better. Italic on red: significantly worse.'), box);
}

/**
 * A to Z, then AA and so on.
 * @param {number} index @returns {string}
 */
function columnName(index) {
    const letter = String.fromCharCode('A'.charCodeAt(0) + (index % 26));
    return index < 26 ? letter : columnName(Math.floor(index / 26) - 1) + letter;
}

// A game, move by move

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

// Each bot

/** @param {Bot} bot */
function factList(bot) {
    const ofSolo = [['Mean of finished', fixed(bot.mean)], ['Median', fixed(bot.median, 1)],
        ['Best', fixed(bot.best, 0)], ['Worst', fixed(bot.worst, 0)], ['ms a move', fixed(bot.ms_per_move, 3)]];
    const ofDuel = [['Won', bot.wins], ['Drawn', bot.draws], ['Lost', bot.losses]];
    const facts = [['Finished', bot.finished], ['Failed', bot.failed],
        ...(bot.forfeited ? [['Forfeited', bot.forfeited]] : []), ...(solo ? ofSolo : ofDuel)];
    return element('dl', 'facts', ...facts.map(([name, value]) =>
        element('div', '', element('dt', 'faint', `${name}`), element('dd', '', `${value}`))));
}

/** @param {Bot} bot */
function peerList(bot) {
    const names = peersOf(bot).flatMap(peer => [', ', label(peer.name)]).slice(1);
    return names.length > 0 && element('p', 'faint', 'Cannot be told from ', ...names);
}

/** All bots' histograms have the same bars, so that they can be compared. */
function histogramScale() {
    const shots = ranked.flatMap(bot => (bot.histogram || []).map(([count]) => count));
    const least = shots.reduce((a, b) => Math.min(a, b), Infinity);
    const span = shots.reduce((a, b) => Math.max(a, b), 0) - least + 1;
    const width = Math.ceil(span / MOST_BARS);
    return {least, width, bars: Math.ceil(span / width)};
}

/** @param {Bot} bot @param {ReturnType<typeof histogramScale>} scale */
function histogram(bot, {least, width, bars}) {
    if (!bot.histogram || bot.histogram.length === 0) return null;
    const counts = new Array(bars).fill(0);
    for (const [shots, games] of bot.histogram) counts[Math.floor((shots - least) / width)] += games;
    const tallest = Math.max(...counts);
    const columns = counts.map((games, i) => {
        const bar = element('div', '');
        const from = least + i * width;
        bar.style.height = games > 0 ? `max(2px, ${percent(games / tallest)})` : '0';
        bar.title = `${from}${width > 1 ? `–${from + width - 1}` : ''} shots: ${counted(games, 'game')}`;
        return bar;
    });
    const ticks = counts.map((_, i) => element('span', '', i % BARS_A_TICK === 0 && `${least + i * width}`));
    return element('div', '',
        element('h3', '', solo ? 'Shots in finished games' : 'Shots in wins by sinking',
            element('div', 'faint', `The tallest bar is ${counted(tallest, 'game')}`)),
        element('div', 'histogram', ...columns), element('div', 'ticks faint', ...ticks));
}

/**
 * A bar for each game of a series, from 0 to the highest of any bot, so that the bots compare.
 * @param {Bot} bot
 */
function learningCurve({curve, stages}) {
    if (!curve || !stages) return null;
    const top = solo ? Math.max(...report.bots.map(bot => Math.max(0, ...(bot.curve || []).filter(isKnown)))) : 1;
    const shown = (/** @type {Figure} */ figure) =>
        (solo || !isKnown(figure) ? fixed(figure) : `${fixed(100 * figure, 1)}%`);
    const bars = curve.map((figure, i) => {
        const bar = element('div', '');
        bar.style.height = percent((figure || 0) / top);
        bar.title = `Game ${i + 1}: ${shown(figure)}`;
        return bar;
    });
    const figures = stages.map(({first, last, mean, low, high}) => element('div', '',
        element('dt', 'faint', first < last ? `Games ${first}–${last}` : `Game ${first}`),
        element('dd', '', shown(mean), element('div', 'faint', `${shown(low)} to ${shown(high)}`))));
    return element('div', '',
        element('h3', '', 'Learning curve',
            element('div', 'faint', `${solo ? 'The score' : 'The share of points'} in each game of a series`)),
        element('div', 'curve', ...bars), axis(1, curve.length), element('dl', 'facts', ...figures));
}

/** @param {Failure[]} failures */
function failureList(failures) {
    const list = element('ul', 'failures');
    for (const {number, seed, against, reason} of failures) {
        const opponent = isKnown(against) ? [' against ', label(report.bots[against].name)] : [];
        list.append(element('li', '', label(reason),
            element('div', 'faint', `Game ${number}`, ...opponent, seed && `, seed ${seed}`)));
    }
    return list;
}

/**
 * There may be thousands, so the rest are drawn only when asked for.
 * @param {Bot} bot
 */
function failureSection(bot) {
    if (bot.failures.length === 0) return null;
    const rest = bot.failures.slice(FAILURES_SHOWN);
    const fold = element('details', '', element('summary', '', `${rest.length.toLocaleString('en')} more`));
    fold.addEventListener('toggle', () => fold.append(failureList(rest)), {once: true});
    return element('div', '', element('h3', '', 'Failures'),
        failureList(bot.failures.slice(0, FAILURES_SHOWN)), rest.length > 0 && fold);
}

/** @param {Bot} bot @param {ReturnType<typeof histogramScale>} scale */
function botSection(bot, scale) {
    const section = element('details', 'bot card',
        element('summary', '', element('span', 'rank', `${fixed(bot.rank, 0)} `), label(bot.name), ...flags(bot)),
        factList(bot), peerList(bot), learningCurve(bot), histogram(bot, scale), failureSection(bot),
        element('div', 'games', replay('Best game', bot.best_game), replay('Worst game', bot.worst_game)));
    section.id = anchorOf(bot);
    section.toggleAttribute('open', bot === ranked[0] || location.hash === `#${section.id}`);
    return section;
}

function arenaSections() {
    const scale = histogramScale();
    return [partialNote(), report.sprt && sprtNote(report.sprt), ranking(), crossTable(),
        element('section', '', element('h2', '', 'Bots'), ...ranked.map(bot => botSection(bot, scale)))];
}

document.body.append(element('main', report.kind, heading(), ...(league ? [ranking()] : arenaSections())));
