// The table of every pair of bots.

/** @param {Pair | undefined} pair @param {number} row */
function crossCell(pair, row) {
    if (!pair) return element('td', 'faint', '·');
    const sign = pair.first === row ? 1 : -1;
    const signed = (/** @type {Figure} */ figure) => fixed(isKnown(figure) ? sign * figure : null);
    const [wins, losses] = sign > 0 ? [pair.wins, pair.losses] : [pair.losses, pair.wins];
    const [low, high] = sign > 0 ? [pair.low, pair.high] : [pair.high, pair.low];
    const verdict = pair.better === row ? 'better' : 'worse';
    const cell = element('td', isKnown(pair.better) ? verdict : '',
        isSolo() ? signed(pair.mean) : `${wins}–${pair.draws}–${losses}`);
    cell.title = `${isSolo() ? `${signed(pair.mean)} shots` : `${signed(pair.difference)} Elo`} ` +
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
    const order = ranked().map(bot => report.bots.indexOf(bot));
    const columns = report.gauntlet ? [0] : order;
    const letter = (/** @type {number} */ index) => columnName(order.indexOf(index));
    const head = columns.map(index => headerCell(report.bots[index], letter(index)));
    const rows = order.map(row => element('tr', '',
        headerCell(report.bots[row], element('span', 'faint', `${letter(row)} `), label(report.bots[row].name)),
        ...columns.map(column => crossCell(pairs.get(`${row} ${column}`) || pairs.get(`${column} ${row}`), row))));
    const box = element('div', 'scroll card', element('table', '',
        element('thead', '', element('tr', '', element('th', ''), ...head)), element('tbody', '', ...rows)));
    box.tabIndex = 0;
    return element('section', '', element('h2', '', isSolo() ? 'Differences' : 'Cross-table'),
        element('p', 'faint',
            isSolo() ? 'The row’s score minus the column’s. ' : 'The row’s wins, draws and losses against the column. ',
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
