#include "tests/support/sessions.h"

enum { SESSION_LIMIT = 2048 };

struct referee referee;
int wakes;
static bool is_open;
static struct session sessions[SESSION_LIMIT];
static size_t session_count;

void close_referee(void)
{
    for (size_t i = 0; i < session_count; i++)
        session_end(&sessions[i]);
    while (session_count > 0)
        buffer_free(&sessions[--session_count].reply.out);
    if (is_open)
        referee_close(&referee);
    is_open = false;
}

static void count_wake(void *context, struct session *session)
{
    (void)context;
    assert_true(!session_is_waiting(session) || session->reply.human);
    wakes++;
}

static bool never_leaves(struct session *session)
{
    (void)session;
    return false;
}

static void each_session(void *context, void (*visit)(void *argument, struct session *session),
                         void *argument)
{
    (void)context;
    for (size_t i = 0; i < session_count; i++) {
        if (!sessions[i].ended)
            visit(argument, &sessions[i]);
    }
}

static void add_address(struct session *session, struct buffer *out)
{
    (void)session;
    buffer_add(out, "-");
}

static bool reload(void *context, struct refusal *why)
{
    (void)context;
    return commands_reread_players(&referee, why);
}

void open_referee(struct referee_settings settings)
{
    close_referee();
    settings.game_ttl = settings.game_ttl ? settings.game_ttl : 3600 * SECOND;
    settings.move_time = settings.move_time ? settings.move_time : 120 * SECOND;
    settings.max_games = settings.max_games ? settings.max_games : 1000000;
    settings.unloaded_limit = settings.unloaded_limit ? settings.unloaded_limit : NOT_GIVEN;
    REQUIRE(referee_open(&referee, &settings, SECOND) && commands_read_players(&referee));
    commands_attach(&referee, (struct transport){count_wake, never_leaves, each_session,
                                                 add_address, reload, NULL});
    wakes = 0;
    is_open = true;
}

struct session *join_as_human(void)
{
    size_t slot = 0;
    while (slot < session_count && !sessions[slot].ended)
        slot++;
    REQUIRE(slot < SESSION_LIMIT);
    session_count += slot == session_count;
    buffer_free(&sessions[slot].reply.out);
    session_start(&sessions[slot], &referee);
    heard(&sessions[slot]);
    return &sessions[slot];
}

struct session *join(void)
{
    struct session *session = join_as_human();
    ask(session, "MODE script");
    return session;
}

const char *heard(struct session *session)
{
    static char copy[256 * 1024];
    struct text out = buffer_text(&session->reply.out);
    REQUIRE(out.length < sizeof copy);
    memcpy(copy, out.start, out.length);
    copy[out.length] = '\0';
    buffer_consume(&session->reply.out, out.length);
    return copy;
}

const char *ask(struct session *session, const char *line)
{
    opponents_note_input(&referee.opponents);
    commands_run(session, text_of(line));
    return heard(session);
}

void assert_fits_80_columns(const char *text)
{
    int width = 0;
    for (const char *c = text; *c != '\0'; c++) {
        if (*c == '\x1b')
            c += strcspn(c, "mHJK");
        else
            width = *c == '\n' || *c == '\r' ? 0 : width + 1;
        if (width > 80)
            FAIL("too wide: %.120s", c - 80);
    }
}

void pass_time(micros time)
{
    referee.now += time;
    while (referee_deadline(&referee) <= referee.now)
        commands_tick(&referee);
}

void seed_entropy(struct rng *rng)
{
    struct entropy *entropy = &referee.table.entropy;
    for (; entropy->left < sizeof entropy->pool; entropy->left++)
        entropy->pool[entropy->left] = (unsigned char)rng_next(rng);
}

const char *fire_at(struct session *session, int cell)
{
    return ask(session, format("FIRE %s", classic_cell(cell)));
}

static int next_cell(const struct fleet *fleet, int cell, bool has_ship)
{
    while (++cell < CLASSIC_CELLS) {
        int square = rules_square_numbered(&classic_rules, cell);
        if ((fleet_ship_at(&classic_rules, fleet, square) != NO_SHIP) == has_ship)
            return cell;
    }
    return -1;
}

int next_ship_cell(const struct session *session, int side, int cell)
{
    return next_cell(&board_of(session, side)->fleet, cell, true);
}

int next_water_cell(const struct session *session, int side, int cell)
{
    return next_cell(&board_of(session, side)->fleet, cell, false);
}

struct board *board_of(const struct session *session, int side)
{
    return battleship_board(record_of(session->player.seat), side);
}
