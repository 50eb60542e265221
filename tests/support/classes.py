"""A class on a running service, with its teacher and its pupils' devices."""

from itertools import combinations

from attrmatch_client import is_set


class School:
    """Pupils go by name here. `ids` has what messages call them."""

    def __init__(self, service, teacher, page):
        self.service, self.teacher, self.code = service, teacher, page.room.code
        self.ids = {pupil.face.name: pupil.id for pupil in page.pupils}

    async def at_home(self, name):
        """A new device that has used this pupil's card."""
        [card] = (each for each in await self.teacher.cards(self.code) if each.face.name == name)
        device = await self.service.client()
        await device.use_link(card.secret)
        return device

    async def tap(self, name, tablet=None):
        """A school device, new unless one is given, in this pupil's seat."""
        tablet = tablet or await self.service.client()
        await tablet.tap_name(self.code, self.ids[name])
        await tablet.join(self.code)
        return tablet

    async def lesson(self, *names):
        """Start one, with the teacher in the room. Returns a school device for each name."""
        await self.teacher.start_lesson(self.code)
        await self.teacher.join(self.code)
        return [await self.tap(name) for name in names]

    async def round(self, sets):
        """Play one, in which each device finds so many sets. Returns the id of its replay."""
        await self.service.start_race(self.teacher, *sets)
        for device, count in sets.items():
            for _ in range(count):
                await self.service.claim(device)
        await self.teacher.end_race()
        return self.teacher.state.race.replay


async def make_class(service, names=("Ada", "Bo", "Cy"), title="Year 5", time_zone="UTC"):
    teacher = await service.client()
    return School(service, teacher, await teacher.create_class(title, names, time_zone))


def picks_for(question, *, right=True):
    options = combinations(question.choices, 3 - len(question.given))
    return next(picks for picks in options if is_set((*question.given, *picks)) == right)


async def solve(device, count=1, *, right=True, **course):
    """Answer so many questions of the ladder, a drill or some homework. Returns the next."""
    question = await device.question(**course)
    for _ in range(count):
        question = await device.answer(question, picks_for(question, right=right), **course)
    return question
