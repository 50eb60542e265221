"""Every way in which the server turns a request down.

A refusal has a code for programs to act on, a key that names its sentence, and the values in that
sentence. The browser translates from the key and the values, so a value is never English: it is a
number, what someone typed, an id, or a list of those.
"""

from enum import Enum, unique
from typing import Final, Literal, TypeAlias

Value: TypeAlias = int | str | tuple[int | str, ...]

ErrorCode: TypeAlias = Literal[
    # The message itself
    "malformed",  # Not msgpack, an unknown type, or a field that is missing or out of range.
    "hello_first",
    "unsupported_protocol",  # The server then closes the socket.
    "stale_seq",  # The seat is past this `seq`, and has no answer for it.
    # Getting into a room
    "bad_code",
    "unknown_room",
    "room_expired",  # It closed within 7 days, or an outsider gave a kept room's former code.
    "room_full",
    "room_locked",
    "members_only",
    "removed",
    "seat_in_use",  # Join with `takeover`, or as another player.
    "bad_date",
    "future_date",
    "not_found",
    # Acting in one
    "not_in_room",
    "not_seated",
    "not_host",
    "not_allowed",
    "bad_name",
    "bad_settings",
    "unknown_seat",
    "no_racers",
    "race_running",
    "not_racing",
    "not_started",
    "bad_cards",
    "hints_off",
    "hint_not_ready",  # The board's `hint_at` has not come.
    "bad_round",
    # Classes
    "who_are_you",  # Send `get_roll` and `tap_name`, and then `join` again.
    "no_lesson",
    "name_in_use",
    "device_in_use",  # A card needs a token that has no history and no links.
    # Devices
    "unknown_link",
    "link_used",
    "link_expired",
    "link_revoked",
    # The server
    "rate_limited",
    "overloaded",  # Only for `create`, `quick`, `solo`, `upload_round` and `take_challenge`.
    "storage_limit",
    "store_unavailable",
    "room_broken",
    "newer_data",  # With several nodes, the socket is closed with 1012 instead.
    "internal",
]


# A value named `mode` or `format` is an id, which a sentence shows as its title.
TITLES: Final = {
    "mode": {"starter": "Starter", "full": "Full deck", "puzzle": "Puzzle"},
    "format": {
        "own": "Own table",
        "same": "Same tables",
        "one": "One table",
        "together": "Together",
        "teams": "Team tables",
    },
}


class Refused(Exception):  # noqa: N818 - reads as what happened: `except Refused`
    """A request was turned down, and changed nothing. Its attributes are those of an `error`."""

    def __init__(self, code: ErrorCode, reason: str, key: str, values: dict[str, Value]) -> None:
        super().__init__(reason)
        self.code: ErrorCode = code
        self.reason = reason
        self.key = key
        self.values = values


