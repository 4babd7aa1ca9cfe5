"""A naive simulator of the topic-space process, written from the manual and sharing no code with the package."""

import math
import random


def topic_space(
    seed, sizes, m, mu, width=5, tail=1, copying=0.45, ageing=0.6, fitness=2, stray=0.6, flows=None, copy_tries=8
):
    """`m` is whole and every `mu * m * size` too. Returns the communities, the lists and the places."""
    rng, N, k = random.Random(seed), sum(sizes), len(sizes)
    community = rng.sample([c for c in range(k) for _ in range(sizes[c])], N)
    weights = [[0 if i == j else flows[i][j] if flows else sizes[j] for j in range(k)] for i in range(k)]

    def elsewhere(own):
        return rng.choices(range(k), weights[own])[0]

    def rounded(amount):
        return math.floor(amount + rng.random())

    lies_in = [elsewhere(c) if rng.random() < stray * mu else c for c in community]
    arc = [sum(a < c for a in lies_in) / N for c in range(k + 1)]
    quarter = [[rng.random() for _ in range(k)] for _ in range(k)]
    along = [
        rng.random() if a == c else (quarter[c][a] + rng.random() / 4) % 1
        for a, c in zip(lies_in, community, strict=True)
    ]
    place = [arc[a] + share * (arc[a + 1] - arc[a]) for a, share in zip(lies_in, along, strict=True)]
    appeal = rng.sample([((rank + 0.5) / (N - rank - 0.5)) ** (fitness / 4) for rank in range(N)], N)
    appeal = [value / (sum(appeal) / N) for value in appeal]

    insiders = [community[:v].count(community[v]) for v in range(N)]
    outsiders = [sum(weights[community[v]][c] > 0 for c in community[:v]) for v in range(N)]
    length, due = [], [m * size for size in sizes]
    for v, own in enumerate(community):
        n = min(rounded(due[own] / community[v:].count(own)), v)
        while (1 - mu) * n > insiders[v] + 1e-9 or mu * n > outsiders[v] + 1e-9:
            n -= 1
        length.append(n)
        due[own] -= n
    assert not any(due), "this simulator needs communities with room"
    to_leave = [round(mu * m * size) for size in sizes]
    unspent = [[to_leave[i] * weight / max(sum(row), 1) for weight in row] for i, row in enumerate(weights)]

    def on_show(papers):
        return max(papers / (1 + ageing), min(papers, 4 * m + 4))

    size = 4 * on_show(N)
    while size >= 32:
        size /= 2
    shelf, lists = [None] * math.ceil(size), []
    for v, own in enumerate(community):
        if len(shelf) < 4 * on_show(v + 1):
            shelf = [paper for paper in shelf for _ in range(2)]
        per_paper, cited = len(shelf) / on_show(v + 1), []
        later = [u for u in range(v + 1, N) if community[u] == own]
        to_come = length[v] + sum(length[u] for u in later)
        most_out = min(outsiders[v], to_leave[own] - sum(max(length[u] - insiders[u], 0) for u in later))
        most_in = min(insiders[v], length[v] - to_leave[own] + sum(min(length[u], outsiders[u]) for u in later))
        searched = length[v] - rounded(copying * (length[v] - 1))
        while len(cited) < length[v]:
            out = sum(community[x] != own for x in cited)
            may_leave, may_stay = out < most_out, len(cited) - out < most_in
            surplus, reach = mu * (to_come - len(cited)) - to_leave[own], width * per_paper
            for attempt in range(-copy_tries if len(cited) >= searched else 0, 24):
                if attempt < 0:
                    x = rng.choice(lists[cited[int(searched * rng.random() ** 2)]] or [None])
                elif attempt < 16:
                    u = 1 - rng.random()
                    far = reach * ((u**-tail - 1) / tail if tail else -math.log(u))
                    spot = place[v] * len(shelf) + rng.choice([-far, far])
                    x = rng.choice(shelf) if far > len(shelf) / 2 else shelf[math.floor(spot) % len(shelf)]
                    reach = (reach + 1) * 1.25
                else:
                    c = elsewhere(own) if may_leave and (not may_stay or rng.random() < mu) else own
                    x = shelf[int(rng.uniform(arc[c], arc[c + 1]) * len(shelf)) % len(shelf)]
                if x is None or x in cited:
                    continue
                c, slack = community[x], rng.random() * min(4 * (1 + m), 1 + to_come / 8)
                if c == own and may_stay and -surplus < slack:
                    break
                on_track = to_leave[own] * weights[own][c] / max(sum(weights[own]), 1)
                if (
                    c != own
                    and may_leave
                    and surplus < slack
                    and (not flows or unspent[own][c] > max(0, on_track - slack))
                ):
                    break
            else:
                first = elsewhere(own) if may_leave and (not may_stay or surplus < 0) else own
                order = [c % k for c in range(first, first + k) if weights[own][c % k]] if first != own else [own]
                order.sort(key=lambda c: bool(flows) and unspent[own][c] <= 0)
                uncited = ([u for u in range(v) if community[u] == c and u not in cited] for c in order)
                x = max(rng.choices(next(filter(None, uncited)), k=1 + int(ageing)))
            cited.append(x)
            to_leave[own] -= community[x] != own
            unspent[own][community[x]] -= 1
        lists.append(cited)

        count = min(rounded(appeal[v] * per_paper), len(shelf))
        span, offset = min(max(appeal[v] * per_paper * (1 + width), count), len(shelf)), rng.random()
        for index in range(count):
            shelf[math.floor(place[v] * len(shelf) + span * ((index + offset) / count - 0.5)) % len(shelf)] = v
    return community, lists, place
