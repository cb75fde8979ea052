#include "protocol/strategy/classic/chart.h"

struct chart_of_shots chart_of(const struct knowledge *knowledge)
{
    struct chart_of_shots chart = {0};
    for (int row = 0; row < BOARD_SIDE; row++)
        chart.fired =
            bits_union(chart.fired, bits_from(row * BOARD_SIDE, knowledge->fired.rows[row]));
    for (; chart.hit_count < knowledge->hit_count && chart.hit_count < FLEET_SQUARES;
         chart.hit_count++) {
        struct shot hit = knowledge->hits[chart.hit_count];
        chart.hits[chart.hit_count] =
            (struct classic_hit){bit_at(square_location(hit.square)), hit.ship};
    }
    return chart;
}
