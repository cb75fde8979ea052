-- Fills the new `games` from version 1's, which has been renamed games_1. That had a row for each
-- player: a running match was two rows that name each other as `rival`, and becomes one. The rows of
-- a finished match no longer name each other, so each becomes a game whose other seat is forgotten.
CREATE TEMP TABLE rivals AS SELECT id, rival, is_first, seed, draws, fleet, pending
    FROM games_1 WHERE rival NOT NULL;
CREATE INDEX temp.rivals_by_id ON rivals (id);

-- Games against the computer, and first players with their rivals.
INSERT INTO games
SELECT own.number, game, NULL, opponent, script, room, ranked, called_off,
    CASE verdict WHEN 'lost' THEN 1 WHEN 'won' THEN 2 WHEN 'draw' THEN 3 END,
    CASE WHEN room NOT NULL AND other.id IS NULL THEN 2 END,
    moves_of(shots, enemy_shots, own.pending, other.pending),
    -- Only the latest round is known to be in its place.
    CASE game WHEN 'robots' THEN robot_shots ELSE max(length(shots) - 1, 0) END,
    robots || ' ' || coalesce(robot_last, ''),
    own.id, name, own.seed, own.draws, own.fleet,
    other.id, enemy_name, other.seed, other.draws, coalesce(other.fleet, enemy_fleet),
       NULL, NULL, NULL, NULL
FROM games_1 AS own
    LEFT JOIN rivals AS other ON other.id = own.rival AND other.rival = own.id AND NOT other.is_first
WHERE room IS NULL OR own.is_first;

-- Second players who have not been taken along above.
INSERT INTO games
SELECT number, game, NULL, opponent, NULL, room, 0, called_off,
    CASE verdict WHEN 'won' THEN 1 WHEN 'lost' THEN 2 WHEN 'draw' THEN 3 END, 1,
    moves_of(enemy_shots, shots, NULL, NULL), max(length(shots) - 1, 0), NULL,
    NULL, enemy_name, NULL, NULL, enemy_fleet,
    id, name, seed, draws, fleet,
       NULL, NULL, NULL, NULL
FROM games_1 AS own
WHERE room NOT NULL AND NOT coalesce(is_first, 0) AND NOT EXISTS
    (SELECT 1 FROM rivals WHERE rivals.id = own.rival AND rivals.rival = own.id AND rivals.is_first);

DROP TABLE rivals;
DROP TABLE games_1;
