// The table of every pair of bots or players.

/** @typedef {{wins: number, draws: number, losses: number}} Tally */

/**
 * The columns are headed by letters, which the rows explain.
 * @param {string[]} names The rows, from the top.
 * @param {number[]} columns The rows that are columns too.
 * @param {(row: number, column: number) => HTMLElement | undefined} cellOf
 */
function pairTable(names, columns, cellOf) {
    const head = columns.map(index => Object.assign(element('th', '', columnName(index)), {title: names[index]}));
    const rows = names.map((name, row) => element('tr', '',
        element('th', '', element('div', '', element('span', 'faint', columnName(row)), label(name))),
        ...columns.map(column => (row !== column && cellOf(row, column)) || element('td', 'faint', '·'))));
    const box = element('div', 'scroll card', element('table', 'pairs',
        element('thead', '', element('tr', '', element('th', ''), ...head)), element('tbody', '', ...rows)));
    box.tabIndex = 0;
    return box;
}

/** @param {Tally} tally */
const tallyText = ({wins, draws, losses}) => `${wins} won, ${draws} drawn, ${losses} lost`;

/** @param {string} pair @param {string} against @param {Tally} tally */
function tallyCell(pair, against, tally) {
    const {wins, draws, losses} = tally;
    const toGames = link({pair, against}, '', `${wins}–${draws}–${losses}`);
    toGames.title = `${pair} against ${against}: ${tallyText(tally)}`;
    return element('td', wins === losses ? '' : wins > losses ? 'better' : 'worse', toGames);
}

/**
 * @typedef {object} Meetings Who met whom. A row or a column is an index into `names`.
 * @property {string[]} names The best is first, and no two are the same.
 * @property {number[]} [columns] Without it, every row is a column too.
 * @property {(row: number, column: number) => Tally | undefined} tallyOf The row's, if the two have met.
 * @property {(row: number, column: number, place: Place) => Child[]} gamesOf What a cell leads to. Its
 *     replays are to be within `place`.
 */

/**
 * It holds the games of the pair that the address names.
 * @param {Meetings} meetings
 */
function pairPanel({names, tallyOf, gamesOf}) {
    const panel = element('div', 'pair card');
    return destination(panel, () => {
        const [row, column] = ['pair', 'against'].map(key => names.findIndex(name => name === address.get(key)));
        const tally = row >= 0 && column >= 0 && row !== column && tallyOf(row, column);
        panel.textContent = '';
        if (!tally) return false;
        panel.append(element('h3', '', label(names[row]), ' against ', label(names[column]),
            element('div', 'faint', tallyText(tally))),
        element('div', '', ...gamesOf(row, column, {pair: names[row], against: names[column]})));
        return true;
    });
}

/** @param {Meetings} meetings */
function crossTable(meetings) {
    const {names, columns = names.map((_, index) => index), tallyOf} = meetings;
    const table = pairTable(names, columns, (row, column) => {
        const tally = tallyOf(row, column);
        return tally && tallyCell(names[row], names[column], tally);
    });
    return element('section', '', element('h2', '', 'Cross-table'),
        element('p', 'faint', 'The row’s wins, draws and losses against the column. Bold on green: the row won more ' +
            'of these games than it lost. Italic on red: it lost more. A cell leads to its games.'),
        table, pairPanel(meetings));
}

/**
 * A to Z, then AA and so on.
 * @param {number} index @returns {string}
 */
function columnName(index) {
    const letter = String.fromCharCode('A'.charCodeAt(0) + (index % 26));
    return index < 26 ? letter : columnName(Math.floor(index / 26) - 1) + letter;
}
