// The ranking, with an interval for each bot.

const ranked = () => report.bots.slice().sort((a, b) => (a.rank || Infinity) - (b.rank || Infinity) || 0);

/**
 * After few games an interval can reach past every possible result, and is then cut short.
 * @param {Figure} end A number of shots, or in a duel a share of the points.
 */
const possible = end => (isKnown(end) ? Math.max(0, Math.min(end, isSolo() ? report.worst_finish : 1)) : null);

/** @param {Bot} bot @returns {{value: Figure, low: Figure, high: Figure}} */
function estimateOf(bot) {
    if (isSolo()) return {value: bot.score, low: possible(bot.score_low), high: possible(bot.score_high)};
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
    const others = ranked().filter(other => other !== bot && isKnown(other.rank));
    const runEnds = (/** @type {number} */ step) => others
        .filter((other, i) => peers.includes(other) && !peers.includes(others[i + step]))
        .map(other => other.rank);
    const ends = runEnds(1);
    return runEnds(-1).map((start, i) => (start === ends[i] ? `${start}` : `${start}-${ends[i]}`)).join(',');
}

/** @param {Bot} bot */
const peersOf = bot => ranked().filter(other => (bot.same_as || []).includes(report.bots.indexOf(other)));

/** @param {Bot} bot */
function remarks(bot) {
    const ranks = rankRanges(bot);
    return element('div', 'faint',
        !isSolo() && element('div', '', tallyText(bot)),
        bot.dropped && bot.finished > 0 && Boolean(bot.forfeited) && element('div', '',
            `its figures and margin count ${counted(bot.forfeited || 0, 'forfeit')} as games`),
        ranks && element('div', '', `cannot be told from rank ${ranks}`));
}

/** @param {Bot} bot @param {number} least @param {number} most */
function rankingRow(bot, least, most) {
    const {value} = estimateOf(bot);
    const error = isSolo() && isKnown(bot.score_high) && isKnown(value) ? bot.score_high - value : bot.error;
    const margin = isKnown(error) && ` ±${fixed(error)}`;
    return element('li', '', element('span', 'rank', fixed(bot.rank, 0)),
        element('div', '', link({bot: bot.name}, 'name', label(bot.name)), ...flags(bot), remarks(bot)),
        element('div', 'figure', fixed(value), element('span', 'faint', margin)),
        track(bot, least, most));
}

/** @param {number | string} least @param {number | string} most */
const axis = (least, most) =>
    element('div', 'axis faint', element('span', '', `${least}`), element('span', '', `${most}`));

function rankingCaption() {
    return element('p', 'faint',
        isSolo() ? `Mean shots a game, with a failed game charged as ${report.worst_finish}. Lower is better. `
            : 'Ratings on the Elo scale. Higher is better. ',
        'Bars are 95% intervals. ',
        ranked().length > 1 &&
            'Bots are told apart by their differences, with Holm’s correction, not by their bars. ',
        ranked().some(bot => bot.suspect) && 'A suspect score is one that honest play cannot reach.');
}

/**
 * The ends of an axis that holds every interval.
 * @param {Bot[]} bots
 */
function scaleOf(bots) {
    const figures = bots.flatMap(bot => Object.values(estimateOf(bot))).filter(isKnown);
    const ends = [Math.ceil(Math.min(...figures)) - 1, Math.floor(Math.max(...figures)) + 1];
    return isSolo() && figures.length > 0 ? ends.map(end => possible(end) || 0) : ends;
}

function ranking() {
    if (ranked().length === 0) return element('p', 'note', 'Nobody has played yet.');
    const [least, most] = scaleOf(ranked());
    return element('section', '', element('h2', '', 'Ranking'), rankingCaption(),
        element('ol', 'ranking card', ...ranked().map(bot => rankingRow(bot, least, most)),
            isFinite(least) && element('li', '', axis(least, most))));
}
