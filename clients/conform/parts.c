/* The parts, in the order in which they run. */
#include "clients/conform/checks.h"

const struct conform_part conform_parts[PART_COUNT] = {
    {"lines", true, NULL, lines_checks},
    {"robots", true, NULL, robots_checks},
    {"placing", true, NULL, placing_checks},
    {"firing", true, NULL, firing_checks},
    {"scripted", true, "CONFIG clear => OK config ...", scripted_checks},
    {"resume", true, NULL, resume_checks},
    {"rooms", false, "+NEW battleship room={room} wait=1 => ERR no-show ...; !eof", rooms_checks},
    {"rules", false,
     ROBOTS_1 "RULES => "
              "ROW robot=1\nROW robot=2\nROW robot=3\nROW robot=4\nROW robot=5\nOK rules ...",
     rules_checks},
    {"repeat", false, ROBOTS_1 FIRST_SHOT, repeat_checks},
};
