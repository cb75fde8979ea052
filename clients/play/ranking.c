#include "clients/play/ranking.h"

#include "clients/play/view.h"
#include "protocol/wire/wire.h"

void ranking_add(struct ranking *ranking, struct text row)
{
    if (ranking->count < RANKING_SIZE)
        ranking->rows[ranking->count++] =
            (struct ranking_row){value_as_name(row, "name"), value_as_name(row, "date"),
                                 (int)answer_number(row, "shots")};
}

static int rank_of(const struct ranking *ranking, const struct name *player, int shots)
{
    for (int i = 0; i < ranking->count; i++) {
        if (name_is(&ranking->rows[i].name, player->text) && ranking->rows[i].shots == shots)
            return i + 1;
    }
    return 0;
}

int ranking_entered(const struct ranking *before, const struct ranking *after,
                    const struct name *player, int shots)
{
    if (!before->known || rank_of(before, player, shots) > 0)
        return 0;
    return rank_of(after, player, shots);
}
