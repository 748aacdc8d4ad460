"""Placing pi bonds so that every atom has as many as it needs.

An atom that needs k pi bonds is k vertices, and a placement is a perfect matching of them. It is completed by
augmenting paths, with odd rings contracted (Edmonds, Can. J. Math. 1965, 17, 449).
"""

from collections import deque
from collections.abc import Mapping

Edge = tuple[int, int]
_Vertex = tuple[int, int]  # An atom, and which of its pi bonds.


def place_pi_bonds(needs: Mapping[int, int], placed: Mapping[Edge, int]) -> dict[Edge, int] | None:
    """The pi bonds of each edge, changed from ``placed`` only along the paths that must change. None if none fit."""
    vertices = {atom: [(atom, copy) for copy in range(need)] for atom, need in needs.items()}
    neighbours: dict[_Vertex, list[_Vertex]] = {vertex: [] for own in vertices.values() for vertex in own}
    free = {atom: list(own) for atom, own in vertices.items()}
    mates: dict[_Vertex, _Vertex] = {}
    for (one, other), count in placed.items():
        for atom, far in ((one, other), (other, one)):
            for vertex in vertices[atom]:
                neighbours[vertex] += vertices[far]
        for _ in range(min(count, len(free[one]), len(free[other]))):
            first, second = free[one].pop(), free[other].pop()
            mates[first], mates[second] = second, first
    if not all(vertex in mates or _augment(vertex, neighbours, mates) for vertex in neighbours):
        return None
    return {(one, other): sum(mates[vertex][0] == other for vertex in vertices[one]) for one, other in placed}


def _augment(root: _Vertex, neighbours: Mapping[_Vertex, list[_Vertex]], mates: dict[_Vertex, _Vertex]) -> bool:
    """Match ``root`` by flipping an alternating path to another unmatched vertex, if there is one."""
    parents: dict[_Vertex, _Vertex] = {}
    bases = {root: root}  # Of each vertex in the tree, the base of the odd ring that it is contracted into.
    even, queue = {root}, deque([root])

    def ancestors(vertex: _Vertex) -> list[_Vertex]:
        found = [bases[vertex]]
        while found[-1] != root:
            found.append(bases[parents[mates[found[-1]]]])
        return found

    def contract(one: _Vertex, other: _Vertex) -> None:
        above = set(ancestors(other))
        base = next(vertex for vertex in ancestors(one) if vertex in above)
        ring = set()
        for vertex, child in ((one, other), (other, one)):
            while bases[vertex] != base:
                ring |= {bases[vertex], bases[mates[vertex]]}
                parents[vertex], child = child, mates[vertex]
                vertex = parents[child]
        for vertex in [vertex for vertex, own in bases.items() if own in ring]:
            bases[vertex] = base
            if vertex not in even:
                even.add(vertex)
                queue.append(vertex)

    while queue:
        vertex = queue.popleft()
        for other in neighbours[vertex]:
            if other in even:
                if bases[vertex] != bases[other]:
                    contract(vertex, other)
            elif other not in parents:
                parents[other] = vertex
                if other not in mates:
                    _flip(other, parents, mates)
                    return True
                bases[other], bases[mates[other]] = other, mates[other]
                even.add(mates[other])
                queue.append(mates[other])
    return False


def _flip(end: _Vertex | None, parents: Mapping[_Vertex, _Vertex], mates: dict[_Vertex, _Vertex]) -> None:
    while end is not None:
        parent = parents[end]
        following = mates.get(parent)
        mates[end], mates[parent] = parent, end
        end = following
