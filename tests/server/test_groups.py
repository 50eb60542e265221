"""Kept rooms over real sockets: their lists, their page, a new code, and their limits."""

from datetime import timedelta

from attrmatch_server.config import Config, Limits
from attrmatch_shared.engine.timing import DAY
from attrmatch_shared.protocol.codec import encode
from tests.rooms.stage import refused
from tests.support.service import Service


async def club(service, members=2):
    people = await service.room(members, mode="starter", goal=1)
    page = await people[0].keep_room("Friday club")
    return page.room.code, people


async def test_a_kept_room_is_there_months_and_a_restart_later(service):
    code, (ann, bob) = await club(service)
    await service.start_race(ann, bob)
    await service.finish(bob)
    await service.finish(ann)
    await bob.until(lambda s: s.over and s.room.title == "Friday club")
    match = bob.state.match.id
    await ann.solo()
    await bob.until(lambda s: s.seats[1].presence != "here")
    (listed,) = await ann.my_rooms()
    assert (listed.code, listed.owned, listed.members) == (code, True, 2)
    assert [face.seat for face in listed.faces] == [bob.state.seat]
    for client in (ann, bob):
        await client.close()
    await service.stop()
    service.skip(300 * DAY)
    await service.start()

    bob = await service.client(token=bob.token)
    page = await bob.room_page(code.lower())
    assert [(each.won, each.lost) for each in page.members] == [(1, 0), (0, 0)]
    assert [(each.id, each.leaders) for each in page.matches] == [(match, (page.you,))]
    await bob.join(code)
    assert (bob.state.match.fresh, bob.state.room.rules.goal) == (True, 1)


async def test_only_a_first_attempt_at_the_daily_ranks_and_no_cards_are_given_away(service):
    code, (ann, bob, cat, dan) = await club(service, 4)
    yesterday = (service.today() - timedelta(1)).isoformat()
    await service.play_solo(ann, day=yesterday)
    replay = await service.play_solo(ann, day="today")
    deal = ann.state.race.deal
    await bob.solo(day="today")
    await bob.begin()
    await bob.give_up()
    await service.play_solo(bob, day="today")
    await cat.replay(replay)
    await service.play_solo(cat, day="today")
    await dan.solo(day="today")
    await dan.hint()
    await service.finish(dan)

    page = await bob.room_page(code)
    assert page.days[-2:] == (yesterday, service.today().isoformat())
    today = {each.face.seat: each.dailies[-1] for each in page.members}
    assert (today[1].place, today[2].time, today[3], today[4].place) == (1, None, None, 2)
    assert [(each.face.seat, each.week_points, each.week_place) for each in page.members[:3]] == [
        (1, 3, 1),
        (4, 1, 2),
        (2, 0, None),
    ]
    assert replay.encode() not in encode(page)
    assert deal.encode() not in encode(page)

    async def place(member, day):
        (room,) = await member.my_rooms(day=day)
        return room.daily and (room.daily.place, room.daily.solvers)

    assert [await place(m, "today") for m in (ann, bob, cat, dan)] == [(1, 2), None, None, (2, 2)]
    assert [await place(ann, day) for day in (yesterday, None)] == [(1, 1), None]
    with refused("bad_date"):
        await ann.my_rooms(day="soon")
    again = [(await m.replay(m.state.race.replay)).seen_before for m in (ann, bob, cat, dan)]
    assert again == [False, True, True, False]


async def test_the_page_is_for_members_and_tells_others_nothing(service):
    code, (ann, bob, cat) = await club(service, 3)
    await bob.leave()
    await ann.remove(cat.state.seat)
    stranger = await service.spectator(ann)
    for client, tried in ((bob, code), (cat, code), (stranger, code), (stranger, "22222")):
        with refused("not_found"):
            await client.room_page(tried)
        assert not await client.my_rooms()


async def test_a_new_code_keeps_the_members_and_shuts_out_the_old_link(service):
    code, (ann, bob) = await club(service)
    with refused("not_host"):
        await bob.change_code()
    page = await ann.change_code()
    (listed,) = await bob.my_rooms()
    assert (listed.id, listed.code) == (page.room.id, page.room.code)
    assert listed.code != code
    with refused("room_expired"):
        await (await service.client()).join(code)
    await bob.join(listed.code)
    assert (bob.state.seat, bob.state.room.owner) == (2, 1)

    await ann.delete_room(listed.code)
    assert not await bob.my_rooms()


async def test_kept_rooms_are_limited_for_a_player_and_an_address(tmp_path):
    limits = Limits(max_kept_rooms=1, max_newly_kept=2)
    async with Service(tmp_path, config=Config(limits=limits)) as service:
        _, (ann, _) = await club(service)
        await ann.keep_room("Another title")
        await ann.create()
        with refused("storage_limit"):
            await ann.keep_room("Second")
        await club(service)
        with refused("rate_limited"):
            await club(service)


async def test_a_member_who_steps_out_stays_one_and_holds_up_no_race(service):
    code, (ann, bob) = await club(service)
    await bob.leave(stay_member=True)
    await service.start_race(ann)
    assert list(ann.state.runs) == [ann.state.seat]
    await service.finish(ann)
    assert len((await bob.room_page(code)).members) == 2
    await bob.join(code)
    await service.start_race(ann, bob)
    assert len(ann.state.runs) == 2


async def test_managing_it_from_a_laptop_leaves_the_same_players_phone_in_its_seat(service):
    phone, pest, member = await service.room(3)
    code = (await phone.keep_room("Club")).room.code
    laptop, their_laptop = [await service.client(token=each.token) for each in (phone, member)]
    await laptop.keep_room("Chess club", code)
    with refused("not_host"):
        await their_laptop.remove_member(2, code)
    assert len((await laptop.remove_member(2, code)).members) == 2
    await their_laptop.leave_kept_room(code)
    await phone.until(lambda s: list(s.seats) == [1])
    await pest.until(lambda s: s.room is None)
    await phone.ready()
    assert (phone.state.room.title, await their_laptop.my_rooms()) == ("Chess club", ())


async def test_a_change_of_code_is_one_write_and_only_members_can_use_the_old_codes(
    service, monkeypatch
):
    owner, member = await service.room()
    codes = [(await owner.keep_room("Club")).room.code]
    await member.close()
    await owner.leave(stay_member=True)
    steps, append = [], type(service.store).append
    monkeypatch.setattr(
        type(service.store), "append", lambda store, step: steps.append(step) or append(store, step)
    )
    for _ in range(2):
        codes.append((await owner.change_code(codes[-1])).room.code)
    assert [step.code for step in steps if step.writes and "new-codes" in repr(step)] == [
        codes[0]
    ] * 2
    assert len({step.code for step in steps}) == 1

    await service.stop()
    await service.start()
    member, stranger = await service.client(token=member.token), await service.client()
    for old in codes[:2]:
        assert (await member.join(old), member.state.seat) == (codes[2], 2)
        for enter in (stranger.join, stranger.watch):
            with refused("room_expired"):
                await enter(old)
    await (await service.client(token=owner.token)).join(codes[2], takeover=True)
    assert await stranger.join(codes[2]) == codes[2]
    assert [room.code for room in await member.my_rooms()] == [codes[2]]
