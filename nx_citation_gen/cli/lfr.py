"""The `lfr` command, which takes the flags of Lancichinetti and Fortunato's programs and writes their files."""

import io
import secrets
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..basics.parameters import SHARE, number, whole_number
from ..errors import ParameterError

if TYPE_CHECKING:
    from ..drop_in.lfr import Request
    from ..graph.citation_graph import CitationGraph

FLAGS = {
    "-N": "Number of nodes.",
    "-k": "Mean degree; with --directed, mean in-degree.",
    "-maxk": "Highest degree; with --directed, of both directions together.",
    "-mu": "Share of the edges that leave their communities.",
    "-mut": "The same as -mu.  [default: that of -muw]",
    "-muw": "Give the edges weights, with this share of them on the leaving edges.",
    "-beta": "A node's strength is its degree to this power.  [default: 1.5]",
    "-t1": "Minus the exponent of the degrees.  [default: 2]",
    "-t2": "Minus the exponent of the sizes, at both levels.  [default: 1]",
    "-minc": "Least size of a community.  [default: about the lowest degree]",
    "-maxc": "Greatest size of a community.  [default: about the highest degree]",
    "-on": "Number of overlapping nodes.  [default: 0]",
    "-om": "Number of communities of each overlapping node.",
    "-mu1": "With two levels: share of the edges that leave their groups.",
    "-mu2": "With two levels: share of the edges that join two communities of one group.",
    "-minC": "With two levels: least size of a group.",
    "-maxC": "With two levels: greatest size of a group.",
}
OF_LEVELS = "-mu1", "-mu2", "-minC", "-maxC"
LACKING = {
    "-C": "this generator does not set the clustering",
    "-sup": "each node's mixing is rounded without bias",
    "-inf": "each node's mixing is rounded without bias",
    "-rand": "for one community, give -mu 0, and -minc and -maxc equal to -N",
}
MOST_FILES = 100  # of flags, which may name each other


class _Command(click.Command):
    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        """Put each file's flags in its place, so that the last value counts, as in the original programs."""
        words, waiting, files = [], args[::-1], 0
        while waiting:
            word = waiting.pop()
            if word in LACKING:
                raise click.UsageError(f"{word} is not supported: {LACKING[word]}")
            if word[:1] == "-" and word[1:2].isalpha() and word not in (*FLAGS, "-f", "-o", "-h"):
                raise click.NoSuchOption(word)  # click would read -muu as -m -u -u
            if word != "-f" or not waiting:
                words.append(word)
            elif (files := files + 1) > MOST_FILES:
                raise click.UsageError("the files of -f name each other without end")
            else:
                waiting += Path(waiting.pop()).read_text("utf-8-sig", "replace").split()[::-1]
        return super().parse_args(context, words)


def _flag_options(command: Any) -> Any:
    for flag, text in reversed(FLAGS.items()):
        command = click.option(flag, flag[1:], type=float, metavar="X", help=text)(command)
    return command


@click.command(cls=_Command)
@_flag_options
@click.option("-f", metavar="FILE", expose_value=False, help="Read flags from a file. The last value of a flag counts.")
@click.option("--directed", is_flag=True, help="List each edge once, from the later node to the earlier.")
@click.option("--seed", type=int, help="By default a new one, which is reported.")
@click.option("-o", "--output", "--folder", metavar="FOLDER", help="The same as FOLDER.")
@click.argument("folder", required=False)
def lfr(directed: bool, seed: int | None, output: str | None, folder: str | None, **flags: float | None) -> None:
    """Stand in for the original LFR programs.

    It writes network.dat and community.dat, or with two levels community_first_level.dat and
    community_second_level.dat, into FOLDER, which by default is the current one.

    \b
    Examples:
      nx-citation-gen lfr -N 1000 -k 20 -maxk 50 -mu 0.3 -minc 20 -maxc 100 -on 100 -om 2
      nx-citation-gen lfr -N 1000 -k 15 -maxk 50 -mut 0.3 -muw 0.1 --seed 1 weighted
      nx-citation-gen lfr -N 5000 -k 20 -maxk 50 -mu1 0.1 -mu2 0.3 -minC 200 -maxC 1000
      nx-citation-gen lfr -f flags.dat -t1 3
    """
    from ..drop_in.lfr import lfr_sample
    from ..files.names import labels_beside
    from ..files.writing import check_destination

    if output and folder:
        raise click.UsageError(f"give one folder; got {output} and {folder}")
    request = _request({f"-{name}": value for name, value in flags.items() if value is not None}, directed)
    network = Path(output or folder or ".") / "network.dat"
    labels = labels_beside(network)[1:] if request.group_sizes else labels_beside(network)[:1]
    if network.parent.exists():
        check_destination(network, labels[0])
    used = secrets.randbits(32) if seed is None else seed
    g = lfr_sample(request, used)
    if seed is None:
        click.echo(f"seed: {used}", err=True)
    network.parent.mkdir(parents=True, exist_ok=True)
    _write(g, directed, network, labels)


