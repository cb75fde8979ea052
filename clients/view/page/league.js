// The page of a league: its standings, its cross-table and its latest matches.

/**
 * @typedef {Bot & {points: number, left: number, mark: string, winner: boolean}} Player
 * @typedef {{number: string, players: string[], result: string, time: string, counts: boolean,
 *     played: boolean, game?: Game}} Match
 * @typedef {object} League The times are seconds since 1970.
 * @property {string} league @property {string} state @property {string} rules @property {string} outlook
 * @property {number} matches @property {boolean} by_points @property {Player[]} bots
 * @property {number} crossed How many of the first players are in the cross-table.
 * @property {Pair[]} pairs @property {Match[]} latest
 * @property {boolean} live Whether gridfire watch goes on writing the page.
 * @property {number} written @property {number} [gone_since] When a lost server last answered.
 */

/**
 * The league that is on show.
 * @type {League}
 */
let league;

const MARK_MEANINGS = new Map([
    ['few-matches', 'has played too few matches to be ranked'],
    ['unlinked', 'no chain of matches links this player to the main group'],
    ['disqualified', 'none of this player’s matches counts for anyone'],
]);

/** @param {number} count */
const matchCount = count => `${count.toLocaleString('en')} match${count === 1 ? '' : 'es'}`;

/** @param {Date} time */
const timeText = time => time.toLocaleString('en-GB', {
    year: 'numeric', month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', second: '2-digit',
    timeZoneName: 'short',
});

// ---- The standings ----

/** @param {Player} entrant @param {number} most */
function pointsBar(entrant, most) {
    const bar = element('span', 'interval');
    bar.style.width = percent(entrant.points / most);
    return element('div', 'track', bar);
}

/**
 * A marked player has neither a rank nor the figure that would mislead.
 * @param {Player} entrant @param {number} least @param {number} most
 */
function standingRow(entrant, least, most) {
    const {mark, left} = entrant;
    const about = element('div', '', element('span', 'name', label(entrant.name)),
        entrant.winner && element('span', 'flag won', 'winner'), mark && element('span', 'flag', mark),
        element('div', 'faint', tallyText(entrant),
            left > 0 && `, ${left} ${league.state === 'closed' ? 'unplayed' : 'left'}`),
        mark && element('div', 'faint', MARK_MEANINGS.get(mark)));
    if (mark) return element('li', 'marked', element('span', 'rank', '–'), about);
    const [figure, unit] = league.by_points ? [`${entrant.points}`, entrant.points === 1 ? ' point' : ' points']
        : [fixed(entrant.rating), ` ±${fixed(entrant.error)}`];
    return element('li', '', element('span', 'rank', `${entrant.rank}`), about,
        element('div', 'figure', figure, element('span', 'faint', unit)),
        league.by_points ? pointsBar(entrant, most) : track(entrant, least, most));
}

function standings() {
    if (league.bots.length === 0) return league.state && element('p', 'note', 'Nobody has played yet.');
    const unmarked = league.bots.filter(entrant => !entrant.mark);
    const [least, most] = league.by_points ? [0, Math.max(1, ...unmarked.map(entrant => entrant.points))]
        : scaleOf(unmarked);
    return element('section', '', element('h2', '', 'Standings'),
        element('p', 'faint', league.by_points
            ? 'A win gives 1 point and a draw a half. Ties go by the points between those players, and then by ' +
                'whom they beat.'
            : 'Ratings on the Elo scale. Higher is better. Bars are 95% intervals.'),
        element('ol', 'ranking card', ...league.bots.map(entrant => standingRow(entrant, least, most)),
            unmarked.length > 0 && element('li', '', axis(least, most))));
}

// ---- The matches ----

/** @param {Match} match */
const matchTitle = ({players}) => [label(players[0]), ' against ', label(players[1])];

/** @param {Match} match */
function matchRow(match) {
    const time = new Date(match.time);
    const name = `Match ${match.number}`;
    return element('li', '', match.game ? link({game: match.number}, 'name', name) : element('span', 'faint', name),
        element('div', '', ...matchTitle(match), !match.counts && element('span', 'flag', 'does not count'),
            element('div', 'faint', match.result, !isNaN(time.getTime()) && ` · ${timeText(time)}`)));
}

/** @param {Match[]} matches */
const matchList = matches => element('ul', 'matches', ...matches.map(matchRow));

/** @param {string[]} names */
function matchesBetween(...names) {
    const found = league.latest.filter(match => names.every(name => match.players.includes(name)));
    return [found.length > 0 && matchList(found), element('p', 'faint',
        'This page has only the league’s latest matches. The server lists all of a player’s for ',
        element('code', '', `MATCHES league=${league.league} name=${names[0]}`), ', and ',
        element('code', '', 'gridfire watch --match N'), ' shows one.')];
}

