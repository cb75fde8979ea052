/* Many clients meet, fire, resign, drop, resume and dawdle in a seeded random order. */
#include "protocol/wire/wire.h"
#include "tests/support/sessions.h"

enum { CLIENTS = 24, STEPS = 150000, MOST_NAMES = 40000 };

/* Each NEW takes a new name, which is a number: the index of what its player was told. */
static struct outcome {
    struct game_id id;
    int enemy;
    char state[8];
    char reason[12];
    uint64_t shots;
} outcomes[MOST_NAMES];
static int names_used;

static struct client {
    struct session *session;
    int unanswered;
} clients[CLIENTS];

static void collect(struct client *client)
{
    for (struct text rest = text_of(heard(client->session)); rest.length > 0;) {
        enum answer_kind kind = answer_kind(text_take_line(&rest));
        client->unanswered -= kind == ANSWER_OK || kind == ANSWER_ERR;
    }
    assert_int_equal(client->unanswered, session_is_waiting(client->session));
}

static int number_in(const char *reply, const char *key)
{
    return (int)answer_number(text_of(reply), key);
}

/* Notes what STATUS says, and that it never takes an ending back. */
static void look(struct client *client)
{
    const struct seat *seat = client->session->player.seat;
    if (!seat || session_is_waiting(client->session))
        return;
    const char *status = ask(client->session, "STATUS");
    struct outcome *outcome = &outcomes[strtol(seat->name.text, NULL, 10)];
    outcome->id = seat->id;
    if (strcmp(value_in(status, "reason"), "-") == 0) {
        assert_string_equal(outcome->state, "");
        return;
    }
    assert_true(outcome->state[0] == '\0' ||
                strcmp(outcome->state, value_in(status, "state")) == 0);
    outcome->enemy = number_in(status, "enemy_name");
    outcome->shots = (uint64_t)number_in(status, "shots");
    snprintf(outcome->state, sizeof outcome->state, "%s", value_in(status, "state"));
    snprintf(outcome->reason, sizeof outcome->reason, "%s", value_in(status, "reason"));
}

static const char *choose_command(const struct client *client, struct rng *rng)
{
    const struct seat *seat = client->session->player.seat;
    int roll = rng_below(rng, 1000);
    if (roll < 1)
        return "RESIGN";
    if (roll < 3 || (!seat && roll < 600))
        return format(
            "RESUME %s",
            outcomes[names_used - rng_below(rng, names_used < 30 ? names_used + 1 : 30)].id.text);
    if (roll < 4 || !seat || (state_is_over(seat_state(seat)) && roll < 500)) {
        REQUIRE(++names_used < MOST_NAMES);
        return format("NEW battleship room=r%d name=%d wait=%d", roll % 3, names_used, roll % 40);
    }
    if (seat_state(seat) == STATE_PLACING)
        return "PLACE random";
    return format("FIRE %d,%d", 1 + rng_below(rng, 10), 1 + rng_below(rng, 10));
}

static void take_step(struct client *client, struct rng *rng)
{
    if (rng_below(rng, 1500) == 0) {
        session_end(client->session);
        *client = (struct client){join(), 0};
    } else if (!session_is_waiting(client->session)) {
        client->unanswered++;
        commands_run(client->session, text_of(choose_command(client, rng)));
    } else if (rng_below(rng, 200) == 0) {
        session_note_eof(client->session);
    }
    pass_time(rng_below(rng, 8000) == 0 ? 15 * SECOND : 10 * MILLISECOND);
    for (int i = 0; i < CLIENTS; i++) {
        if (clients[i].session->reply.out.length > 0 || clients[i].unanswered > 0)
            collect(&clients[i]);
    }
    look(client);
}

static void check_counts_by_state(void)
{
    const struct table *table = &clients[0].session->referee->table;
    size_t counts[MOST_KINDS][STATE_COUNT] = {{0}};
    const struct list *queues[] = {&table->unfinished, &table->finished};
    for (size_t i = 0; i < COUNT_OF(queues); i++) {
        for (struct list *node = queues[i]->next; node != queues[i]; node = node->next) {
            const struct seat *seat = OWNER_OF(node, struct seat, in_queue);
            counts[kind_number(record_of(seat)->rules.kind)][seat_state(seat)]++;
        }
    }
    for (int i = 0; i < CLIENTS; i++) {
        const struct seat *seat = clients[i].session->player.seat;
        if (seat)
            counts[kind_number(record_of(seat)->rules.kind)][seat_state(seat)]++;
    }
    assert_memory_equal(counts, table->census.seats_by_state, sizeof counts);
}

static int count_agreed(const char *reason)
{
    int count = 0;
    for (int name = 1; name <= names_used; name++) {
        const struct outcome *ours = &outcomes[name];
        const struct outcome *theirs = &outcomes[ours->enemy];
        if (strcmp(ours->reason, reason) != 0 || theirs->state[0] == '\0')
            continue;
        assert_int_equal(theirs->enemy, name);
        assert_string_equal(theirs->reason, reason);
        assert_int_equal(theirs->shots, ours->shots);
        assert_string_equal(theirs->state, ours->state[0] == 'w'   ? "lost"
                                           : ours->state[0] == 'l' ? "won"
                                                                   : "draw");
        count++;
    }
    return count;
}

TEST(each_command_gets_one_reply_and_both_sides_agree)
{
    open_referee((struct referee_settings){
        .move_time = 10 * SECOND, .game_ttl = 8 * SECOND, .max_games = 30});
    struct rng rng = rng_start(1, STREAM_HINTS);
    for (int i = 0; i < CLIENTS; i++)
        clients[i].session = join();
    for (int step = 0; step < STEPS; step++) {
        seed_entropy(&rng);
        take_step(&clients[rng_below(&rng, CLIENTS)], &rng);
        check_counts_by_state();
    }
    pass_time(3600 * SECOND);
    for (int i = 0; i < CLIENTS; i++) {
        collect(&clients[i]);
        assert_int_equal(clients[i].unanswered, 0);
    }
    assert_true(count_agreed("sunk") >= 10);
    assert_true(count_agreed("resigned") >= 10);
    assert_true(count_agreed("timeout") >= 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_command_gets_one_reply_and_both_sides_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
