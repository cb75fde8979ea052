// What an arena's page says of each pair of bots.

/**
 * The same results, as the second bot sees them.
 * @param {Pair} pair @returns {Pair}
 */
function turned(pair) {
    const negated = (/** @type {Figure} */ figure) => (isKnown(figure) ? -figure : null);
    return {...pair, first: pair.second, second: pair.first, wins: pair.losses, losses: pair.wins,
        mean: negated(pair.mean), low: negated(pair.high), high: negated(pair.low),
        outcomes: (pair.outcomes || '').replace(/[WL]/g, outcome => (outcome === 'W' ? 'L' : 'W'))};
}

/** @param {Pair} pair */
function differenceCell({first, better, mean, low, high}) {
    const cell = element('td', isKnown(better) ? (better === first ? 'better' : 'worse') : '', fixed(mean));
    cell.title = `${fixed(mean)} shots (95%: ${fixed(low)} to ${fixed(high)})`;
    return cell;
}

/** @param {Pair} pair */
const hasMet = pair => isSolo() || pair.wins + pair.draws + pair.losses > 0;

function pairSection() {
    if (report.pairs.length === 0) return null;
    const pairs = new Map(report.pairs.filter(hasMet).flatMap(pair => [pair, turned(pair)])
        .map(pair => [`${pair.first} ${pair.second}`, pair]));
    const order = ranked().map(bot => report.bots.indexOf(bot));
    const names = ranked().map(bot => bot.name);
    const columns = report.gauntlet ? [order.indexOf(0)] : order.map((_, place) => place);
    const pairAt = (/** @type {number} */ row, /** @type {number} */ column) =>
        pairs.get(`${order[row]} ${order[column]}`);
    if (!isSolo()) {
        return crossTable({names, columns, tallyOf: pairAt,
            gamesOf: (row, column, place) => gamesOfPair(/** @type {Pair} */ (pairAt(row, column)), place)});
    }
    return element('section', '', element('h2', '', 'Differences'),
        element('p', 'faint', 'The row’s score minus the column’s. ' +
            'Bold on green: significantly better. Italic on red: significantly worse.'),
        pairTable(names, columns, (row, column) => {
            const pair = pairAt(row, column);
            return pair && differenceCell(pair);
        }));
}
