// The page of an arena's run.

function arenaHeading() {
    const game = report.game === 'robots' ? 'Robot World' : 'Battleship';
    const duel = report.gauntlet ? 'gauntlet' : 'round robin';
    return heading(`${game} ${isSolo() ? 'arena' : duel}`, [
        counted(report.bots.length, 'bot'),
        `${counted(report.played, 'game')} for each ${isSolo() ? 'bot' : 'pair'}`,
        isKnown(report.series) && `in series of ${report.series}`,
        report.fleets && `fleets in the style ${report.fleets}`,
        report.seeded ? `seed ${report.seed}` : 'each game’s seed drawn by itself',
        report.rules,
        isKnown(report.par) && `par ${fixed(report.par, 3)}`,
    ]);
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
    const margin = isSolo() ? counted(sprt.delta, 'shot') : `${sprt.delta} Elo`;
    const verdict = sprt.verdict === 'undecided'
        ? ['it is undecided whether ', first, ' is better than ']
        : [first, sprt.verdict === 'better' ? ' is better than ' : ` is not better by ${margin} than `];
    return element('p', 'note', element('strong', '', 'Sequential test: '), ...verdict, second,
        `, tested for a gain of ${margin}. `,
        element('span', 'faint', `After ${counted(sprt.games, 'game')}; log-likelihood ratio ` +
            `${fixed(sprt.llr, 2)}, bounds ±${fixed(sprt.bound, 2)}.`));
}

/** An address names a bot by its label, and a command line may give the same bot twice. */
function numberTwins() {
    const taken = new Set();
    for (const bot of report.bots) {
        const given = bot.name;
        for (let copy = 2; taken.has(bot.name); copy++) bot.name = `${given} (${copy})`;
        taken.add(bot.name);
    }
}

function arenaPage() {
    numberTwins();
    const scale = histogramScale();
    return [arenaHeading(), partialNote(), report.sprt && sprtNote(report.sprt), ranking(), pairSection(),
        element('section', '', element('h2', '', 'Bots'), ...ranked().map(bot => botSection(bot, scale)))];
}
