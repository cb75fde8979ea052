/* gridfire watch: the options, and the first connection. */
#include "clients/common/subcommands.h"
#include "clients/watch/league_page.h"
#include "clients/watch/league_screen.h"
#include "protocol/base/base.h"

#include <err.h>
#include <unistd.h>

static const char usage[] =
    "Usage: gridfire watch [OPTION...]\n"
    "A league's standings and its matches, one after another, on a full screen.\n"
    "n skips a match, and q quits.\n\n" ADDRESS_USAGE
    "  --league NAME the league to show (the busiest)\n"
    "  --match N     begin with this match, and show its league\n"
    "  --html FILE   keep a web page of the standings up to date instead\n"
    "  --once        with --html, write the page once and exit\n";

struct watch_output {
    const char *page;
    bool once;
};

static struct watch_output read_options(struct league_feed *feed, int argc, char **argv)
{
    static const struct option options[] = {COMMON_OPTIONS,
                                            {"league", required_argument, NULL, 'l'},
                                            {"match", required_argument, NULL, 'm'},
                                            {"html", required_argument, NULL, 'w'},
                                            {"once", no_argument, NULL, 'o'},
                                            {0}};
    struct watch_output output = {0};
    for (int option; (option = next_option(argc, argv, options, usage, &feed->address)) != -1;) {
        output.once |= option == 'o';
        if (option == 'w')
            output.page = optarg;
        else if (option == 'm')
            feed->news.requested = flag_number("--match", optarg, 1, UINT64_MAX);
        else if (option == 'l' && !text_to_name(text_of(optarg), &feed->news.league))
            errx(EXIT_USAGE,
                 "--league takes up to %d letters and digits, with _ . or - between, not '%s'",
                 NAME_LIMIT, text_quote(text_of(optarg)).text);
    }
    if (optind < argc)
        errx(EXIT_USAGE, "watch takes only options, not '%s'; --help lists them",
             text_quote(text_of(argv[optind])).text);
    return output;
}

static void refuse_conflicts(const struct league_news *news, struct watch_output output)
{
    if (output.once && !output.page)
        errx(EXIT_USAGE, "--once needs --html");
    if (output.page && news->requested != 0)
        errx(EXIT_USAGE, "--match does not go with --html, whose page has only the standings");
    if (!output.page && (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)))
        errx(EXIT_USAGE, "watch needs a terminal; without one, use --html FILE, or "
                         "gridfire send 'STANDINGS league=NAME'");
}

int watch_main(int argc, char **argv)
{
    static struct league_feed feed; /* static, as a fetch may outlast this function */
    struct league_news *news = &feed.news;
    struct watch_output output = read_options(&feed, argc, argv);
    refuse_conflicts(news, output);
    address_complete(&feed.address);
    feed.link.socket = -1;
    news->may_switch = news->league.text[0] == '\0' && news->requested == 0;
    if (output.page)
        league_feed_fetch_standings(&feed);
    else
        league_feed_fetch_all(&feed);
    if (news->status != FEED_FINE)
        errx(news->status == FEED_LOST ? EXIT_NO_SERVER : EXIT_REFUSED, "%s", news->problem);
    return output.page ? league_page_keep(&feed, output.page, output.once)
                       : league_screen_run(&feed);
}
