#include "clients/play/client_state.h"

bool client_is_busy(const struct client *client)
{
    for (int i = 0; i < client->asked_count; i++) {
        if (client->asked[i] == ASK_STATUS)
            return true;
    }
    return client->action != ASK_NOTHING || client->game.outdated;
}

bool client_awaits_player(const struct client *client)
{
    return client->action != ASK_NOTHING && client->action_is_for_room;
}

bool client_has_key(const struct client *client)
{
    return client->credentials.key[0] != '\0';
}

bool client_awaits_league(const struct client *client)
{
    return client->action == ASK_NEW && client->action_is_for_league;
}

bool client_is_own_config(const struct client *client, const struct name *opponent)
{
    return client->config.path && name_is(opponent, SENT_OPPONENT);
}

struct rules_text client_chosen_rules(const struct client *client, enum play_kind kind)
{
    const struct rule_options *chosen = &client->choices.rules[kind];
    return rules_text(&chosen->rules, chosen->spelling);
}

void client_fit_opponent(struct client *client)
{
    const struct rule_options *chosen = &client->choices.rules[PLAY_BATTLESHIP];
    if (chosen->spelling.keys != 0 && name_is(&client->choices.opponent, "classic") &&
        !rules_place_alike(&chosen->rules, &classic_rules))
        client->choices.opponent = (struct name){"hunter"};
}

bool client_set_id(struct client *client, struct text id)
{
    if (id.length == 0 || id.length > ID_LIMIT)
        return false;
    for (size_t i = 0; i < id.length; i++) {
        if (!ascii_is_letter(id.start[i]) && !ascii_is_digit(id.start[i]))
            return false;
    }
    client->game = (struct current_game){0};
    memcpy(client->game.id, id.start, id.length);
    return true;
}
