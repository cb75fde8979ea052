#include "tests/fuzz/screen_readers.h"

#include "clients/play/client.h"
#include "clients/play/ui.h"
#include "clients/watch/league_picture.h"
#include "tests/fuzz/dialogue.h"
#include "tests/fuzz/mock_peers.h"
#include "tests/fuzz/promises.h"

/* '^' and a letter is a key from INPUT_OTHER on; a click has its place in the next two bytes. */
static void press_keys(struct ui *ui, struct text keys)
{
    while (keys.length > 0 && !ui->done) {
        bool is_special = text_take(&keys, '^');
        unsigned char bytes[3] = {0};
        memcpy(bytes, keys.start, keys.length < sizeof bytes ? keys.length : sizeof bytes);
        text_skip(&keys, keys.length > 0);
        struct input input = {bytes[0], bytes[1] % CANVAS_HEIGHT, bytes[2] % CANVAS_WIDTH};
        if (is_special || !ascii_is_printable((char)bytes[0]))
            input.key = INPUT_OTHER + bytes[0] % 16 % (INPUT_SCROLL_DOWN - INPUT_OTHER + 1);
        ui_take(ui, input);
    }
}

static void play(void *argument)
{
    const struct dialogue *dialogue = argument;
    static struct ui ui;
    struct client *client = &ui.client;
    ui = (struct ui){.picked = NO_SHIP, .offers_leagues = true, .client.link.socket = -1};
    if (has_word(dialogue->heading, "login"))
        client->credentials = (struct credentials){{"ann"}, "key"};
    if (has_word(dialogue->heading, "resume"))
        client_set_id(client, text_of("id"));
    if (has_word(dialogue->heading, "league"))
        client->choices.league = (struct name){"cup"};
    for (struct text rest = dialogue->whole; rest.length > 0 && !ui.done;) {
        struct text line = text_take_until(&rest, '\n');
        if (client->link.socket < 0) { /* or client_serve would start a thread to do that */
            peers_open_slowly(&client->link);
            client_begin(client);
        }
        if (text_take(&line, '>')) {
            press_keys(&ui, line);
        } else {
            peers_say(line);
            client_serve(client);
        }
        HOLDS(client->asked_count >= 0 && client->asked_count <= ASKED_LIMIT);
        if (!text_starts_with(rest, "ROW"))
            ui_draw(&ui);
    }
    client_close(client);
}

void read_for_play(struct text heading, struct text body)
{
    run_for_terminal(play, heading, body);
}

static void watch(void *argument)
{
    const struct dialogue *dialogue = argument;
    static struct league_feed feed;
    struct league_news *news = &feed.news;
    struct playback playback = {0};
    bool has_match = has_word(dialogue->heading, "match");
    feed = (struct league_feed){
        .link.socket = -1, .news.may_switch = !has_match, .news.requested = has_match};
    for (micros now = 0; news->status == FEED_FINE; now += 10 * SECOND) {
        league_feed_fetch_all(&feed);
        HOLDS(is_harmless(text_of(news->problem)));
        if (news->status == FEED_FINE)
            playback_move_on(&playback, news, now);
        playback_advance(&playback, &news->match.listing, now + 5 * SECOND);
        league_picture_draw(news, &playback, now);
    }
    link_close(&feed.link);
}

void read_for_watch(struct text heading, struct text body)
{
    run_for_terminal(watch, heading, body);
}
