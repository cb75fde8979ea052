// The page of a league.

function leaguePage() {
    const {league, matches, state, updated} = report;
    const played = isKnown(matches) && `${matches.toLocaleString('en')} match${matches === 1 ? '' : 'es'}`;
    const facts = [counted(report.bots.length, 'player'), played, state, `updated ${updated}`];
    return [heading(league ? `League ${league}` : 'No league yet', facts), ranking()];
}
