"""Doing lessons in a browser whose clock the test has installed."""

from playwright.async_api import expect

from attrmatch_client import is_set
from tests.support.browser import card_of, trios


async def labels(locator):
    return await locator.evaluate_all("all => all.map(each => each.ariaLabel)")


async def answers(learner):
    """The choices that solve the lesson on the screen."""
    given = [*map(card_of, await labels(learner.by("group", "The set").get_by_role("img")))]
    choices = await labels(learner.cards)
    if not given:
        return trios(choices)[0]
    return [name for name in choices if is_set([*given, card_of(name)])]


async def solve(learner, done, lessons):
    await expect(learner.by("img", f"{done} of {lessons} lessons done")).to_be_visible()
    for name in await answers(learner):
        await learner.card(name.removesuffix(", hint")).click()
    await expect(learner.status).to_have_text("That's a set!")
    await learner.page.clock.fast_forward(2000)
