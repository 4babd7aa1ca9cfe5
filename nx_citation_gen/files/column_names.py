"""What a column's name says that it holds."""

import re
from collections.abc import Sequence

from ..errors import ParameterError

# Words that only say what kind of id a column holds, as in `cited_doi` or `Citing Patent No`.
_ID = "(?:id|paper|node|vertex|name|doi|pmid|patent|work|article|case|opinion|document|doc|publication|pub|openalex"
_ID += "|arxiv|corpus|eid|key|index|idx|number|num|no)"
_ONLY_ID, _AROUND = _ID + "{1,3}", _ID + "{0,3}"
# From the plainest names to the weakest.
CITING = ("citing", "citer|(?:is)?(?:cited|referenced)by|referencing", "source|src|from")
CITED = ("cited", "citee|referenced|reference|ref", "target|tgt|trg|dst|dest|destination|to")
NOT_AN_ID = re.compile("count|year|date|time|total|type|by|cit(ing|ed).*cit(ing|ed)")
LISTS = re.compile(
    "(?:referenced|cited)(?:works|papers|articles|ids|dois|pmids)|(?:references|refs|outcitations)(?:ids|list)?"
    "|reference(?:ids|list|dois|pmids)"
)
CITED_BY = re.compile("(?:is)?citedby(?:ids|list)?|incitations")
WEIGHT = ("weight", "weights", "edgeweight", "value", "count")
NODE = ("id", "node", "nodeid", "paper", "paperid", "vertex")
LABEL: tuple[str, ...] = ("community", "cluster", "class", "category", "block", "modularityclass", "group")
LABEL += ("field", "subject", "communityid", "clusterid", "membership", "partition")
TIME = re.compile("(?:pub|publication|published|decision|grant)?(?:year|month|date|time|timestamp)")
CAPTION = ("label", "timeset", "title", "name", "doi", "url", "abstract", "")  # Gephi's "Label" is a caption
NUMBERED = re.compile(rf"(?:{_ID}{{1,2}}|v|x|var|col|column)[12]")
TRUTH = re.compile(r"communit(?:y|ies)(?:_\d+)?")  # the attributes of a ground truth
OTHER = ("weight", "type", "label", "title")
SETTLE = "give columns=(citing, cited) if each row is one edge; references in several columns must be joined in one"


def plain(name: str) -> str:
    """A name without case, spaces or punctuation. That of a data frame's index is empty."""
    return re.sub(r"^unnamed: \d+$|^__index_level_\d+__$|[\W_]", "", name.lower())


def is_known(name: str) -> bool:
    name = plain(name)
    ends = f"{_AROUND}(?:{'|'.join(CITING + CITED)}){_AROUND}|{_ONLY_ID}"
    return name in (*LABEL, *OTHER) or any(re.fullmatch(rule, name) for rule in (ends, LISTS, TIME, NUMBERED))


def first_of(names: Sequence[str], header: Sequence[str]) -> int | None:
    found = [plain(name) for name in header]
    return next((found.index(name) for name in names if name in found), None)


def node_column(header: Sequence[str]) -> int | None:
    exact = first_of(NODE, header)
    others = (place for place, name in enumerate(header) if re.fullmatch(_ONLY_ID, plain(name)))
    return exact if exact is not None else next(others, None)


def names_both_ends(header: Sequence[str]) -> bool:
    return bool(_best(header, CITING) and _best(header, CITED))


def edge_columns(header: Sequence[str]) -> tuple[int, int, bool]:
    """The citing and the cited column, and whether their names say so."""
    names = [plain(name) for name in header]
    filled = [place for place, name in enumerate(names) if name or len(header) == 2]  # without an index
    citing, cited, node = _best(header, CITING), _best(header, CITED), node_column(header)
    lists = next((place for place, name in enumerate(names) if LISTS.fullmatch(name)), None)
    ids = [place for place in filled if re.fullmatch(_ONLY_ID, names[place])]
    unclear = ParameterError(f"it is unclear which of {list(header[:12])} hold the edges; {SETTLE}")
    if len(cited) == 1 and any(re.fullmatch(rf"{names[cited[0]]}\d+", name) for name in names):
        raise unclear
    if len(citing) == len(cited) == 1:
        # In `doi,cited_doi,source`, the source is no partner of the cited paper, and another column may be.
        mixed = len({bool(re.search("cit|ref", names[place])) for place in citing + cited}) > 1
        if mixed and (ids or any(name and names[cited[0]] == "cited" + name for name in names)):
            raise unclear
        return citing[0], cited[0], True
    if lists is not None and (len(filled) > 2 or node is not None) and (node is not None or len(citing) == 1):
        return (citing[0] if node is None else node), lists, True
    ids = [place for place in ids if names[place] != "name"] or ids
    cited_ids = [place for place in filled if re.fullmatch(f"{_AROUND}(?:cited|referenced?){_ID}+", names[place])]
    cited_ids += [p for p in filled if ids and p > ids[0] and not cited and re.fullmatch(f"citation{_ID}+", names[p])]
    if len(ids) == len(cited_ids) == 1:
        return ids[0], cited_ids[0], True  # as in `paper_id` and `cited_paper_id`, or PatentsView's `citation_id`
    if len(filled) == 2 or [names[place] for place in filled[2:]] == ["weight"]:
        first, second = filled[:2]
        if names[second] in (*LABEL, "title") or TIME.fullmatch(names[second]):
            raise ParameterError(f"its columns {list(header)} are those of a table of nodes, not of edges")
        if any(names[place] in WEIGHT or TIME.fullmatch(names[place]) for place in (first, second)):
            raise ParameterError(f"its columns {list(header)} lack the citing or the cited paper")
        if first in (*cited, lists) or second in citing or CITED_BY.fullmatch(names[second]):
            return second, first, True
        return first, second, bool(citing or cited or lists is not None)
    numbered = [place for place in filled if NUMBERED.fullmatch(names[place]) and len(header[place]) > 2]
    if len(numbered) == 2 and not re.match("col|var", names[numbered[0]]):
        return numbered[0], numbered[1], False
    if "u" in names and "v" in names:
        return names.index("u"), names.index("v"), True
    if node is not None and len(citing) == 1 and CITED_BY.fullmatch(names[citing[0]]):
        pair = header[citing[0]], header[node]
        raise ParameterError(f"{pair[0]!r} may count citing papers or list them; give columns={pair} if it lists them")
    raise unclear


def _best(header: Sequence[str], words: Sequence[str]) -> list[int]:
    """The columns whose names are the plainest for one end of an edge."""
    names = [plain(name) for name in header]
    rules = [rule for word in words for rule in (f"(?:{word})(?:id)?", f"{_AROUND}(?:{word}){_AROUND}")]
    for rule in rules:
        if found := [place for place, name in enumerate(names) if re.fullmatch(rule, name)]:
            return found
    inside = re.compile(f"(?<![a-z]){words[0]}|{words[0].title()}|{words[0].upper()}")
    return [place for place, name in enumerate(header) if inside.search(name) and not NOT_AN_ID.search(names[place])]
