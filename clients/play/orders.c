#include "clients/play/orders.h"

#include "clients/play/requests.h"
#include "protocol/wire/placement.h"

#include <inttypes.h>
#include <stdio.h>

static PRINTF_LIKE(3, 4) void give(struct client *client, enum request order, const char *format,
                                   ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(client->order_line, sizeof client->order_line, format, arguments);
    va_end(arguments);
    client->order = order;
    client->order_is_for_room = order == ASK_FIRE && client->game.view.in_room;
    client_send_order(client);
}

struct new_option {
    char text[sizeof " opponent=" + NAME_LIMIT];
};

static struct new_option option_for(const char *key, const struct name *value)
{
    struct new_option option = {0};
    if (!name_is(value, ""))
        snprintf(option.text, sizeof option.text, " %s=%s", key, value->text);
    return option;
}

void order_game(struct client *client, enum play_kind kind)
{
    const struct wishes *wishes = &client->wishes;
    struct name seed = {0};
    if (wishes->seeded)
        snprintf(seed.text, sizeof seed.text, "%" PRIu64, wishes->seed);
    give(client, ASK_NEW, "NEW %s%s%s%s", kind == PLAY_ROBOTS ? "robots" : "battleship",
         kind == PLAY_ROBOTS ? "" : option_for("opponent", &wishes->opponent).text,
         option_for("seed", &seed).text, option_for("name", &wishes->player).text);
}

void order_room(struct client *client)
{
    give(client, ASK_NEW, "NEW battleship room=%s wait=%d%s", client->wishes.room.text,
         ROOM_WAIT_SECONDS, option_for("name", &client->wishes.player).text);
    client->order_is_for_room = true;
}

void order_ship(struct client *client, int ship, struct cell bow, bool down)
{
    give(client, ASK_PLACE, "PLACE %c %s %s", SHIP_LETTERS[ship], cell_name(bow).text,
         down ? "down" : "across");
}

void order_random_fleet(struct client *client)
{
    give(client, ASK_PLACE, "PLACE random");
}

void order_shot(struct client *client, struct cell cell)
{
    client->game.aimed = cell;
    give(client, ASK_FIRE, "FIRE %s", cell_name(cell).text);
}

void order_hint(struct client *client)
{
    give(client, ASK_HINT, "HINT");
}

/* Nothing overtakes a command that waits, so the only way past one is a new connection. */
static void withdraw_order(struct client *client)
{
    if (client->order != ASK_NOTHING && client->attached)
        client_redial(client);
    client->order = ASK_NOTHING;
}

void order_resignation(struct client *client)
{
    withdraw_order(client);
    give(client, ASK_RESIGN, "RESIGN");
}

void order_leave(struct client *client)
{
    withdraw_order(client);
    client->game = (struct current_game){0};
    client->log = (struct messages){0};
}