@unique
class Refusal(Enum):
    """Call a member to make its exception: `raise Refusal.STALE_SEQ(seq=3, next=5)`."""

    def __init__(self, code: ErrorCode, english: str) -> None:
        self.code: ErrorCode = code
        self.english = english
        self.key = self.name.lower()

    def __call__(self, **values: Value) -> Refused:
        shown = {name: _in_english(name, value) for name, value in values.items()}
        return Refused(self.code, self.english.format_map(shown), self.key, values)

    # fmt: off
    # The message itself
    UNREADABLE = "malformed", "This message cannot be read: {detail}"
    HELLO_FIRST = "hello_first", "The first message must be hello."
    HELLO_TWICE = "not_allowed", "This socket has already said hello."
    UNSUPPORTED_PROTOCOL = "unsupported_protocol", "This server speaks protocol {ours}, not {theirs}."
    STALE_SEQ = "stale_seq", "This seat is past seq {seq}. Count on from {next}."
    OVERTAKEN = "stale_seq", "Too many later commands were answered first. The table shows the verdict."

    # Codes and dates
    ROOM_CODE_LENGTH = "bad_code", "A room code has {length} characters, and this has {typed}."
    ROOM_CODE_CHARACTER = "bad_code", "A room code never contains “{character}”."
    DEAL_CODE_LENGTH = "bad_code", "A deal code has {length} characters, and this has {typed}."
    DEAL_CODE_CHARACTER = "bad_code", "A deal code never contains “{character}”."
    DEAL_CODE_START = "bad_code", "A deal code starts with T, F or P, and this starts with {character}."
    DEAL_CODE_TYPO = "bad_code", "This deal code has a typo: a character is wrong, or two are swapped."
    DEVICE_CODE_LENGTH = "bad_code", "A device code has {length} characters, and this has {typed}."
    DEVICE_CODE_CHARACTER = "bad_code", "A device code never contains “{character}”."
    DEVICE_CODE_TYPO = "bad_code", "This device code has a typo: a character is wrong, or two are swapped."
    SEVERAL_CODES = "bad_code", "Both {first} and {second} could be the code. Enter only one."
    LINK_SECRET_LENGTH = "bad_code", "A link's secret has {length} characters, and this has {typed}."
    LINK_SECRET_CHARACTER = "bad_code", "A link's secret never contains “{character}”."
    LINK_SECRET_TYPO = "bad_code", "This link's secret has a typo: a character is wrong, or two are swapped."
    NOT_A_DATE = "bad_date", "That is not a date. Write it like {today}."
    DATE_TOO_EARLY = "bad_date", "Daily puzzles go back to {first}, and no further."
    FUTURE_DATE = "future_date", "The puzzle for {day} is not out yet. Today is {today}."

    # Getting into a room
    UNKNOWN_ROOM = "unknown_room", "There is no room with this code."
    UNKNOWN_ROOM_AS_TYPED = "unknown_room", "There is no room with that code."
    UNKNOWN_ROOM_CODE = "unknown_room", "There is no room with the code {code}."
    ROOM_EXPIRED = "room_expired", "Room {code} has expired or was closed."
    ROOM_CODE_TAKEN = "not_allowed", "That room code is taken."
    ROOM_FULL = "room_full", "This room is full. You can still watch."
    ROOM_LOCKED = "room_locked", "The host has locked this room. You can still watch."
    MEMBERS_ONLY = "members_only", "This room is for its members. Ask to join, or come back when its owner is here."
    NOT_ANSWERED_YET = "members_only", "You have asked to join, and the owner has yet to answer."
    RACE_BEGUN = "room_locked", "This race has begun. You can still watch."
    SEAT_IN_USE = "seat_in_use", "You already have a seat in this room in another tab."

    # Being put out of one
    REMOVED = "removed", "The host removed you from this room."
    ROOM_CLOSED = "room_expired", "This room has closed."
    CODE_CHANGED = "room_expired", "This room has a new code."
    REPLACED = "seat_in_use", "You carried on in another tab."
    UNSEATED = "not_seated", "You no longer have a seat in this room."

    # Seats and names
    NOT_IN_ROOM = "not_in_room", "Join a room first."
    LEFT_BEFORE_VERDICT = "not_in_room", "You were out of the room before the verdict came."
    SEAT_LOST = "not_seated", "This seat is no longer yours. Join the room again."
    SPECTATOR_CANNOT_ACT = "not_seated", "A spectator cannot do that. Take a seat first."
    SPECTATOR_CANNOT_PICK = "not_seated", "A spectator cannot pick cards."
    CANNOT_SIT_OUT = "not_allowed", "Everyone seated in this kind of room races."
    NAME_TOO_LONG = "bad_name", "A name can have at most {longest} characters."
    NAME_WAS_RESET = "bad_name", "The host has reset that name. Choose another."
    NAMES_LOCKED = "not_allowed", "The host has locked the names in this room."
    GENERATED_NAMES_ONLY = "not_allowed", "This room shows generated names only."

    # Hosting
    NOT_HOST = "not_host", "Only the host can do that."
    PLAYER_GONE = "unknown_seat", "That player is no longer in the room."
    PLAYER_NOT_REMOVED = "unknown_seat", "That player has not been removed."
    CANNOT_REMOVE_SELF = "not_allowed", "You cannot remove yourself. Leave the room instead."
    HOST_MUST_BE_PRESENT = "not_allowed", "Only a person who is here can be the host."
    NO_RACERS = "no_racers", "Nobody is racing. Invite someone, or add a bot."
    NO_RACE_RUNNING = "not_racing", "No race is running."
    RACE_ALREADY_RUNNING = "race_running", "A race is already running."
    WAIT_FOR_RACE_END = "race_running", "Wait until this race is over, or end it."
    MATCH_RUNNING = "not_allowed", "Rounds and teams cannot change during a match. Begin a new match first."
    NO_CHAMPION_YET = "not_allowed", "No round has counted yet, so there is no champion."

    # Settings
    DEAL_OF_OTHER_MODE = "bad_settings", "That deal code is not one for {mode}."
    FORMAT_LACKS_MODE = "bad_settings", "{format} cannot be played in {mode}."
    FORMAT_CANNOT_EVEN = "bad_settings", "{format} cannot be evened out, since racers take each other's sets."
    FORMAT_HAS_NO_TEAMS = "bad_settings", "Teammates would take each other's sets on {format}. Choose another format."
    FORMAT_HAS_NO_PARTNERS = "bad_settings", "Nobody has a partner in {format}."
    FORMAT_HAS_NO_BOTS = "not_allowed", "{format} is for people. A bot cannot be a partner."
    ONE_SIDE_ONLY = "bad_settings", "Together puts everyone on one side, so it has no teams and no knockout."
    TOO_MANY_TOGETHER = "bad_settings", "Together is for up to {most} people. Choose Team tables, or let some watch."
    TABLE_TOO_FULL = "bad_settings", "A table seats up to {most} people. Choose more teams, or let some watch."
    KNOCKOUT_HAS_NO_TEAMS = "bad_settings", "A knockout drops single racers, so it cannot be played in teams."
    MODE_HAS_NO_CLOCK = "bad_settings", "{mode} has only {sets} sets, so it has no race against the clock."
    DAILY_HAS_NO_CLOCK = "bad_settings", "A daily puzzle is not played against the clock."
    GOAL_AND_CLOCK = "bad_settings", "A race ends at a number of sets or against the clock, but not both."
    BAD_GOAL = "bad_settings", "The finish line here must be one of {allowed}."
    BAD_SECONDS = "bad_settings", "The seconds on the clock must be one of {allowed}."
    BAD_DELAY = "bad_settings", "The delay, in seconds, must be one of {allowed}."
    BAD_ROUNDS = "bad_settings", "The rounds must be one of {allowed}."
    BAD_TEAMS = "bad_settings", "The number of teams must be one of {allowed}."
    BAD_TARGET = "bad_settings", "A target in this race can be 1 to {longest} sets."
    UNKNOWN_TEAM = "bad_settings", "This room has no team {team}."
    TARGET_NEEDS_EVENING = "bad_settings", "Racers have targets of their own only in an evened race."

    # Racing
    NOT_RACING = "not_racing", "You are not racing in that race, or it is over."
    TIME_RAN_OUT = "not_racing", "Time ran out just before that."
    NOT_STARTED = "not_started", "The race has not started yet."
    COUNTING_DOWN = "not_started", "Wait for the end of the countdown."
    CARDS_FACE_DOWN = "not_started", "Turn the cards over first."
    BEFORE_OWN_START = "not_started", "Wait for your own start."
    NOT_THREE_CARDS = "bad_cards", "A claim needs three different cards."
    CARDS_NOT_ON_TABLE = "bad_cards", "Those cards are not all on your table."
    PICKS_NOT_ON_TABLE = "bad_cards", "Those picks are not on your table."
    TOO_MANY_MISSES = "not_allowed", "A run stops at {most} misses. Give up to end it."
    TOO_MANY_HINTS = "not_allowed", "A run can have {most} hints, and this has had them."
    HINTS_OFF = "hints_off", "Hints are off in this race."
    HINT_NOT_READY = "hint_not_ready", "Keep looking. A hint comes in {seconds} s."

    # Uploaded rounds
    MOVE_DOES_NOT_FIT = "bad_round", "Move {move} of this round does not fit the cards on the table."
    MOVE_TOO_SOON = "bad_round", "Move {move} of this round comes before a wait was over."
    MOVE_AFTER_END = "bad_round", "Move {move} of this round comes after its end."
    NOT_THAT_DAYS_DEAL = "bad_round", "These are not the cards of the puzzle for {day}."
    ROUND_ERASED = "bad_round", "This round was begun before its player's data was deleted."
    ROUND_OF_ANOTHER = "bad_round", "This round has been counted for another player."

    # Kept rooms
    NOT_OWNER = "not_host", "Only the room's owner can do that."
    NOT_A_MEMBER = "not_found", "You are not a member of a kept room with that code."
    TITLE_MISSING = "bad_name", "Give the room a title."
    TITLE_TOO_LONG = "bad_name", "A title can have at most {longest} characters."
    CANNOT_KEEP_LISTED = "not_allowed", "Strangers know the code of a room that was listed publicly."
    CANNOT_LIST_KEPT = "bad_settings", "A kept room is for its members, and cannot be listed."
    TOO_MANY_KEPT_ROOMS = "storage_limit", "You can keep {most} rooms. Delete one, or hand it over."

    # Classes
    WHO_ARE_YOU = "who_are_you", "Tap your name to join this class."
    NAME_FREED = "who_are_you", "This device no longer has that name. Tap your name to go on."
    NO_LESSON = "no_lesson", "This class has no lesson open."
    LESSON_ENDED = "no_lesson", "The lesson is over."
    NAME_IN_USE = "name_in_use", "Someone is using that name. If it is yours, ask your teacher."
    NAME_MISSING = "bad_name", "Type a first name."
    SELF_ADD_OFF = "not_allowed", "Ask your teacher to add your name."
    NOT_TEACHER = "not_host", "Only a teacher of this class can do that."
    TEACHER_CANNOT_TAP = "not_allowed", "A teacher cannot take a pupil's name."
    LAST_TEACHER = "not_allowed", "A class needs a teacher. Add another first, or delete the class."
    UNKNOWN_PUPIL = "not_found", "That pupil is no longer in the class."
    SAME_PUPIL = "not_allowed", "Choose two different pupils."
    TOO_MANY_PUPILS = "storage_limit", "A class can have {most} pupils."
    TOO_MANY_TEACHERS = "storage_limit", "A class can have {most} teachers."
    BAD_TIME_ZONE = "bad_settings", "There is no time zone called “{zone}”."
    UNKNOWN_CARD = "unknown_link", "This card does not work. Ask your teacher for a new one."
    CARD_NEEDS_NEW_PLAYER = "device_in_use", "This device has a player already. Use the card as a new player."
    PUPIL_USES_CARD = "not_allowed", "A pupil's devices are linked only with their card."

    # Homework and lessons
    UNKNOWN_HOMEWORK = "not_found", "There is no such homework. It may have been deleted."
    NO_PUPIL_CHOSEN = "bad_settings", "Choose at least one pupil."
    BAD_DUE_DATE = "bad_date", "Choose a due date between today and a year from now."
    BAD_STEP = "bad_settings", "The lessons have steps 1 to {last}."
    BAD_DRILL = "bad_settings", "A drill is for one feature, or for sets with 1 to 4 differences."
    BAD_ANSWER = "bad_cards", "Answer with {cards} of the cards on offer."
    HOMEWORK_IS_ROUND = "not_allowed", "This homework is a round, and has no questions."
    HOMEWORK_HAS_NO_ROUND = "not_allowed", "This homework has no round left to play."
    TOO_MUCH_HOMEWORK = "storage_limit", "A class can have {most} pieces of homework that are not yet due."

    # Replays, challenges and reports
    UNKNOWN_REPLAY = "not_found", "There is no such replay. The link is wrong, or it was deleted."
    REPLAY_SPOILS = "not_allowed", "This replay shows the puzzle for {day}. If you watch it, your own attempt gets no place."
    UNKNOWN_CHALLENGE = "not_found", "There is no such challenge. The link is wrong, or it was deleted."
    UNKNOWN_REPORT = "not_found", "There is no such report. The link is wrong, or it was deleted."
    ONLY_RACER_CHALLENGES = "not_allowed", "Only someone who raced in it can make it a challenge."
    CHALLENGE_NEEDS_RUN = "not_allowed", "A challenge needs a run on a table of your own, with a set."
    ONLY_HOST_SHARES = "not_host", "Only the host of a match can share its report."
    REPORT_NOT_SHARED = "not_allowed", "The host has not shared this match's figures."

    # Devices
    UNKNOWN_LINK = "unknown_link", "There is no such link or code. Check it, or make a new one on your other device."
    LINK_USED = "link_used", "This link or code has been used already. Make a new one on your other device."
    LINK_EXPIRED = "link_expired", "This link or code has expired. Make a new one on your other device."
    LINK_CANCELLED = "link_revoked", "This link or code was cancelled, because the player's devices changed. Make a new one on your other device."
    RECOVERY_REPLACED = "link_revoked", "This recovery link was replaced, or the device that made it was signed out."
    UNKNOWN_DEVICE = "not_found", "You have no such device."
    LAST_DEVICE = "not_allowed", "This is your only way in. Save a recovery link first, or erase your data."
    SIGNED_OUT = "not_allowed", "This device was signed out."
    DEVICES_CHANGED = "not_allowed", "Your devices changed just now. Try again."
    STILL_MERGING = "rate_limited", "Earlier devices are still merging. Try again in a minute."

    # Limits
    TOO_MANY_MESSAGES = "rate_limited", "Too many messages. Slow down."
    TOO_MANY_REQUESTS = "rate_limited", "Too many requests are waiting for an answer."
    TOO_MANY_NEW_ROOMS = "rate_limited", "Too many new rooms from your network. Try again in a minute."
    TOO_MANY_NEW_ROUNDS = "rate_limited", "Too many new rounds from your network. Try again in a minute."
    TOO_MANY_NEW_LINKS = "rate_limited", "Too many device links from your network. Try again in a minute."
    TOO_MANY_KEPT_TODAY = "rate_limited", "Too many rooms were kept from your network today. Try again later."
    WRONG_CODES = "rate_limited", "Too many wrong codes. Try again in a minute."
    WRONG_CODES_FROM_NETWORK = "rate_limited", "Too many wrong codes from your network. Try again in a minute."
    WRONG_DEVICE_CODES = "rate_limited", "Too many wrong codes. Try again in a minute, or open the link instead."
    ROOM_STORAGE_FULL = "storage_limit", "This room has used up its storage. End the race and start another."

    # The server
    OVERLOADED = "overloaded", "The server is too busy to start another game. Try again in a minute."
    STORE_UNAVAILABLE = "store_unavailable", "The server cannot reach its store. Try again shortly."
    ROOM_BROKEN = "room_broken", "This room's stored game is damaged. Please start a new room."
    NEWER_DATA = "newer_data", "A newer release of the server stored this, and this one cannot read it."
    INTERNAL = "internal", "The server failed at that."
    INTERNAL_TRY_AGAIN = "internal", "The server failed at that. Please try again."
    # fmt: on


def _in_english(name: str, value: Value) -> str:
    text = ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return TITLES.get(name, {}).get(text, text)
