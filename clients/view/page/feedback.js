// The page of one student, from `gridfire grade`. Its report holds nobody else's name or result, and no seed.

/**
 * @typedef {{bot: string | null, score: number, grade: number}} Mark
 * @typedef {{kind: string, count: number, number: number, reason: string, lines: string, errors: string,
 *     game: Game | null}} Mishap
 * @typedef {{score: number, margin: Figure, games: number, finished: number, worst_finish: number,
 *     hopeless: number, best: Game | null, worst: Game | null}} Play
 * @typedef {{name: string, file: string, grade: Figure, remark: string, conditions: string, pass: Mark,
 *     top: Mark, build: string | null, play: Play | null, failures: Mishap[]}} Feedback
 */

/** @param {string} title @param {string | null} lines */
const printedLines = (title, lines) =>
    lines && element('div', '', element('h3', '', title), element('pre', 'printed', lines));

/** @param {string} title @param {string} figure @param {Child} below */
const bigFigure = (title, figure, below) => element('div', '',
    element('dt', 'faint', title), element('dd', '', figure, element('div', 'faint', below)));

/** @param {string} title @param {Mark} mark */
const markFigure = (title, {bot, score, grade}) =>
    bigFigure(title, fixed(score, 2), `${bot ? `${bot}, ` : ''}grade ${grade}`);

/** @param {Feedback} feedback */
function gradeCard({grade, play, pass, top}) {
    const explanation = play && element('p', 'faint',
        `The score is the mean number of shots, so fewer is better. Your bot finished ${play.finished} of ` +
        `${counted(play.games, 'game')}, and a failed one counts as ${play.worst_finish} shots. ` +
        'The grade runs straight from the top mark to the pass mark, and from there to 0 at ' +
        `${fixed(play.hopeless, 2)} shots.`);
    return element('section', 'card verdict', element('dl', 'facts',
        bigFigure('Grade', fixed(grade, 0), isKnown(grade) ? 'of 100' : 'none yet'),
        bigFigure('Your score', fixed(play && play.score, 2),
            play && isKnown(play.margin) && `± ${fixed(play.margin, 2)} by chance`),
        markFigure('Pass mark', pass), markFigure('Top mark', top)), explanation);
}

/** @param {Mishap} mishap */
const mishapCard = ({kind, count, number, reason, lines, errors, game}) => element('div', 'card verdict',
    element('h3', '', `${kind}, in ${counted(count, 'game')}`),
    element('p', '', `In game ${number}: `, label(reason)),
    printedLines('The last lines (> is your bot’s, < is a reply)', lines),
    printedLines('Its standard error in that game', errors),
    game && foldedReplay(['Replay'], game));

function feedbackPage() {
    const feedback = /** @type {Feedback} */ (/** @type {unknown} */ (report));
    const {name, file, conditions, remark, build, play, failures} = feedback;
    return [
        heading(`Feedback for ${name}`, [file, conditions]),
        remark && element('p', 'note warning', label(remark[0].toUpperCase() + remark.slice(1))),
        gradeCard(feedback),
        printedLines('What the build printed', build),
        failures.length > 0 && element('section', '', element('h2', '', 'Failures'), ...failures.map(mishapCard)),
        play && element('div', 'games', replay('Best game', play.best), replay('Worst game', play.worst)),
    ];
}
