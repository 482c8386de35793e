"""Follows a fact through its values: forwards to what holds now, and backwards to what held before."""

from collections.abc import Callable
from dataclasses import dataclass, field

from memory.conflicts.relations import Judge, Relative, Stance, possible_relatives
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
    # Whether an inferred update counts, given the earlier memory, the later one and the finding about them.
    counts: Callable[[Entry, Entry, Relative], bool] = lambda earlier, later, found: not found.is_doubtful
    # Memories to compare with each other even if they are not neighbours.
    compared: tuple[Entry, ...] = ()
    _found: dict[str, list[Relative]] = field(default_factory=dict)

    def of(self, entry: Entry, *stances: Stance) -> list[Relative]:
        memory_id = entry.memory.id
        if memory_id not in self._found:
            also = self.compared if entry in self.compared else ()
            self._found[memory_id] = possible_relatives(self.visible, entry, self.judge, also)
        return [one for one in self._found[memory_id] if one.stance in stances and self._counts(entry, one)]

    def _counts(self, entry: Entry, found: Relative) -> bool:
        if found.stance == Stance.LATER_VALUE:
            return self.counts(entry, found.entry, found)
        return found.stance != Stance.EARLIER_VALUE or self.counts(found.entry, entry, found)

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
