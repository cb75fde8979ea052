// The card of each bot: its figures, charts, failures and games.

const FAILURES_SHOWN = 5;
const MOST_BARS = 50;
const BARS_A_TICK = 5;

/** @param {Bot} bot */
function factList(bot) {
    const ofSolo = [['Mean of finished', fixed(bot.mean)], ['Median', fixed(bot.median, 1)],
        ['Best', fixed(bot.best, 0)], ['Worst', fixed(bot.worst, 0)], ['ms a move', fixed(bot.ms_per_move, 3)]];
    const ofDuel = [['Won', bot.wins], ['Drawn', bot.draws], ['Lost', bot.losses]];
    const facts = [['Finished', bot.finished], ['Failed', bot.failed],
        ...(bot.forfeited ? [['Forfeited', bot.forfeited]] : []), ...(isSolo() ? ofSolo : ofDuel)];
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
    const shots = ranked().flatMap(bot => (bot.histogram || []).map(([count]) => count));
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
        element('h3', '', isSolo() ? 'Shots in finished games' : 'Shots in wins by sinking',
            element('div', 'faint', `The tallest bar is ${counted(tallest, 'game')}`)),
        element('div', 'histogram', ...columns), element('div', 'ticks faint', ...ticks));
}

/** The top of the learning curves: a round figure that no bot passes, so that the bots compare. */
function curveTop() {
    if (!isSolo()) return 1;
    const highest = Math.max(...report.bots.map(bot => Math.max(1, ...(bot.curve || []).filter(isKnown))));
    const unit = 10 ** Math.floor(Math.log10(highest));
    return Math.ceil(highest / unit) * unit;
}

/** @param {number} top */
const curveScale = top => element('div', 'scale faint', ...[top, top / 2, 0].map(figure =>
    element('span', '', isSolo() ? `${figure}` : percent(figure))));

/**
 * A bar for each game of a series.
 * @param {Bot} bot
 */
function learningCurve({curve, stages}) {
    if (!curve || !stages) return null;
    const top = curveTop();
    const shown = (/** @type {Figure} */ figure) =>
        (isSolo() || !isKnown(figure) ? fixed(figure) : `${fixed(100 * figure, 1)}%`);
    const bars = curve.map((figure, i) => {
        const bar = element('div', '');
        bar.style.height = percent((figure || 0) / top);
        bar.title = `Game ${i + 1}: ${shown(figure)}`;
        return bar;
    });
    const figures = stages.map(({first, last, mean, low, high}) => element('div', '',
        element('dt', 'faint', first < last ? `Games ${first}–${last}` : `Game ${first}`),
        element('dd', '', shown(mean), element('div', 'faint', [low, high].map(possible).map(shown).join(' to ')))));
    return element('div', '',
        element('h3', '', 'Learning curve',
            element('div', 'faint', `${isSolo() ? 'Mean shots' : 'The share of points'} in each game of a series`)),
        element('div', 'chart', curveScale(top), element('div', 'curve', ...bars),
            axis('Game 1', `Game ${curve.length}`)),
        element('dl', 'facts', ...figures));
}

/** @param {Bot} bot @param {Failure[]} failures */
function failureList(bot, failures) {
    const index = report.bots.indexOf(bot);
    const replays = new Map([...new Set(failures.map(failure => failure.against))]
        .map(against => [against, replaysOf(index, against)]));
    const list = element('ul', 'failures');
    for (const {number, seed, against, reason} of failures) {
        const opponent = isKnown(against) ? [' against ', label(report.bots[against].name)] : [];
        const kept = (replays.get(against) || new Map()).get(number);
        list.append(element('li', '', label(reason),
            element('div', 'faint', `Game ${number}`, ...opponent, seed && `, seed ${seed}`),
            kept && foldedReplay(['Replay'], unpacked(kept), placeOfGames(bot, against))));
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
    const {details, open} = lazyDetails('more', [`${rest.length.toLocaleString('en')} more`],
        () => [failureList(bot, rest)]);
    destination(details, () =>
        rest.some(({number, against}) => isAddressed({...placeOfGames(bot, against), game: number})) && open());
    return element('div', '', element('h3', '', 'Failures'),
        failureList(bot, bot.failures.slice(0, FAILURES_SHOWN)), rest.length > 0 && details);
}

/** @param {Bot} bot @param {ReturnType<typeof histogramScale>} scale */
function botSection(bot, scale) {
    const content = () => [factList(bot), peerList(bot), learningCurve(bot), histogram(bot, scale),
        failureSection(bot), element('div', 'games',
            highlight('Best game', bot, bot.best_game), highlight('Worst game', bot, bot.worst_game))];
    const summary = [element('span', 'rank', `${fixed(bot.rank, 0)} `), label(bot.name), ...flags(bot)];
    return fold({bot: bot.name}, lazyDetails('bot card', summary, content, bot === ranked()[0]));
}