function leagueCrossTable() {
    if (league.pairs.length === 0) return null;
    /** @type {Map<string, Tally>} */
    const tallies = new Map();
    for (const {first, second, wins, draws, losses} of league.pairs) {
        tallies.set(`${first} ${second}`, {wins, draws, losses});
        tallies.set(`${second} ${first}`, {wins: losses, draws, losses: wins});
    }
    const entrants = league.bots.slice(0, league.crossed);
    const names = entrants.map(entrant => entrant.name);
    const section = crossTable({names, tallyOf: (row, column) => tallies.get(`${row} ${column}`),
        gamesOf: (row, column) => matchesBetween(names[row], names[column])});
    section.querySelectorAll('tbody bdi').forEach((name, row) =>
        name.append(entrants[row].mark && element('span', 'flag', entrants[row].mark)));
    if (names.length < league.bots.length)
        section.children[1].append(` It has the first ${names.length} of the ${league.bots.length} players.`);
    return section;
}

/**
 * Holds the replay that the address names. News leaves it alone, so that a reader can go on with it even when its
 * match is no longer among the latest. `isCurrent` says whether it has what the address names, as last described.
 */
function matchViewer() {
    const box = element('div', 'pair card');
    /** @type {Match | undefined} */
    let shown;
    const wanted = () => [...league.latest, shown].find(match =>
        match && match.game && isAddressed({game: match.number}));
    const isCurrent = () => JSON.stringify(wanted()) === JSON.stringify(shown);
    destination(box, () => {
        if (isCurrent()) return Boolean(shown);
        shown = wanted();
        box.textContent = '';
        if (shown) {
            box.append(element('h3', '', `Match ${shown.number}: `, ...matchTitle(shown),
                !shown.counts && element('span', 'flag', 'does not count')), nodeOf(replay('', shown.game)));
        }
        return Boolean(shown);
    });
    return {box, isInUse: () => Boolean(shown) && isCurrent()};
}

// ---- The whole page ----

/**
 * Replaces what a part of the page holds. Its table stays scrolled, and its link keeps the keyboard.
 * @param {HTMLElement} part @param {Child[]} children
 */
function refill(part, ...children) {
    const [oldBox, focused] = [part.querySelector('.scroll'), part.querySelector(':focus')];
    const [left, top] = oldBox ? [oldBox.scrollLeft, oldBox.scrollTop] : [0, 0];
    part.replaceChildren(...children.map(nodeOf));
    const box = part.querySelector('.scroll');
    if (box) box.scrollTo(left, top);
    const successor = focused && Array.from(part.querySelectorAll('a, .scroll')).find(node =>
        node.tagName === focused.tagName && node.getAttribute('href') === focused.getAttribute('href'));
    if (successor instanceof HTMLElement) successor.focus({preventScroll: true});
}

/** @param {Trouble | undefined} trouble */
function leagueHeading(trouble) {
    const state = trouble ? 'state unknown' : league.state;
    const asOf = momentText(league.gone_since || league.written);
    return [
        heading(league.league ? `League ${league.league}` : 'No league yet',
            [counted(league.bots.length, 'player'), matchCount(league.matches), league.rules, state, `as of ${asOf}`]),
        trouble && element('p', 'note warning trouble', element('strong', '', trouble.what), ' ', trouble.detail),
        league.outlook && element('p', 'note outlook', league.outlook),
    ];
}

function leaguePage() {
    league = /** @type {League} */ (/** @type {unknown} */ (report));
    if (reportToOpener(league)) return [];
    const [top, tables, list] = [0, 1, 2].map(() => element('div', ''));
    const viewer = matchViewer();
    let drawn = '';
    /** @param {League} news @param {Trouble} [trouble] */
    function draw(news, trouble) {
        league = news;
        // Once there is a winner, nothing is left to wait for, and the organiser may stop every program.
        refill(top, ...leagueHeading(league.bots.some(entrant => entrant.winner) ? undefined : trouble));
        const content = JSON.stringify({...league, written: 0, gone_since: 0});
        if (content === drawn) return;
        drawn = content;
        refill(tables, standings(), leagueCrossTable());
        refill(list, league.latest.length > 0 ? element('div', 'card', matchList(league.latest))
            : element('p', 'faint', 'There is none yet.'));
        if (top.isConnected && !viewer.isInUse()) showAddressed();
    }
    draw(league, troubleOf(league));
    if (league.live) followLeague(league, draw);
    return [top, tables, element('section', '', element('h2', '', 'Latest matches'),
        element('p', 'faint', 'A match’s number leads to its replay.'), viewer.box, list)];
}
