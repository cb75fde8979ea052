# shellcheck shell=sh
# For the tests that look at a page in headless Chromium.
. tests/support/lib.sh

# browse FILE: of $scratch. It comes from the web server at $site, if that is set.
browse() {
    set -- --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --user-data-dir="$scratch/profile" \
        --allow-file-access-from-files --dump-dom "${site:-file://$scratch}/${1#"$scratch"/}"
    [ "$(id -u)" != 0 ] || set -- --no-sandbox "$@"
    timeout 60 chromium "$@" >"$scratch/dom" 2>"$scratch/browser" ||
        fail 'chromium failed:' "$(cat "$scratch/browser")"
}

# on_a_phone [FRAGMENT]: loads the page in a frame as wide as a phone, and runs the script on stdin,
# whose calls of say(NAME, VALUE) are what `said NAME` prints. The script may await: a second frame is
# held open until it ends, and the browser waits for that. No page may scroll sideways or cut a text.
on_a_phone() {
    {
        cat <<'END'
<!DOCTYPE html><meta charset="utf-8"><iframe width="375" height="700"></iframe><iframe></iframe><pre></pre>
<script>
const [phone, hold] = document.querySelectorAll('iframe'), view = phone.contentWindow;
const all = selector => [...view.document.querySelectorAll(selector)];
const texts = selector => all(selector).map(found => found.textContent).join('|');
const say = (name, value) => document.querySelector('pre').append(`\nsaid ${name} ${value}\n`);
const after = (act, target, event) => new Promise(done => {
    target.addEventListener(event, () => setTimeout(done), {once: true});
    act();
});
let loads = 0;
const load = (file, fragment) => after(() => phone.src = `${file}?${++loads}${fragment}`, phone, 'load');
const follow = link => after(() => link.click(), view, 'hashchange');
const back = () => after(() => view.history.back(), view, 'hashchange');
const written = () => after(() => {}, view.navigation, 'currententrychange');
const press = key => view.document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key}));
const unfold = selector => all(`${selector}:not([open]) > summary`).forEach(handle => handle.click());
const inSight = node => node.getBoundingClientRect().top >= 0 && node.getBoundingClientRect().bottom <= 700;
// Where the keyboard is: in whose card or pair, in which game, and at which move.
const where = (node = view.document.activeElement) => [node.closest('.bot, .pair').querySelector('bdi').textContent,
    node.querySelector('h3 div').textContent.split(',')[0], node.querySelector('output').textContent.split(' of')[0],
    inSight(node)].join();
async function run(page) {
END
        cat
        cat <<END
unfold('.bot');
say('overflow', view.document.documentElement.scrollWidth - view.document.documentElement.clientWidth);
say('cut', all('th, th *, .move, .ending').filter(node => node.scrollWidth > node.clientWidth + 1).length);
}
hold.contentDocument.open();
load('page.html', '${1-}').then(() => run(view.document)).catch(error => say('error', error.stack))
    .then(() => hold.contentDocument.close());
</script>
END
    } >"$scratch/phone.html"
    browse "$scratch/phone.html"
    assert_equal '0 0' "$(said error)$(said overflow) $(said cut)"
}

said() {
    sed -n "s/^said $1 //p" "$scratch/dom" | sed 's/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g'
}
