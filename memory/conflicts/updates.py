"""Follows a fact through its values: forwards to what holds now, and backwards to what held before."""

from collections.abc import Callable
from dataclasses import dataclass, field

from memory.conflicts.relations import Judge, Relative, Stance, find_relatives
from memory.index import Entry, VisibleMemories

# A walk backwards stops once it has found this many, since each step takes the reader.
EARLIER_VALUES_SOUGHT = 4
# A value that was written anew every day would otherwise be followed day by day.
MAX_STEPS_FORWARD = 24


@dataclass(frozen=True)
class Relatives:
    """The relations among the memories that one caller can see. Each memory's are found once."""

    visible: VisibleMemories
    judge: Judge
    _found: dict[str, list[Relative]] = field(default_factory=dict)

    def of(self, entry: Entry, *stances: Stance) -> list[Relative]:
        memory_id = entry.memory.id
        if memory_id not in self._found:
            self._found[memory_id] = find_relatives(self.visible, entry, self.judge)
        return [one for one in self._found[memory_id] if one.stance in stances]

    def rivals(self, entry: Entry) -> list[Entry]:
        return [one.entry for one in self.of(entry, Stance.RIVAL)]

    def later_values(self, entry: Entry) -> list[Relative]:
        """What updates it, or updates another wording of it."""
        direct = self.of(entry, Stance.LATER_VALUE)
        return direct or [
            later
            for wording in self.of(entry, Stance.RESTATEMENT)
            for later in self.of(wording.entry, Stance.LATER_VALUE)
            if later.entry.moment > entry.moment
            and later.entry.memory.status == entry.memory.status
            and later.entry.memory.id not in entry.memory.compatible_ids
        ]

    def path_to_latest(
        self, entry: Entry, allowed: Callable[[Entry], bool] = lambda _: True
    ) -> list[Relative]:
        """Each step is to the latest allowed memory that updates the one before. Empty if none does."""
        path, seen = list[Relative](), {entry.memory.id}
        while len(path) < MAX_STEPS_FORWARD:
            onward = [
                one
                for one in self.later_values(entry)
                if one.entry.memory.id not in seen and allowed(one.entry)
            ]
            if not onward:
                break
            path.append(max(onward, key=lambda one: one.entry.moment))
            entry = path[-1].entry
            seen.add(entry.memory.id)
        return path

    def earlier_values(self, entry: Entry) -> list[Relative]:
        found, waiting = dict[str, Relative](), [entry]
        while waiting and len(found) < EARLIER_VALUES_SOUGHT:
            for one in self.of(waiting.pop(0), Stance.EARLIER_VALUE):
                if one.entry.memory.id not in (entry.memory.id, *found):
                    found[one.entry.memory.id] = one
                    waiting.append(one.entry)
        return list(found.values())
