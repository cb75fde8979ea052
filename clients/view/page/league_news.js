// Keeps a league's page up to date, and says why when it is not. The page is never reloaded, as that would
// interrupt its reader, and one failure would leave an error page that does not try again.

/**
 * @typedef {{what: string, detail: string}} Trouble
 * @typedef {{news: League, now: number}} Reading A report, and the time in seconds by its web server's clock.
 */

const REFRESH_MILLISECONDS = 5000;
const PATIENCE_MILLISECONDS = 15000;

/** gridfire watch writes the page every 10 seconds, even if nothing has changed. */
const STALE_SECONDS = 45;

const COPY_NAME = 'gridfire-news';

const isLocalFile = () => location.protocol === 'file:';

/**
 * The reader's clock may be wrong, so the age of the page goes by the web server's.
 * @param {AbortSignal} signal @returns {Promise<Reading>}
 */
async function readFromWeb(signal) {
    const response = await fetch(location.href, {cache: 'no-cache', signal});
    const found = response.ok && /id="report">([^<]*)</.exec(await response.text());
    if (!found) throw new Error('the answer is not the page');
    return {news: JSON.parse(found[1]), now: (Date.parse(response.headers.get('Date') || '') || Date.now()) / 1000};
}

/**
 * A browser lets no page fetch a local file, but it does load one into a frame, which can then send its report.
 * @param {AbortSignal} signal @returns {Promise<Reading>}
 */
function readFromDisk(signal) {
    const frame = Object.assign(document.createElement('iframe'),
        {name: COPY_NAME, hidden: true, src: new URL(`?${Date.now()}`, location.href).href});
    document.body.append(frame);
    return new Promise((resolve, reject) => {
        signal.addEventListener('abort', reject);
        addEventListener('message', ({source, data}) =>
            source === frame.contentWindow && resolve({news: data, now: Date.now() / 1000}), {signal});
    }).finally(() => frame.remove());
}

/**
 * Returns false unless this is the copy in such a frame.
 * @param {League} news
 */
function reportToOpener(news) {
    const isCopy = isLocalFile() && window.name === COPY_NAME && parent !== window;
    if (isCopy) parent.postMessage(news, '*');
    return isCopy;
}

/** @param {number} seconds */
const momentText = seconds => timeText(new Date(1000 * seconds));

/** @param {League} news @param {number} now @returns {Trouble | undefined} */
function troubleOf(news, now = news.written) {
    const gone = news.gone_since && `It has not answered since ${momentText(news.gone_since)}.`;
    if (news.live && now - news.written > STALE_SECONDS) {
        return {what: 'This page is no longer kept up to date.',
            detail: `gridfire watch last wrote it at ${momentText(news.written)}.`};
    }
    return gone ? {what: 'The game server is gone.', detail: `${gone} This page goes on when it is back.`} : undefined;
}

/** @param {number} since @returns {Trouble} */
const unreachable = since => ({
    what: isLocalFile() ? 'This page’s file cannot be read.' : 'The web server does not give this page.',
    detail: `It has failed since ${momentText(since)}. This page keeps trying.`,
});

/** Returns nothing if the page cannot be had in time. */
async function readAgain() {
    const attempt = new AbortController();
    const timer = setTimeout(() => attempt.abort(), PATIENCE_MILLISECONDS);
    const reading = await (isLocalFile() ? readFromDisk : readFromWeb)(attempt.signal).catch(() => undefined);
    clearTimeout(timer);
    attempt.abort();
    return reading && reading.news && Array.isArray(reading.news.latest) ? reading : undefined;
}

/**
 * It asks at once too, as the page may have come from a cache, or have been written long ago.
 * @param {League} news @param {(news: League, trouble?: Trouble) => void} draw @param {number} failingSince
 */
async function followLeague(news, draw, failingSince = 0) {
    const reading = await readAgain();
    const latest = reading ? reading.news : news;
    const since = reading ? 0 : failingSince || Date.now() / 1000;
    setTimeout(() => followLeague(latest, draw, since), REFRESH_MILLISECONDS);
    draw(latest, reading ? troubleOf(latest, reading.now) : unreachable(since));
}
