// The games that an arena's page can replay, which report_data.c has packed.

/** @param {Packed} kept @returns {Game} */
function unpacked(kept) {
    const game = JSON.parse(kept.packed);
    for (const side of game.sides || []) {
        side.shots = side.shots.map((/** @type {unknown[]} */ [cell, square, result, changes, round]) =>
            ({cell, square, result, changes, round}));
    }
    return game;
}

/**
 * Those of a bot in a solo run, or of a pair in a duel, by their numbers. The bots are indexes.
 * @param {number} bot @param {number} [against]
 */
function replaysOf(bot, against = bot) {
    const highlights = report.bots.flatMap(each => [each.best_game || [], each.worst_game || []].flat());
    return new Map([...highlights, ...(report.replays || [])]
        .filter(({bots = []}) => bots.includes(bot) && bots.includes(against))
        .map(kept => [kept.number, kept]));
}

/**
 * Where a bot's games are. In a duel, a number is that of a game against one opponent.
 * @param {Bot} bot @param {number | undefined} against @returns {Place}
 */
const placeOfGames = (bot, against) =>
    (isKnown(against) ? {bot: bot.name, against: report.bots[against].name} : {bot: bot.name});

/** @param {string} title @param {Bot} bot @param {Packed | null | undefined} kept */
function highlight(title, bot, kept) {
    if (!kept) return null;
    const against = (kept.bots || []).find(index => report.bots[index] !== bot);
    return replay(title, unpacked(kept), placeOfGames(bot, against));
}

const OUTCOME_WORDS = new Map([['W', 'won'], ['D', 'drawn'], ['L', 'lost']]);

/**
 * A mark for each game of the pair, and the replay that the address names, or else the first.
 * @param {Pair} pair @param {Place} place
 */
function gamesOfPair({first, second, outcomes = ''}, place) {
    const replays = replaysOf(first, second);
    const shown = replays.get(address.has('game') ? Number(address.get('game')) : Math.min(...replays.keys()));
    const marks = [...outcomes].map((outcome, i) => {
        const words = `${i + 1}: ${OUTCOME_WORDS.get(outcome) || 'void'}`;
        const classes = outcome === 'W' ? 'better' : outcome === 'L' ? 'worse' : '';
        if (!replays.has(i + 1)) return element('span', classes, words);
        const mark = link({...place, game: i + 1}, classes, words);
        mark.setAttribute('aria-current', `${replays.get(i + 1) === shown}`);
        return mark;
    });
    return [element('div', 'outcomes', ...marks),
        replays.size < outcomes.length && element('p', 'faint',
            replays.size > 0 ? 'The underlined games have a replay. ' : 'The page has no room for these replays. ',
            'If the run had a log, “gridfire replay” shows every game that was played.'),
        shown && replay('Replay', unpacked(shown), place)];
}
