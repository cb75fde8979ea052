/* Which faults a command meets. That follows from the seed and from the commands before it, and
 * never from a clock. The first commands of a game meet every fault, and later ones ever fewer, so
 * that a short game is a whole test and a long one is still quick. */
#include "clients/faults.h"

#include <err.h>
#include <inttypes.h>

static const char *const NAMES[FAULT_COUNT] = {"split", "merge", "delay", "drop", "busy", "extra"};

void faults_choose(struct faults *faults, const char *list)
{
    struct text rest = text_of(list);
    do {
        struct text name = text_trim(text_take_until(&rest, ','));
        bool is_known = false;
        for (int i = 0; i < FAULT_COUNT; i++) {
            if (text_is(name, NAMES[i]) || text_is(name, "all"))
                is_known = faults->wanted[i] = true;
        }
        if (!is_known)
            errx(EXIT_USAGE,
                 "there is no fault '%s'; --faults takes split, merge, delay, drop, busy, extra "
                 "or all, with commas between them",
                 text_quote(name).text);
    } while (rest.length > 0);
}

/* ---- What each verb may meet ---- */

enum role {
    ROLE_OTHER,  /* It has no setbacks, since we cannot tell that a client could get over them. */
    ROLE_CHORE,  /* Every connection repeats it, so it meets only faults that take little time. */
    ROLE_START,  /* Its reply is never lost, as a partner would be left in a match with nobody. */
    ROLE_SHOT,   /* It meets every setback within four shots, and no game is won in fewer. */
    ROLE_CHANGE, /* It changes a game, which a server may be unable to save. */
    ROLE_QUERY,
};

static const struct verb {
    const char *name;
    enum role role;
} VERBS[] = {
    {"MODE", ROLE_CHORE},    {"LOGIN", ROLE_CHORE},   {"CONFIG", ROLE_CHORE},
    {"QUIT", ROLE_CHORE},    {"NEW", ROLE_START},     {"FIRE", ROLE_SHOT},
    {"PLACE", ROLE_CHANGE},  {"RESIGN", ROLE_CHANGE}, {"STATUS", ROLE_QUERY},
    {"RESUME", ROLE_QUERY},  {"REVEAL", ROLE_QUERY},  {"HINT", ROLE_QUERY},
    {"HISTORY", ROLE_QUERY}, {"RULES", ROLE_QUERY},   {"PING", ROLE_QUERY},
    {"INFO", ROLE_QUERY},
};

/* The setbacks of a role come in this order, round and round. */
enum { ROUND = 4 };
static const enum setback SETBACKS[][ROUND] = {
    [ROLE_START] = {REFUSE_BUSY, DROP_BEFORE, REFUSE_STORAGE, DROP_BEFORE},
    [ROLE_SHOT] = {REFUSE_STORAGE, DROP_AFTER, DROP_BEFORE, DROP_MIDWAY},
    [ROLE_CHANGE] = {REFUSE_STORAGE, DROP_BEFORE, DROP_AFTER, DROP_MIDWAY},
    [ROLE_QUERY] = {DROP_MIDWAY, DROP_BEFORE, DROP_AFTER, DROP_BEFORE},
};

static const struct verb *verb_of(struct text command)
{
    static const struct verb other = {"another command", ROLE_OTHER};
    struct text word = text_take_word(&command);
    for (size_t i = 0; i < COUNT_OF(VERBS); i++) {
        if (text_is(word, VERBS[i].name))
            return &VERBS[i];
    }
    return &other;
}

/* ---- Tracks ---- */

static uint64_t mix(uint64_t key, struct text text)
{
    for (size_t i = 0; i < text.length; i++)
        key = dice_next(&(struct dice){key ^ (unsigned char)ascii_lower(text.start[i])});
    return key;
}

void game_seen_update(struct game_seen *game, struct text reply)
{
    struct text word = answer_word(reply), id = answer_value(reply, "id");
    struct text state = answer_value(reply, "state");
    if (answer_kind(reply) == ANSWER_ERR) {
        if (text_is(word, error_name(ERR_NO_GAME)))
            *game = (struct game_seen){0};
        return;
    }
    if (id.length > 0 &&
        (text_is(word, "new") || text_is(word, "resumed") || text_is(word, "status")))
        game->key = mix(0, id);
    /* These two tell the state of a game that may be another. */
    if (state.length > 0 && !text_is(word, "history") && !text_is(word, "watch"))
        game->is_over = !text_is(state, "placing") && !text_is(state, "playing");
}

/* A command that belongs to no game yet shares its track with the lines that read the same. */
static struct track *track_of(struct faults *faults, const struct game_seen *game,
                              const struct verb *verb, struct text command)
{
    bool is_in_game = game->key != 0 && verb->role != ROLE_START;
    uint64_t key = is_in_game ? mix(game->key, text_of(verb->name)) : mix(0, command);
    for (size_t i = 0; i < faults->tracks_ever && i < TRACK_LIMIT; i++) {
        if (faults->tracks[i].key == key)
            return &faults->tracks[i];
    }
    /* The dice must not depend on the key, since a game's id differs from run to run. */
    struct track *track = &faults->tracks[faults->tracks_ever++ % TRACK_LIMIT];
    *track = (struct track){.key = key, .dice = {mix(faults->seed, text_of(verb->name))}};
    if (verb->role == ROLE_QUERY)
        track->calm = 1 + dice_below(&track->dice, 3);
    return track;
}

/* The first shots have their setbacks in two pairs, and a game's first PLACE, which may be its only
 * one, has one pair. After that the calm grows without end, so a client that tries again always
 * gets through. */
