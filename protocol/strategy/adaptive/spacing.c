#include "protocol/strategy/adaptive/spacing.h"

/* What chance would give is seen in mixed fleets, which take each ship from another game. */
enum { MIXES = 3 };

struct spacing_counts {
    double pairs; /* of ships that the rules allow together */
    double contacts[CONTACT_OVERLAP];
    double spanning[LARGEST_SIDE + 1]; /* fleets that span so many squares or more */
};

static void count_contacts(struct spacing_counts *counts, const struct rules *rules,
                           const struct fleet *fleet)
{
    for (int ship = 0; ship < rules->ship_count; ship++) {
        for (int other = 0; other < ship; other++) {
            enum contact contact = position_contact(fleet->positions[ship], rules->lengths[ship],
                                                    fleet->positions[other], rules->lengths[other]);
            if ((int)contact + rules->touch >= CONTACT_OVERLAP)
                continue;
            counts->pairs++;
            counts->contacts[contact]++;
        }
    }
}

static void count_span(struct spacing_counts *counts, const struct rules *rules,
                       const struct fleet *fleet)
{
    struct extent whole = extent_of_ship(rules, fleet, 0);
    for (int ship = 1; ship < rules->ship_count; ship++)
        whole = extent_around(whole, extent_of_ship(rules, fleet, ship));
    for (int span = extent_span(whole); span >= 0; span--)
        counts->spanning[span]++;
}

/* Each ship is from `stride` games before the previous one's; 0 gives the real fleets. */
static void count_fleets(struct spacing_counts *counts, const struct habits *habits, int stride)
{
    int games = habits_remembered(habits);
    for (int game = 0; game < games; game++) {
        struct fleet fleet = {0};
        for (int ship = 0; ship < habits->rules.ship_count; ship++)
            fleet.positions[ship] = habits->fleets[(game + ship * stride) % games].positions[ship];
        count_contacts(counts, &habits->rules, &fleet);
        count_span(counts, &habits->rules, &fleet);
    }
}

/* 1 unless the two are clearly different. */
static float factor_for(struct spacing *spacing, double seen, double expected)
{
    double gap = seen - expected;
    if (gap * gap <= 5 * (seen + expected))
        return 1;
    spacing->is_usual = false;
    return (float)((seen + 0.3) / (expected + 0.3));
}

void spacing_fit(struct habits *habits)
{
    struct spacing_counts real = {0};
    struct spacing_counts mixed = {0};
    count_fleets(&real, habits, 0);
    for (int stride = 1; stride <= MIXES; stride++)
        count_fleets(&mixed, habits, stride);
    struct spacing *spacing = &habits->spacing;
    *spacing = (struct spacing){.is_usual = true, .by_contact = {[CONTACT_NONE] = 1}};
    double per_pair = mixed.pairs > 0 ? real.pairs / mixed.pairs : 0;
    for (int contact = CONTACT_CORNER; contact < CONTACT_OVERLAP; contact++)
        spacing->by_contact[contact] =
            factor_for(spacing, real.contacts[contact], mixed.contacts[contact] * per_pair);
    for (int span = 0; span <= LARGEST_SIDE; span++)
        spacing->by_span[span] =
            factor_for(spacing, real.spanning[span], mixed.spanning[span] / MIXES);
}
