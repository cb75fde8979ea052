/* The referee knows only the core, so the checks of extensions say what must come back. */
#include "clients/conform/checks.h"

// clang-format off
#define MET "OK new game=battleship id=* state=placing opponent=player ..."
#define ROOM                                                                                       \
    "~NEW battleship room={room}\n => " MET "; @b; NEW battleship room={room} => " MET             \
    "; @a; !await; "
#define OK(command) command " => OK * ...; "
#define PLACED OK("PLACE A A1 A5") OK("PLACE B C1 C4") OK("PLACE F E1 E3") OK("PLACE S G1 G3") \
    OK("PLACE M I1 I2")
#define MATCH ROOM PLACED "@b; " PLACED "@a; "
#define LEAVE "RESIGN => OK resigned state=lost"

const struct conform_check rooms_checks[] = {
    {"meet", 0,
     "Two who name the same room are paired.",
     ROOM LEAVE},
    {"no-show", 0,
     "A player who closes their side while waiting gets ERR no-show.",
     "+NEW battleship room={room} => ERR no-show ...; !eof"},
    {"no-seed", 0,
     "A room goes with no seed.",
     "NEW battleship room={room} seed=1 => ERR syntax ..."},
    {"round", 0,
     "A round is answered when both have fired.",
     MATCH "~FIRE A1\n => "
     "OK hit cell=A1 ship=- enemy=miss enemy_cell=J9 enemy_ship=- state=playing shots=1; @b; "
     "FIRE J9 => "
     "OK miss cell=J9 ship=- enemy=hit enemy_cell=A1 enemy_ship=- state=playing shots=1; @a; "
     "!await; " LEAVE},
    {"forfeit", 0,
     "If one resigns, the other's shot gets OK forfeit.",
     MATCH LEAVE "; @b; FIRE A1 => "
     "OK forfeit cell=- ship=- enemy=none enemy_cell=- enemy_ship=- state=won shots=0"},
    {"no-help", 0,
     "A room has no HINT, and REVEAL is hidden.",
     MATCH "HINT => ERR wrong-game ...; REVEAL => ERR hidden ...; " LEAVE},
    {0},
};

const struct conform_check rules_checks[] = {
    {"size", 0,
     "size= sets the columns and rows.",
     OK("NEW battleship opponent=hunter size=12x8")
     "PLACE M H11 H12 => OK placed ship=M cells=H11,H12 ...; PLACE M I1 I2 => ERR off-board ...; "
     LEAVE},
    {"fleet", 0,
     "fleet= sets the ships, which are lettered from the longest.",
     "NEW battleship opponent=hunter fleet=2,4,1 => "
     "OK new game=battleship id=* state=placing opponent=hunter unplaced=A,B,C ...; "
     "PLACE A A1 right => OK placed ship=A cells=A1,A2,A3,A4 ...; "
     "PLACE C E5 => OK placed ship=C cells=E5 ...; " LEAVE},
    {"no-touching", 0,
     "Under touch=no, ships may not even meet at a corner.",
     OK("NEW battleship opponent=hunter touch=no") OK("PLACE A A1 A5")
     "PLACE M B6 B7 => ERR touching ...; " OK("PLACE M C1 C2") LEAVE},
    {"corners", 0,
     "Under touch=corners, ships may meet only at a corner.",
     OK("NEW battleship opponent=hunter touch=corners") OK("PLACE A A1 A5")
     "PLACE M B5 B6 => ERR touching ...; " OK("PLACE M B6 B7") LEAVE},
    {"salvo", 0,
     "A salvo has just as many cells as are due.",
     OK("NEW battleship opponent=hunter salvo=2") PLACED "FIRE A1 => ERR syntax ...; "
     "FIRE A1 B2 => ROW cell=A1 ...\nROW cell=B2 ...\n"
     "OK salvo hits=* enemy=* enemy_cell=* enemy_ship=* state=playing shots=2 due=2; " LEAVE},
    {"bad-rules", 0,
     "A fleet that cannot fit gets ERR bad-rules.",
     "NEW battleship opponent=hunter size=5 fleet=5,5,5,5,5,5 => ERR bad-rules ..."},
    {"robots", 0,
     "Robot World takes size= and robots=.",
     "NEW robots size=7 robots=9 => OK new game=robots id=* state=playing active=9; "
     "FIRE G7 => OK * cell=G7 ...; FIRE H1 => ERR off-board ...; " LEAVE},
    {0},
};

const struct conform_check repeat_checks[] = {
    {"played", 0,
     "A shot with the next number is played.",
     ROBOTS_1 FIRST_SHOT "FIRE B3 shot=2 => OK miss cell=B3 state=playing shots=2"},
    {"again", 0,
     "The latest shot is answered again, and not played again.",
     ROBOTS_1 "FIRE B3; FIRE B3 shot=1 => again; FIRE B3 shot=1 => again; STATUS"},
    {"wrong-number", 0,
     "Any other number gets ERR wrong-shot.",
     ROBOTS_1 "FIRE B3 shot=2 => ERR wrong-shot ...; FIRE B3; FIRE B4; "
     "FIRE B3 shot=1 => ERR wrong-shot ...; STATUS"},
    {"other-cell", 0,
     "The latest number with another cell gets ERR wrong-shot.",
     ROBOTS_1 "FIRE B3; FIRE C3 shot=1 => ERR wrong-shot ...; STATUS"},
    {"after-resume", 0,
     "The reply comes again after RESUME.",
     ROBOTS_1 "FIRE B3; !drop; RESUME {id1}; FIRE B3 shot=1 => again; STATUS"},
    {"battleship", 0,
     "In Battleship, the enemy's shot is told again too.",
     BATTLE "FIRE B3; FIRE B3 shot=1 => again; STATUS"},
    {0},
};
// clang-format on
