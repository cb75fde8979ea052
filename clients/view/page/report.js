// Draws the report that page.c put into the page. Text enters the document only as textContent.
//
// The Makefile joins this file and then the folder's other scripts into one, so they share their names.
// That script is inlined, so none may spell a script's end tag or an HTML comment's start.
'use strict';

/**
 * @typedef {number | null} Figure
 * @typedef {{cell: string, square: number, result: string, changes: [number, string][],
 *     round: number}} Shot
 * @typedef {{bot: string, board: string, shots: Shot[]}} Side
 * @typedef {{marks: string, kind: string, meaning: string}} LegendEntry
 * @typedef {{problem?: string, number: number, seed?: string, rows: number, columns: number,
 *     rounds: number, ending: string, legend: LegendEntry[], sides: Side[]}} Game
 * @typedef {{number: number, packed: string, bots?: number[]}} Packed
 * @typedef {{number: number, seed: string | null, reason: string, against?: number}} Failure
 * @typedef {{first: number, last: number, mean: Figure, low: Figure, high: Figure}} Stage
 * @typedef {{name: string, rank: Figure, same_as?: number[], suspect?: boolean, dropped?: boolean,
 *     started?: boolean, forfeited?: number, finished: number, failed: number,
 *     failures: Failure[],
 *     score: Figure, score_low: Figure, score_high: Figure, mean: Figure, median: Figure,
 *     best: Figure, worst: Figure, ms_per_move: Figure, rating: Figure, error: Figure,
 *     games: number, wins: number, draws: number, losses: number, histogram?: [number, number][],
 *     curve?: Figure[], stages?: Stage[], best_game?: Packed | null, worst_game?: Packed | null}} Bot
 * @typedef {{first: number, second: number, better: number | null, p: Figure, mean: Figure,
 *     difference: Figure, low: Figure, high: Figure, wins: number, draws: number,
 *     losses: number, outcomes?: string}} Pair
 * @typedef {{delta: number, verdict: string, games: number, llr: Figure, bound: Figure}} Sprt
 * @typedef {{kind: 'solo' | 'duel' | 'league' | 'feedback', game: string, games: number, played: number,
 *     seed: string | null, seeded: boolean, interrupted: boolean, par: Figure,
 *     worst_finish: number, gauntlet?: boolean, sprt?: Sprt, series?: number, fleets?: string,
 *     replays?: Packed[], rules?: string, bots: Bot[], pairs: Pair[]}} ArenaReport
 * @typedef {Node | string | false | null | undefined} Child
 */

/**
 * The report that is on show.
 * @type {ArenaReport}
 */
let report;

const isSolo = () => report.kind === 'solo';

/** @param {ArenaReport} data */
function drawReport(data) {
    const pages = {solo: arenaPage, duel: arenaPage, league: leaguePage, feedback: feedbackPage};
    report = data;
    document.querySelectorAll('main')[0].replaceWith(element('main', report.kind, ...pages[report.kind]()));
}

document.addEventListener('DOMContentLoaded', () => {
    drawReport(JSON.parse(String(document.querySelectorAll('#report')[0].textContent)));
    goToAddress();
});