static enum setback next_setback(struct track *track, enum role role, uint64_t seed)
{
    if (track->calm-- > 0)
        return NO_SETBACK;
    int number = track->setbacks++;
    if ((role == ROLE_SHOT && number < ROUND - 1) || (role == ROLE_CHANGE && number == 0))
        track->calm = number % 2;
    else
        track->calm = 1 + 3 * number + dice_below(&track->dice, 3 + 3 * number);
    if (role == ROLE_SHOT && seed % 2 == 1)
        number += 2; /* The other pair comes first. */
    return SETBACKS[role][number % ROUND];
}

static bool is_possible(const struct faults *faults, const struct game_seen *game, enum role role,
                        enum setback setback)
{
    if (setback != REFUSE_BUSY && setback != REFUSE_STORAGE)
        return faults->wanted[FAULT_DROP];
    return faults->wanted[FAULT_BUSY] && (role == ROLE_START || (game->key != 0 && !game->is_over));
}

/* A fault of timing is sure to meet a track's first `sure` commands, and then grows rarer. */
static micros pause_of(const struct faults *faults, enum fault fault, struct track *track, int sure,
                       int milliseconds)
{
    bool strikes = dice_below(&track->dice, track->commands + 1) < sure;
    return strikes && faults->wanted[fault] ? milliseconds * MILLISECOND : 0;
}

struct fate faults_decide(struct faults *faults, const struct game_seen *game, struct text command)
{
    const struct verb *verb = verb_of(command);
    /* A line that we do not know may be a mistyped LOGIN, or a key by itself. An id is the key
     * to a game. */
    bool may_be_secret = verb->role == ROLE_OTHER || strcmp(verb->name, "LOGIN") == 0 ||
                         strcmp(verb->name, "RESUME") == 0;
    struct fate fate = {.command = text_quote(may_be_secret ? text_of(verb->name) : command),
                        .has_extras = faults->wanted[FAULT_EXTRA],
                        .dice = {mix(faults->seed, text_of(verb->name))}};
    if (verb->role == ROLE_CHORE) {
        fate.split = faults->wanted[FAULT_SPLIT] ? MILLISECOND : 0;
        return fate;
    }
    struct track *track = track_of(faults, game, verb, command);
    do
        fate.setback = next_setback(track, verb->role, faults->seed);
    while (fate.setback != NO_SETBACK && !is_possible(faults, game, verb->role, fate.setback));
    if (fate.setback == NO_SETBACK)
        faults->has_got_over_setback = true;
    /* Until a command has got through, the pauses are too long for a busy machine to hide. */
    bool is_first = track->commands == 0;
    bool is_first_shot = is_first && verb->role == ROLE_SHOT && fate.setback == NO_SETBACK;
    fate.delay = pause_of(faults, FAULT_DELAY, track, 1, is_first_shot ? 250 : 15);
    fate.hold = pause_of(faults, FAULT_MERGE, track, 2, is_first ? 20 : 3);
    fate.split = pause_of(faults, FAULT_SPLIT, track, 4, is_first ? 20 : 3);
    fate.is_shredded = is_first;
    fate.dice.state = dice_next(&track->dice);
    if (fate.setback == NO_SETBACK && track->commands < INT_MAX - 1)
        track->commands++;
    return fate;
}

/* ---- The report ---- */

void faults_note(struct faults *faults, enum fault fault, const struct fate *fate)
{
    bool is_setback = fault == FAULT_DROP || fault == FAULT_BUSY;
    faults->counts[fault]++;
    faults->last =
        (struct fault_event){fault, is_setback ? fate->setback : NO_SETBACK, fate->command};
    if (is_setback) {
        faults->last_setback = faults->last;
        faults->has_got_over_setback = false;
    }
}

static void report_event(const char *title, const struct fault_event *event)
{
    static const char *const DETAILS[] = {
        [NO_SETBACK] = "",
        [REFUSE_BUSY] = " (ERR busy)",
        [REFUSE_STORAGE] = " (ERR storage)",
        [DROP_BEFORE] = " (before the command was played)",
        [DROP_AFTER] = " (after the command was played)",
        [DROP_MIDWAY] = " (in the middle of the reply)",
    };
    warnx("%s was %s%s, on: %s", title, NAMES[event->fault], DETAILS[event->setback],
          event->command.text);
}

void faults_report(const struct faults *faults, bool has_failed)
{
    bool gave_up = faults->last_setback.setback != NO_SETBACK && !faults->has_got_over_setback;
    if (!has_failed && !gave_up)
        return;
    if (!has_failed)
        warnx("the command exited with 0, but no command got through after its last drop or busy");
    struct buffer counts = {0}, list = {0};
    uint64_t total = 0;
    for (int i = 0; i < FAULT_COUNT; i++) {
        if (!faults->wanted[i])
            continue;
        buffer_printf(&counts, "%s%" PRIu64 " %s", list.length > 0 ? ", " : "", faults->counts[i],
                      NAMES[i]);
        buffer_printf(&list, "%s%s", list.length > 0 ? "," : "", NAMES[i]);
        total += faults->counts[i];
    }
    if (total == 0) {
        warnx("the command failed before it met any fault");
    } else {
        report_event("the last fault", &faults->last);
        if (faults->last.setback == NO_SETBACK && faults->last_setback.setback != NO_SETBACK)
            report_event("the last drop or busy", &faults->last_setback);
        warnx("faults in all: %.*s", (int)counts.length, buffer_text(&counts).start);
    }
    warnx("to repeat them: --faults %.*s --fault-seed %" PRIu64, (int)list.length,
          buffer_text(&list).start, faults->seed);
    buffer_free(&counts);
    buffer_free(&list);
}
