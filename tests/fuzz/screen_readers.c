#include "tests/fuzz/screen_readers.h"

#include "clients/play/screen.h"
#include "clients/watch/league.h"
#include "tests/fuzz/dialogue.h"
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

/* A client is handed the replies that a reader makes of the input. Its connection only queues what
 * it sends: nothing steps it, so it is never opened. */
static const struct address nowhere = {.unix_path = "/nonexistent"};

static const struct gridfire_reply *hear(struct gridfire_reader *reader, struct text line)
{
    gridfire_reader_feed(reader, line.start, line.length);
    gridfire_reader_feed(reader, "\n", 1);
    return gridfire_reader_next(reader);
}

static void tell_news(struct client *client, enum gridfire_status status,
                      const struct gridfire_reply *last)
{
    struct gridfire_reply news = {.word = "", .sentence = "", .line = "", .text = ""};
    if (last)
        news = *last;
    news.status = status;
    client_take(client, &news);
}

/* As the library does, it takes the reply to a LOGIN or RESUME as the news of a link. */
static void tell_reply(struct client *client, const struct gridfire_reply *reply)
{
    if (!client->connected)
        tell_news(client, GRIDFIRE_CONNECTED, reply);
    else if (client->asked_count == 0 || answer_is_farewell(text_of(reply->line)))
        tell_news(client, GRIDFIRE_LOST, reply);
    else
        client_take(client, reply);
}

static void play(void *argument)
{
    const struct dialogue *dialogue = argument;
    static struct ui ui;
    struct client *client = &ui.client;
    ui = (struct ui){.picked = NO_SHIP, .offers_leagues = true, .client.address = nowhere};
    if (has_word(dialogue->heading, "login"))
        client->credentials = (struct credentials){{"ann"}, "key"};
    if (has_word(dialogue->heading, "resume"))
        client_set_id(client, text_of("id"));
    if (has_word(dialogue->heading, "league"))
        client->choices.league = (struct name){"cup"};
    client_open(client);
    struct gridfire_reader *reader = gridfire_reader_new(GRIDFIRE_SCRIPT);
    for (struct text rest = dialogue->whole;
         rest.length > 0 && !ui.done && client->dismissal.count == 0;) {
        struct text line = text_take_until(&rest, '\n');
        if (!client->connected && !client->resumes && !client_has_key(client))
            tell_news(client, GRIDFIRE_CONNECTED, NULL);
        const struct gridfire_reply *reply = NULL;
        if (text_take(&line, '>'))
            press_keys(&ui, line);
        else if ((reply = hear(reader, line)))
            tell_reply(client, reply);
        HOLDS(client->asked_count >= 0 && client->asked_count <= ASKED_LIMIT);
        if (!text_starts_with(rest, "ROW"))
            ui_draw(&ui);
    }
    gridfire_reader_free(reader);
    client_close(client);
}

void read_for_play(struct text heading, struct text body)
{
    run_for_terminal(play, heading, body);
}

/* Any reply may be the answer to any of the questions that are asked for the page. */
static void publish_reply(const struct standings_table *table, const struct gridfire_reply *reply)
{
    struct event event = {.records = json_object(), .matches = json_array()};
    for (int i = 0; i < table->count && i < SIDE_COUNT; i++)
        event_take_record(&event, &table->rows[i], reply);
    event_take_listing(event.matches, reply);
    json_decref(event_read_replay(reply));
    json_t *report = event_report(&event, table);
    HOLDS(report != NULL);
    json_decref(report);
    event_free(&event);
}

static void watch(void *argument)
{
    const struct dialogue *dialogue = argument;
    static struct feed feed;
    struct playback playback = {0};
    bool has_match = has_word(dialogue->heading, "match");
    feed = (struct feed){.server = connection_new(&nowhere, NULL, (struct gridfire_options){0}),
                         .may_switch = !has_match,
                         .requested = has_match};
    struct gridfire_reader *reader = gridfire_reader_new(GRIDFIRE_SCRIPT);
    micros now = 0;
    for (struct text rest = dialogue->whole; rest.length > 0 && feed.status == FEED_FINE;) {
        if (feed.step == FETCH_IDLE)
            feed_start_fetch(&feed);
        const struct gridfire_reply *reply = hear(reader, text_take_until(&rest, '\n'));
        if (!reply || feed.step == FETCH_IDLE)
            continue;
        publish_reply(&feed.standings, reply);
        if (feed_take(&feed, reply) && feed.status == FEED_FINE) {
            now += 10 * SECOND;
            playback_move_on(&playback, &feed, now);
            playback_advance(&playback, &feed.match.listing, now + 5 * SECOND);
        }
        HOLDS(is_harmless(text_of(feed.problem)));
        watch_draw(&feed, &playback, now);
    }
    gridfire_reader_free(reader);
    gridfire_free(feed.server);
}

void read_for_watch(struct text heading, struct text body)
{
    run_for_terminal(watch, heading, body);
}
