#include "clients/play/widgets.h"

int ui_prompt_row(void)
{
    return PROMPT_ROW + canvas_height() - CANVAS_HEIGHT;
}

void ui_draw_title(const char *title, const char *detail)
{
    canvas_put(0, 0, LOOK_BAR, " GRIDFIRE  %-*s", canvas_width(), title);
    canvas_put(0, canvas_width() - 2 - (int)strlen(detail), LOOK_BAR, " %s ", detail);
}

void ui_draw_keys(const char *keys)
{
    int x = 1, y = ui_prompt_row() + 1;
    canvas_put(y, 0, LOOK_PLAIN, "%79s", "");
    for (struct text rest = text_of(keys); rest.length > 0;) {
        struct text key = text_take_until(&rest, '|');
        struct text use = text_take_until(&rest, '|');
        x = canvas_put(y, x, LOOK_NOTICE, "%.*s", (int)key.length, key.start);
        x = canvas_put(y, x, LOOK_PLAIN, " %.*s", (int)use.length, use.start) + 2;
    }
}

void ui_draw_ranking(const struct ui *ui, enum play_kind kind, int x)
{
    const struct ranking *ranking = &ui->client.rankings[kind];
    canvas_put(PANEL_ROW, x, LOOK_HEADING, "High scores: %s",
               kind == PLAY_ROBOTS ? "Robot World" : "Battleship");
    canvas_put(PANEL_ROW + 1, x, LOOK_PLAIN, "%s",
               ranking->count > 0 ? "   Name             Shots Date"
               : ranking->known   ? "Nobody has a score yet."
                                  : "The server has sent no table.");
    const char *rules = ui->client.ranked_rules[kind].text;
    if (rules[0] != '\0')
        canvas_put(PANEL_ROW + 2 + RANKING_SIZE, x, LOOK_NOTICE, "With%.29s%s", rules,
                   strlen(rules) > 29 ? "..." : "");
    for (int i = 0; i < ranking->count; i++) {
        const struct ranking_row *row = &ranking->rows[i];
        bool own = name_is(&row->name, ui->client.choices.player.text);
        canvas_put(PANEL_ROW + 2 + i, x, own ? LOOK_GOOD : LOOK_PLAIN, "%2d %-17.17s%c%4d %.10s",
                   i + 1, row->name.text, strlen(row->name.text) > 17 ? '~' : ' ', row->shots,
                   row->date.text);
    }
}
