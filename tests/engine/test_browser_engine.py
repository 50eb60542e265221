"""The solo rules exist twice. The browser's must give what Python's give."""

import subprocess
from collections import Counter
from contextlib import suppress
from datetime import date, timedelta
from itertools import combinations, product
from random import Random

import msgspec
import pytest

from attrmatch_shared.engine import codes
from attrmatch_shared.engine.cards import compare, find_sets, is_set
from attrmatch_shared.engine.hints import give_hint
from attrmatch_shared.engine.modes import MODES
from attrmatch_shared.engine.race import (
    MAX_HINTS,
    MAX_MISSES,
    MAX_SETS,
    Move,
    RaceConfig,
    Run,
    new_race,
    play,
    start_clock,
    with_run,
)
from attrmatch_shared.engine.rules import LENGTHS, Rules
from attrmatch_shared.protocol import requests
from attrmatch_shared.protocol.routes import FIRST_DAY
from attrmatch_shared.refusals import Refused
from attrmatch_shared.rooms.inputs import NewSolo
from tests.rooms.stage import FULL, NO_OPENING_SET, STARTER, Stage, a_miss
from tests.support.processes import ROOT
from tests.support.spellings import KEYBOARDS, MESSAGES

GAMES = 10_000
FIRST = date.fromisoformat(FIRST_DAY)
START = 1_800_000_000_000


