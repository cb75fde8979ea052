-- The format of a --data file. A release that changes it raises user_version, and converts
-- older files; tests/formats/ keeps a file of each version.
BEGIN IMMEDIATE;
PRAGMA application_id = 1196573766; -- "GRDF"
PRAGMA user_version = 1;

CREATE TABLE games (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    game TEXT NOT NULL,      -- robots or battleship
    seed INTEGER NOT NULL,   -- from 2^63 on, less 2^64
    draws INTEGER NOT NULL,  -- how much of the stream for robots or PLACE random is used
    name TEXT,
    ranked INTEGER NOT NULL, -- a win would count as a score
    called_off TEXT,         -- resigned or timeout
    verdict TEXT,            -- then won, lost or draw
    robots TEXT,             -- such as B2+,A5,- : protected, unprotected, terminated
    robot_shots INTEGER,
    robot_last TEXT,
    opponent TEXT,
    script BLOB,             -- a byte for each shot: 10 * row + column, from 0
    fleet TEXT,              -- the ends of A, B, F, S and M, such as A1:E1,B2:B5,-,-,-
    enemy_fleet TEXT,
    shots BLOB,              -- as in script; the hits are in order, and the latest shot is last
    enemy_shots BLOB,
    room TEXT,
    enemy_name TEXT,
    rival TEXT,              -- the other game's id, while the match is on
    is_first INTEGER,
    pending INTEGER
);

CREATE TABLE scores (
    number INTEGER PRIMARY KEY, -- rises with time
    game TEXT NOT NULL,
    name TEXT NOT NULL,
    shots INTEGER NOT NULL,
    time TEXT NOT NULL,
    UNIQUE (game, name)
);
CREATE INDEX scores_by_rank ON scores (game, shots);

CREATE TABLE results (
    number INTEGER PRIMARY KEY, -- rises with time
    room TEXT NOT NULL,
    first TEXT,
    second TEXT,
    winner TEXT,                -- first or second; NULL for a draw
    shots INTEGER NOT NULL,
    reason TEXT NOT NULL,
    time TEXT NOT NULL
);
CREATE INDEX results_by_room ON results (room);
COMMIT;
