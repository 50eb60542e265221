"""Avatars: an animal and a color. Each animal is an emoji, so that none is a download."""

from collections import Counter
from collections.abc import Collection
from typing import Final, Literal, TypeAlias, get_args

from .codes import digest
from .stored import Stored

Animal: TypeAlias = Literal[
    "bear", "bee", "cat", "crab", "dog", "dolphin", "duck", "eagle",
    "elephant", "fox", "frog", "giraffe", "hedgehog", "horse", "koala", "lion",
    "llama", "monkey", "mouse", "octopus", "otter", "owl", "panda", "parrot",
    "penguin", "rabbit", "squirrel", "tiger", "turtle", "whale", "wolf", "zebra",
]  # fmt: skip
Color: TypeAlias = Literal[
    "sky", "amber", "green", "pink", "violet", "yellow", "teal", "red", "blue", "sand"
]  # fmt: skip

ANIMALS: Final[tuple[Animal, ...]] = get_args(Animal)
COLORS: Final[tuple[Color, ...]] = get_args(Color)


class Avatar(Stored, frozen=True):
    animal: Animal
    color: Color


def default_avatar(seed: object, taken: Collection[Avatar] = ()) -> Avatar:
    """The same for the same seed, unless others have that animal or color and some are free."""
    animal, color = divmod(digest("avatar", seed), len(COLORS))
    animals = Counter(avatar.animal for avatar in taken)
    colors = Counter(avatar.color for avatar in taken)
    animal %= len(ANIMALS)
    return Avatar(
        min(ANIMALS[animal:] + ANIMALS[:animal], key=animals.__getitem__),
        min(COLORS[color:] + COLORS[:color], key=colors.__getitem__),
    )
