"""The group of commands, and errors as single lines."""

import io
import signal
import sys

import click

import nx_citation_gen as ncg

from ..errors import ParameterError
from .compare import compare
from .fit import fit
from .forecast import forecast
from .generate import generate
from .lfr import lfr
from .sweep import sweep


@click.group(
    commands=[generate, fit, compare, forecast, sweep, lfr],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(ncg.__version__, prog_name="nx-citation-gen")
def cli() -> None:
    """Generate citation networks with communities, fit them to real ones, and benchmark detectors.

    \b
    Examples:
      nx-citation-gen generate price-pareto -N 10000 -p 20 -m 10 --rho 0.5 --mu 0.3 -o graph.tsv
      nx-citation-gen fit graph.tsv -o model.json
      nx-citation-gen compare graph.tsv
      nx-citation-gen sweep price-pareto -N 1000 -p 10 -m 10 --rho 0.5 --grid mu=0.2,0.5,0.8
    """


def main() -> None:
    """Run the command, with every error as one line."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts are cleaned up
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows would refuse most of the world's labels
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        cli(prog_name="nx-citation-gen", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        _fail(error.format_message(), 2)
    except click.Abort:
        _fail("interrupted", 130)
    except (ParameterError, ModuleNotFoundError, OSError, MemoryError) as error:
        _fail(str(error) or "out of memory", 1)


def _fail(message: str, code: int) -> None:
    click.echo("error: " + " ".join(message.split()), err=True)
    sys.exit(code)