def _request(given: dict[str, float], directed: bool) -> "Request":
    from ..drop_in.lfr import Request

    two_levels, mixings = given.keys() & OF_LEVELS, [flag for flag in ("-mu", "-mut", "-mu1") if flag in given]
    needed = ["-N", "-k", "-maxk", *(OF_LEVELS if two_levels else [] if mixings or "-muw" in given else ["-mu"])]
    needed += ["-om"] * bool(given.get("-on")) + ["-muw"] * ("-beta" in given)
    if missing := [flag for flag in needed if flag not in given]:
        raise click.UsageError(f"these flags need {' and '.join(missing)} as well")
    if len(mixings) > 1:
        raise click.UsageError(f"{' and '.join(mixings)} both set the mixing; give one of them")
    for flag in given.keys() & {"-mu", "-mut", "-muw", "-mu1", "-mu2"}:
        number(flag, given[flag], SHARE)
    N = whole_number("-N", given["-N"], 2)
    overlapping = whole_number("-on", given.get("-on", 0), 0, N)
    memberships = whole_number("-om", given["-om"], 1) if overlapping else 1
    mu, levels, groups = given[mixings[0] if mixings else "-muw"], None, None
    if two_levels:
        mu, levels = number("-mu1 + -mu2", round(mu + given["-mu2"], 12), SHARE), [(1, mu)]
        least = whole_number("-minC", given["-minC"], 1, N)
        groups = least, min(whole_number("-maxC", given["-maxC"], least), N)
    if directed and 2 * given["-k"] > given["-maxk"]:
        raise ParameterError("with --directed, -maxk bounds in-degree plus out-degree, so it must be at least twice -k")
    shape = given.get("-t1", 2), given.get("-t2", 1), mu, given["-k"] * (2 if directed else 1)
    bounds = (None, given["-maxk"]), (given.get("-minc"), given.get("-maxc"))
    truth = overlapping / N * (memberships > 1), max(memberships, 2), 0, levels
    request = Request.checked(N, *shape, *bounds, truth, (given.get("-muw"), given.get("-beta", 1.5)))
    return replace(request, group_sizes=groups)


def _write(g: "CitationGraph", directed: bool, network: Path, labels: list[Path]) -> None:
    """As the original programs do: edges and communities ascend, and a space follows each community."""
    import numpy as np

    from ..basics.arrays import row_bounds
    from ..files.pairs import replacing_pair
    from ..files.table_writing import write_edges, write_lfr_labels

    one, other = g.sources().astype(np.int64), g.indices.astype(np.int64)
    pairs = one << 32 | other if directed else np.append(one << 32 | other, other << 32 | one)
    order = pairs.argsort() % len(one) if g.edge_data else None
    pairs.sort()
    listed = g.unchecked_copy(
        indptr=row_bounds(g.out_degree() + (0 if directed else g.in_degree())),
        indices=pairs.astype(np.int32),
        edge_data={name: column[order] for name, column in g.edge_data.items()},
    )
    with replacing_pair(network, labels) as (*drafts, edges):
        with edges.open("wb") as file:
            write_edges(listed, file, ".dat", lfr=True)
        for draft, level in zip(drafts, g.truth.levels, strict=True):
            nodes, communities = level.memberships()
            ascending = np.lexsort((communities, nodes))
            write_lfr_labels(
                level.from_memberships(len(g), nodes, communities[ascending]), text := io.BytesIO(), ".dat"
            )
            draft.write_bytes(text.getvalue().replace(b"\n", b" \n"))
