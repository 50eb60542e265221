"""A group's code lasts a year, so it is no key: who gets into its room, and what others learn."""

import pytest

from attrmatch_client import Refused
from attrmatch_shared.rooms.lobby.admission import MAX_REQUESTS
from tests.protocol.wire import wire


def refused(code):
    return pytest.raises(Refused, check=lambda refusal: refusal.code == code)


@pytest.fixture
async def club(service):
    """The page of a group whose owner is out and whose other member is in, and those two."""
    owner, member = await service.room(2)
    await member.rename("Marked member")
    await owner.configure(names="locked")
    page = await owner.keep_room("Marked title")
    await owner.leave(stay_member=True)
    return page, owner, member


@pytest.mark.parametrize("secret", ["", "#", "#" + "C" * 20])
async def test_the_code_alone_tells_a_stranger_nothing(service, club, secret):
    page, owner, _ = club
    async with wire(service) as stranger:
        for type_ in ("join", "watch"):
            assert (await stranger.ask(type_, code=page.room.code + secret))[
                "code"
            ] == "members_only"
        assert (await stranger.ask("get_room_page", code=page.room.code))["type"] == "error"
        assert b"Marked" not in stranger.everything
    assert len((await owner.room_page(page.room.code)).members) == 2


async def test_the_code_admits_a_newcomer_while_the_owner_is_there(service, club):
    page, owner, _ = club
    await owner.join(page.room.code)
    newcomer = await service.client()
    await newcomer.join(page.room.code)
    await owner.leave(stay_member=True)
    await newcomer.leave(stay_member=True)
    await newcomer.join(page.room.code)
    assert newcomer.state.room.title == "Marked title"


@pytest.mark.parametrize("form", ["{}#{}", " https://example.org/r/{}#{}\n", "<{}#{}>."])
async def test_an_invitation_admits_at_any_time_until_the_code_changes(service, club, form):
    page, owner, member = club
    assert (await member.room_page()).invitation is None
    await (await service.client()).join(form.format(page.room.code, page.invitation))
    await (await service.client()).watch(form.format(page.room.code.lower(), page.invitation))
    changed = await owner.change_code(page.room.code)
    with refused("members_only"):
        await (await service.client()).join(form.format(changed.room.code, page.invitation))
    await (await service.client()).join(form.format(changed.room.code, changed.invitation))


@pytest.mark.parametrize("approved", [True, False])
async def test_the_owner_answers_a_request_from_anywhere_even_after_a_restart(
    service, club, approved
):
    page, owner, member = club
    asker = await service.client()
    await asker.ask_to_join(page.room.code, "Noor")
    assert await asker.my_rooms() == ()
    assert (await member.room_page()).requests == ()
    await service.stop()
    await service.start()

    assert [each.requests for each in await owner.my_rooms()] == [1]
    [request] = (await owner.room_page(page.room.code)).requests
    assert request.name == "Noor"
    with refused("not_host"):
        await member.answer_request(request.seat, True, page.room.code)
    with refused("members_only"):
        await asker.join(page.room.code)
    answered = await owner.answer_request(request.seat, approved, page.room.code)
    assert (answered.requests, len(answered.members)) == ((), 2 + approved)
    if approved:
        await asker.join(page.room.code)
    else:
        with refused("members_only"):
            await asker.join(page.room.code)


async def test_only_the_latest_requests_wait(service, club):
    page, owner, _ = club
    for number in range(MAX_REQUESTS + 1):
        async with wire(service) as asker:
            await asker.ask("ask_to_join", code=page.room.code, name=f"Asker {number}")
    requests = (await owner.room_page(page.room.code)).requests
    assert [each.name for each in requests] == [f"Asker {n + 1}" for n in range(MAX_REQUESTS)]