@pytest.fixture(scope="module")
def browser_agrees(tmp_path_factory):
    """Asks Node each question as it comes, with Python's answer, so that both work at once."""
    script = tmp_path_factory.mktemp("engine") / "agrees.mjs"
    bundle = ["test/engineAgrees.js", "--bundle", "--platform=node", "--format=esm"]
    command = ["npx", "--no", "--", "esbuild", *bundle, f"--outfile={script}"]
    subprocess.run(command, cwd=ROOT / "client/web", check=True)

    def check(questions):
        asked = 0
        node = subprocess.Popen(["node", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        with suppress(BrokenPipeError):
            for question in questions:
                asked += 1
                node.stdin.write(msgspec.json.encode(question) + b"\n")
        assert node.communicate()[0] == f"{asked}\n".encode(), "Node's stderr has the difference"
        return asked

    return check


def config_of(deal, seconds=0, face_down=False):
    rules = Rules(codes.mode_of(deal), "own", 0, hints=True, seconds=seconds)
    return RaceConfig("id", deal, rules, from_first_tap=True, face_down=face_down)


def random_config(random):
    mode = random.choices([*MODES, "daily"], (4, 4, 1, 1))[0]  # A Puzzle takes long to deal.
    if mode == "daily":
        return config_of(codes.daily_deal_code(FIRST + timedelta(random.randrange(9999))), 0, True)
    seconds = random.choice(LENGTHS) if mode != "puzzle" and random.random() < 0.3 else 0
    deal = codes.new_deal_code(mode, random.getrandbits(64))
    return config_of(deal, seconds, random.random() < 0.3)


def state_of(race):
    run, table = race.runs[1], race.tables[1]
    face_down = [down for down in table.face_down if down.until > race.starts_at]
    lit = run.clue.lit if run.clue and race.racing else ()
    return (
        (table.cards, face_down, len(race.deck) - table.drawn, table.found, table.lap, lit),
        (run.status, run.ready_at, len(run.times), sum(run.times[-1:]), run.misses, run.hints),
        next(((move.kind, move.at, move.cards) for move in run.moves[-1:]), None),
    )


class Game:
    """A solo round in the bare engine, which is quick but must be given only possible moves."""

    def __init__(self, config):
        self.race = start_clock(new_race(config, [Run(1)], None), START)
        self.now = START
        self.actions, self.answers = [], [state_of(self.race)]

    def do(self, action, cards=(), wait=0):
        self.now += wait
        self.actions.append((action, cards, self.now))
        self.answers.append((self.outcome(action, cards), state_of(self.race)))

    def outcome(self, action, cards):
        race, table = self.race, self.race.tables[1]
        if action == "give_up":
            self.race = play(race, 1, Move("gave_up", self.now))
            return None
        waits_for = table.cards if action == "hint" else cards
        self.now = at = max(self.now, race.runs[1].ready_at, table.face_up_at(waits_for))
        if action == "claim":
            kind = "set" if is_set(cards) else "miss"
            self.race = play(race, 1, Move(kind, at, tuple(sorted(cards))))
            return kind
        outcome, clue = give_hint(table, race.clue_of(1), cards)
        if outcome != "nothing_new":
            race = play(race, 1, Move("hint", at, clue.lit if clue else ()))
            self.race = with_run(race, msgspec.structs.replace(race.runs[1], clue=clue))
        return outcome

    def play_at_random(self, random):
        table = self.race.tables[1]
        chosen, roll = random.choice(table.open_sets()), random.random()
        if roll < 0.8 or len(table.cards) == 3:
            self.do("claim", chosen[::-1], wait=int(roll * 2000))
        elif roll < 0.88:
            self.do("claim", a_miss(table.cards), wait=100)
        elif roll < 0.98:
            for _ in range(random.randint(1, 4)):
                among = table.cards if random.random() < 0.2 else chosen
                self.do("hint", tuple(random.sample(among, random.randrange(3))), wait=100)
        else:
            self.do("give_up", wait=100)

    def question(self):
        config = self.race.config
        given = config.deal, config.rules.seconds, self.race.starts_at, config.face_down
        return "game", (*given, self.actions), self.answers


class GameInRoom(Game):
    """The same through the server's judging, which holds early moves and refuses bad ones."""

    def __init__(self, config):
        self.stage = Stage()
        self.stage.join("p1", opening=NewSolo(config))
        self.stage.send(1, requests.Begin)
        self.race, self.now = self.stage.race, self.stage.now
        self.actions, self.answers = [], [state_of(self.race)]

    def outcome(self, action, cards):
        stage, outcome = self.stage, None
        stage.now = self.now
        try:
            if action == "give_up":
                with suppress(Refused):
                    stage.send(1, requests.GiveUp)
            else:
                outcome = stage.send(
                    1, {"claim": requests.Claim, "hint": requests.Hint}[action], cards
                )
        except Refused as refused:
            outcome = refused.key
        self.race, self.now = stage.race, stage.now
        return outcome


def test_ten_thousand_games_have_the_same_tables_moves_and_hints(browser_agrees):
    met = Counter()

    def games():
        for seed in range(GAMES):
            random = Random(seed)
            game = Game(random_config(random))
            stop = START + (4000 if seed % 5 else 30_000)  # A fifth are long enough to end.
            while game.race.racing and game.now < stop:
                game.play_at_random(random)
            table = game.race.tables[1]
            met.update([game.race.runs[1].status, f"lap {table.lap}"])
            met.update(outcome for outcome, _ in game.answers[1:])
            yield game.question()

    assert browser_agrees(games()) == GAMES
    hints = "lit", "on_track", "wrong_picks", "nothing_new"
    assert min(met[each] for each in ("finished", "gave_up", "lap 1", "miss", *hints)) > 50, met


def test_waits_limits_and_the_end_are_judged_as_in_a_room(browser_agrees):
    games = []
    for seed in range(150):
        random = Random(seed)
        game = GameInRoom(random_config(random) if seed else config_of(NO_OPENING_SET, 0, True))
        while game.race.is_racing(1) and len(game.actions) < 40:
            game.play_at_random(random)
            if random.random() < 0.2:
                again = random.choice(game.actions)
                game.do(*random.choice([again[:2], ("claim", (1, 1, 2)), ("hint", (79, 80))]))
        games.append(game)

    hinted, missed = GameInRoom(config_of(FULL)), GameInRoom(config_of(FULL))
    table = hinted.race.tables[1]
    dead_end = next(
        two for two in combinations(table.cards, 2) if give_hint(table, None, two)[1] is None
    )
    for _ in range(MAX_HINTS + 1):
        hinted.do("hint", dead_end)
    for _ in range(MAX_MISSES + 1):
        missed.do("claim", a_miss(table.cards))
    late = GameInRoom(config_of(FULL, 60))
    late.do("hint", wait=60_000)
    late.do("claim", table.open_sets()[0], wait=1)
    late.do("hint")
    endless = Game(config_of(STARTER, 3600))
    while endless.race.racing:
        endless.do("claim", endless.race.tables[1].open_sets()[0])
    assert len(endless.actions) == MAX_SETS

    games += hinted, missed, late, endless
    browser_agrees(game.question() for game in games)
    met = {outcome for game in games for outcome, _ in game.answers[1:]}
    assert met >= {"repeat", "not_racing", "time_ran_out", "too_many_hints", "too_many_misses"}
    assert met >= {"not_three_cards", "cards_not_on_table", "picks_not_on_table"}


def test_all_85320_triples_are_judged_alike(browser_agrees):
    triples = combinations(range(81), 3)
    questions = (("triple", [c], (compare(c), is_set(c), find_sets(c))) for c in triples)
    assert browser_agrees(questions) == 85_320


def read(typed, seconds=0):
    try:
        return "typed", [typed], (codes.parse_deal_code(typed), seconds)
    except Refused as refused:
        return "typed", [typed], (refused.key, refused.values, str(refused))


def test_codes_are_written_and_read_alike(browser_agrees):
    random, today = Random(0), date(2027, 1, 31)

    def questions():
        for day in FIRST - timedelta(1), FIRST, date(2024, 2, 29), today, today + timedelta(1):
            deal = codes.daily_deal_code(day)
            yield "daily", [day], deal
            yield "day", (deal, today), day if FIRST <= day <= today else None
        messages = [*MESSAGES, "see https://a.example/d/{}?x=1", "?u=%2Fd%2F{}%ff&", f"{FULL} {{}}"]
        for keyboard, message, mode in product(KEYBOARDS, messages, MODES):
            bits = random.getrandbits(128)
            deal = codes.new_deal_code(mode, bits)
            yield "code", (mode, str(bits)), deal
            yield read(message.format(keyboard(deal)))
            if "/d/" not in message or not keyboard("-").isspace():  # A space ends a link.
                yield read(message.format(keyboard(f"{deal}-2min")), seconds=120)
            for _ in range(3):
                at, slip = random.randrange(len(deal)), random.choice(["", *"AZ7X -ß٣", "KK"])
                yield read(message.format(keyboard(deal[:at] + slip + deal[at + 1 :])))

    browser_agrees(questions())
