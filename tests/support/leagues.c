#include "tests/support/leagues.h"

#include <sys/stat.h>

const char *write_players_file(void)
{
    static char path[256];
    snprintf(path, sizeof path, "%s", scratch_path("players"));
    write_file(path, "ann ann-key\nbob bob-key\ncy cy-key\ndee dee-key\nboss boss-key admin\n");
    REQUIRE(chmod(path, 0600) == 0);
    return path;
}

struct session *log_in(const char *name)
{
    struct session *session = join();
    assert_starts(ask(session, format("LOGIN %s %s-key", name, name)), "OK login");
    return session;
}

void pair_in_cup(struct session *first, struct session *second)
{
    assert_string_equal(ask(first, "NEW battleship league=cup"), "");
    assert_string_equal(ask(second, "NEW battleship league=cup"), "");
    pass_time(SECOND);
    assert_starts(heard(first), "OK new");
    assert_starts(heard(second), "OK new");
}

void beat_in_cup(struct session *winner, struct session *loser)
{
    pair_in_cup(winner, loser);
    assert_starts(ask(loser, "RESIGN"), "OK resigned");
}
